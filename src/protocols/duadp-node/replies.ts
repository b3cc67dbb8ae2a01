import type { Subject } from '../../engine/facts.js';
import { parseJson } from '../../model/document.js';
import { type Problem, unobserved } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { type FetchFact, fetchSubject } from '../kit/documents.js';

/** The protocol only recommends HTTPS, and we speak nothing else. So plain HTTP hides a node, and does not fail it. */
export function problemIn({ problem }: Pick<Fetched, 'problem'>): Problem | undefined {
  return problem?.reason === 'plain-http' ? unobserved('plain-http', problem.message) : problem;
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

/** What one request showed, with its status. It is unseen unless the node itself answered. */
export function statusSubject<const T>(fetched: Fetched, parent: Subject, value: T): Subject<T & { status?: number }> {
  const status = statusOf(fetched);
  const unseen = status === undefined ? problemIn(fetched) : undefined;
  return { ...probeSubject(fetched, parent, { ...value, status }), unseen };
}

/** The node's own answer. A gateway's, a rate limiter's or a bot filter's is none. */
export function statusOf({ response, problem, stoppedAt }: Fetched): number | undefined {
  return stoppedAt === 'status' && problem?.outcome !== 'fail' ? undefined : response?.status;
}

export function isStatus(fetched: Fetched, ...statuses: number[]): boolean {
  return statuses.includes(statusOf(fetched) ?? 0);
}

export const JSON_BODY = { 'content-type': 'application/json' };

/** The JSON of a reply, whatever its status. */
export function bodyOf({ document, response }: Fetched): unknown {
  return (document ?? (response && parseJson(response.body).document))?.value;
}

export function withQuery(url: string, parameters: Record<string, string | number>): string {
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
