import { quote } from '../../../../base/secrets.js';
import { member, textAt } from '../../../../base/values.js';
import type { Subject } from '../../../../engine/facts.js';
import { fault, leftOpenBy, type Problem, unobserved } from '../../../../model/problems.js';
import type { Fetched, FetchOptions } from '../../../../observe/fetch.js';
import type { Collecting } from '../../../kit/protocol.js';
import { bodyOf, isStatus, itemUrl, JSON_BODY, probeSubject, problemIn, statusOf } from '../../replies.js';
import type { Draft } from './drafts.js';

export const WRITE_TOKEN = 'ASSAY_WRITE_TOKEN';
export const SECOND_WRITE_TOKEN = 'ASSAY_SECOND_WRITE_TOKEN';

/** Who a request comes from. A credential is only named here; the transport holds its value. */
export type Sender = Pick<FetchOptions, 'credential' | 'headers' | 'cleansUp'>;
export const OWNER: Sender = { credential: WRITE_TOKEN };
export const STRANGER: Sender = { credential: SECOND_WRITE_TOKEN };
export const NOBODY: Sender = {};
export const impostor = (token: string): Sender => ({ headers: { authorization: `Bearer ${token}` } });

export const WRITE_STAGES = [
  'offered',
  'authenticated',
  'created',
  'uri',
  'readable',
  'validated',
  'tier',
  'tier-earned',
  'updated',
  'owned',
  'delete-guarded',
  'delete-owned',
  'revocation-guarded',
  'failure-status',
  'revoked-hidden',
  'deleted',
  'peer-authenticated',
  'peer-validated',
] as const;
export type WriteStage = (typeof WRITE_STAGES)[number];

const hasSuccessStatus = (fetched: Fetched): boolean => Math.floor((statusOf(fetched) ?? 0) / 100) === 2;

/** The status says that a write worked, and the body that it did not. */
export function failsInBody(fetched: Fetched): boolean {
  return hasSuccessStatus(fetched) && member(bodyOf(fetched), 'success') === false;
}

export function succeeded(fetched: Fetched): boolean {
  return hasSuccessStatus(fetched) && !failsInBody(fetched);
}

/** A reply that neither shows a rule kept nor shows it broken. */
export function undecided(fetched: Fetched, what: string): Problem {
  const status = statusOf(fetched);
  if (status === undefined) return leftOpenBy(problemIn(fetched) as Problem, 'publisher');
  const said = textAt(bodyOf(fetched), 'error');
  const answer = failsInBody(fetched) ? `${status} with "success": false` : status;
  return unobserved('unclear-reply', `${what} gets ${answer}${said ? `, ${quote(said)}` : ''}`);
}

/** Passes on one of the statuses, and fails on success. A refusal for some other reason proves nothing. */
export function refusalProblem(fetched: Fetched, what: string, ...statuses: number[]): Problem | null {
  if (isStatus(fetched, ...statuses)) return null;
  const details = { found: `status ${statusOf(fetched)}`, expected: `status ${statuses[0]}` };
  return succeeded(fetched) ? fault('accepted', `${what} is accepted`, details) : undecided(fetched, what);
}

/** The writes to one node: what they showed, and what they may have stored. */
export class WriteSession {
  readonly subjects: Subject[] = [];
  readonly notes: string[] = [];
  private readonly anonymous = new Set<Fetched>();
  private readonly stored = new Map<string, { publisher: Sender; isCertain: boolean }>();

  constructor(
    private readonly context: Pick<Collecting, 'observer' | 'run'>,
    private readonly parent: Subject,
    readonly listUrl: string,
    private readonly publishUrl: string,
  ) {}

  /** The label is the same in every audit, though the URL holds a fresh name. */
  record(stage: WriteStage, fetched: Fetched, problem: Problem | null): void {
    const isInDoubt =
      problem?.reason === 'accepted' && this.anonymous.has(fetched) && this.context.run.staging.includes('--header');
    const outcome = isInDoubt
      ? unobserved('own-headers', `${problem.message}, but --header may have let it in`)
      : problem;
    const subject = probeSubject(fetched, this.parent, { stages: { [stage]: outcome } });
    this.subjects.push({ ...subject, label: subject.label.replace(/assay-probe-[0-9a-f]+/g, 'assay-probe') });
  }

  async send(method: FetchOptions['method'], url: string, sender: Sender, body?: object): Promise<Fetched> {
    const headers = body ? { ...JSON_BODY, ...sender.headers } : sender.headers;
    const fetched = await this.context.observer.send(url, {
      ...sender,
      method,
      headers,
      body: body && JSON.stringify(body),
    });
    if (!sender.credential) this.anonymous.add(fetched);
    if (method !== 'GET' && !sender.cleansUp && failsInBody(fetched)) {
      const details = { found: `status ${statusOf(fetched)}`, expected: 'a 4xx status' };
      const message = `a ${method} that fails gets ${statusOf(fetched)} with "success": false`;
      this.record('failure-status', fetched, fault('failure-as-success', message, details));
    }
    return fetched;
  }

  urlOf(draft: Draft): string {
    return itemUrl(this.listUrl, draft.metadata.name) as string;
  }

  /** A PUT to a new name may create the resource too. */
  async publish(draft: Draft, sender: Sender, method: 'POST' | 'PUT' = 'POST'): Promise<Fetched> {
    const fetched = await this.send(method, method === 'PUT' ? this.urlOf(draft) : this.publishUrl, sender, draft);
    // A request that timed out, or that the server failed on, may still have been stored.
    const isRefused = Math.floor((statusOf(fetched) ?? 0) / 100) === 4;
    if (!isRefused && !fetched.unsent)
      this.stored.set(this.urlOf(draft), { publisher: sender, isCertain: succeeded(fetched) });
    return fetched;
  }

  /** It was seen to be deleted, and needs no cleaning up. */
  forget(draft: Draft): void {
    this.stored.delete(this.urlOf(draft));
  }

  /** It is not served, though it may still be stored. */
  doubt(draft: Draft): void {
    const stored = this.stored.get(this.urlOf(draft));
    if (stored) stored.isCertain = false;
  }

  /** Deletes all that may have been stored, and names what is left. */
  async cleanUp(): Promise<void> {
    for (const [url, { publisher, isCertain }] of this.stored) {
      const send = (method: 'GET' | 'DELETE', sender: Sender): Promise<Fetched> =>
        this.send(method, url, { ...sender, cleansUp: true });
      let deletion = await send('DELETE', publisher.credential ? publisher : OWNER);
      if (isStatus(deletion, 401, 403) && !publisher.credential) deletion = await send('DELETE', publisher);
      const afterwards = await send('GET', NOBODY);
      const isUnknown = isStatus(deletion, 404) || failsInBody(deletion);
      const isGone = succeeded(deletion) || isStatus(deletion, 410) || (!isCertain && isUnknown);
      if (isGone && !succeeded(afterwards)) continue;
      const cause = statusOf(deletion) === undefined ? deletion.problem?.message : `DELETE gave ${statusOf(deletion)}`;
      const certainty = succeeded(afterwards) ? 'left behind' : 'may have left behind';
      this.notes.push(`the write checks ${certainty} ${url} (${cause}); remove it by hand`);
    }
  }
}
