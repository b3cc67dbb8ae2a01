import { quote } from '../../base/secrets.js';
import { member, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { parseJson } from '../../model/document.js';
import { unshown } from '../../model/preview.js';
import { inconclusive, leftOpenBy, type Problem } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { type FetchFact, fetchSubject } from '../kit/documents.js';

/** The protocol only recommends HTTPS, and we speak nothing else. So plain HTTP hides a node, and does not fail it. */
export function problemIn({ problem }: Pick<Fetched, 'problem'>): Problem | undefined {
  return problem?.reason === 'plain-http' ? inconclusive('plain-http', problem.message) : problem;
}

export interface ReplyFact extends FetchFact {
  /** The status, unless a gateway, a rate limiter or a bot filter gave it. */
  ownStatus?: number;
}

/** How a fetch went. The stage `served` holds whatever kept it from giving JSON. */
export function replySubject(fetched: Fetched, parent?: Subject): Subject<ReplyFact> {
  const subject: Subject<ReplyFact> = fetchSubject(fetched, parent);
  subject.value.ownStatus = statusOf(fetched);
  const { stages } = subject.value;
  stages.served = problemIn(fetched) ?? null;
  if (fetched.stoppedAt === 'https') {
    stages.connection = stages.served;
    if (fetched.problem?.reason !== 'plain-http') stages.https = undefined;
  }
  return subject;
}

/** What one request showed. */
export function probeSubject<T>(fetched: Fetched, parent: Subject, value: T): Subject<T> {
  return { label: fetched.url, value, parent, evidence: fetched.evidence };
}

type WithStatus<T> = T & { status: number | undefined };

/** What one request showed, with its status. It is unseen unless the node itself answered. */
export function statusSubject<const T>(fetched: Fetched, parent: Subject, value: T): Subject<WithStatus<T>> {
  const unseen = unanswered(fetched) ?? (fetched.source === 'folder' ? unshown('serving') : undefined);
  return { ...probeSubject(fetched, parent, { ...value, status: statusOf(fetched) }), unseen };
}

/** The node's own answer. A gateway's, a rate limiter's or a bot filter's is none. */
export function statusOf({ response, problem, stoppedAt }: Fetched): number | undefined {
  return stoppedAt === 'status' && problem?.outcome !== 'fail' ? undefined : response?.status;
}

export function isStatus(fetched: Fetched, ...statuses: number[]): boolean {
  return statuses.includes(statusOf(fetched) ?? 0);
}

const hasSuccessStatus = (fetched: Fetched): boolean => Math.floor((statusOf(fetched) ?? 0) / 100) === 2;

/** The status says that a write worked, and the body that it did not. */
export function failsInBody(fetched: Fetched): boolean {
  return hasSuccessStatus(fetched) && member(bodyOf(fetched), 'success') === false;
}

export function succeeded(fetched: Fetched): boolean {
  return hasSuccessStatus(fetched) && !failsInBody(fetched);
}

/** Why the node gave no answer of its own. */
export function unanswered(fetched: Fetched): Problem | undefined {
  return statusOf(fetched) === undefined ? problemIn(fetched) : undefined;
}

/** A reply that neither shows a rule kept nor shows it broken. */
export function unclearReply(fetched: Fetched, what: string): Problem {
  const [status, problem] = [statusOf(fetched), unanswered(fetched)];
  if (problem) return leftOpenBy(problem, 'publisher');
  const said = textAt(bodyOf(fetched), 'error');
  const answer = failsInBody(fetched) ? `${status} with "success": false` : status;
  return inconclusive('unclear-reply', `${what} gets ${answer}${said ? `, ${quote(said)}` : ''}`);
}

export const JSON_BODY = { 'content-type': 'application/json' };

/** The JSON of a reply, whatever its status. */
export function bodyOf({ document, response }: Fetched): unknown {
  return (document ?? (response && parseJson(response.body).document))?.value;
}

export type Params = Record<string, string | number>;

export function withQuery(url: string, parameters: Params): string {
  const target = new URL(url);
  for (const [name, value] of Object.entries(parameters)) target.searchParams.set(name, String(value));
  return target.href;
}

/** `<list>/<name>`. A name of dots would climb out of the list, so it has no URL. */
export function itemUrl(list: string, name: string): string | undefined {
  if (/^\.{0,2}$/.test(name)) return undefined;
  const url = new URL(list);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/${encodeURIComponent(name.toWellFormed())}`;
  return url.href;
}
