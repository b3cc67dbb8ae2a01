import { hostOf, isAtOrUnder } from '../../../../base/names.js';
import type { Subject } from '../../../../engine/facts.js';
import { inconclusive, notAttempted, type Problem } from '../../../../model/problems.js';
import type { Fetched, FetchOptions } from '../../../../observe/fetch.js';
import type { Collecting } from '../../../kit/protocol.js';
import { bodyOf, failsInBody, isStatus, itemUrl, JSON_BODY, statusOf, succeeded, unclearReply } from '../../replies.js';
import { WRITE_TOKEN, type WriteFact, type WriteStep } from '../../rules/writes.js';
import type { Draft } from './drafts.js';

export const SECOND_WRITE_TOKEN = 'ASSAY_SECOND_WRITE_TOKEN';

/** Who a request comes from. A credential is only named here; the transport holds its value. */
export type Sender = Pick<FetchOptions, 'credential' | 'headers' | 'cleansUp'>;
export const OWNER: Sender = { credential: WRITE_TOKEN };
export const STRANGER: Sender = { credential: SECOND_WRITE_TOKEN };
export const NOBODY: Sender = {};
export const impostor = (token: string): Sender => ({ headers: { authorization: `Bearer ${token}` } });

/** Nothing is written without the opt-in and the token that cleans up, nor outside the domain whose owner agreed. */
export function obstacleToWriting(urls: string[], { run, target }: Collecting): Problem | undefined {
  if (!run.optIns.includes('allow-writes')) return notAttempted('needs-opt-in', 'runs only with --allow-writes');
  if (!run.credentials?.includes(WRITE_TOKEN)) {
    return notAttempted('needs-token', `set ${WRITE_TOKEN} to a bearer token that may write to the node`);
  }
  const foreign = urls.find((url) => !isAtOrUnder(hostOf(new URL(url)), target.host));
  return foreign ? notAttempted('other-domain', `nothing is written to ${foreign}, outside ${target.host}`) : undefined;
}

/** What else was seen of a step, or why it shows nothing. */
type Seen = Partial<WriteFact> & Pick<Subject, 'unseen'>;

type Reception = 'accepted' | 'refused' | 'unclear';

/** The statuses of a GET that say that a resource is not served. */
export const GONE = [404, 410, 403];

/** The writes to one node: what they showed, and what they may have stored. */
export class WriteSession {
  readonly subjects: Subject<WriteFact>[] = [];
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
  record(step: WriteStep, what: string, fetched: Fetched, { unseen, ...seen }: Seen = {}): void {
    const label = fetched.url.replace(/assay-probe-[0-9a-f]+/g, 'assay-probe');
    const value = { step, what, status: statusOf(fetched), body: bodyOf(fetched) ?? null, ...seen };
    this.subjects.push({ label, value, unseen, parent: this.parent, evidence: fetched.evidence });
  }

  /** Records a write that ought to get one of the `refusals`. A refusal for some other cause proves nothing. */
  recordAttempt(step: WriteStep, what: string, reply: Fetched, refusals: number[], seen: Seen = {}): Reception {
    const tookEffect = seen.version === 'new' || GONE.includes(seen.afterwards ?? 0);
    const reception =
      tookEffect || succeeded(reply) ? 'accepted' : isStatus(reply, ...refusals) ? 'refused' : 'unclear';
    const mayBeLetIn = this.anonymous.has(reply) && this.context.run.staging.includes('--header');
    const letIn = mayBeLetIn
      ? inconclusive('own-headers', `${what} is accepted, but --header may have let it in`)
      : undefined;
    const unseen = { accepted: letIn, refused: undefined, unclear: unclearReply(reply, what) }[reception];
    this.record(step, what, reply, { ...seen, unseen });
    return reception;
  }

  async send(method: FetchOptions['method'], url: string, sender: Sender, body?: object): Promise<Fetched> {
    const headers = body ? { ...JSON_BODY, ...sender.headers } : sender.headers;
    const options = { ...sender, method, headers, body: body && JSON.stringify(body) };
    const fetched = await this.context.observer.send(url, options);
    if (!sender.credential) this.anonymous.add(fetched);
    if (method !== 'GET' && !sender.cleansUp && failsInBody(fetched)) this.record('fail', `a ${method}`, fetched);
    return fetched;
  }

  urlOf(draft: Draft): string {
    return itemUrl(this.listUrl, draft.metadata.name) as string;
  }

  read(draft: Draft): Promise<Fetched> {
    return this.send('GET', this.urlOf(draft), NOBODY);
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
