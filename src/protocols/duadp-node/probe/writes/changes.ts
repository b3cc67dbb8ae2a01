import { listAt, textAt } from '../../../../base/values.js';
import { fault, notAttempted, type Problem } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { isStatus, statusOf, statusProblem, withQuery } from '../../replies.js';
import { statusIn } from '../../resources.js';
import { type Draft, type Drafts, withMetadata } from './drafts.js';
import {
  failsInBody,
  NOBODY,
  OWNER,
  refusalProblem,
  SECOND_WRITE_TOKEN,
  type Sender,
  STRANGER,
  succeeded,
  undecided,
  type WriteSession,
} from './session.js';

export type Obstacle = [shownBy: Fetched, problem: Problem];

/** Sends a new description, and looks whether it took. That cannot be told of a resource that is not served. */
async function change(
  session: WriteSession,
  draft: Draft,
  sender: Sender,
  by: string,
): Promise<[Fetched, boolean | undefined]> {
  const description = `${draft.metadata.description} Changed by ${by}.`;
  const reply = await session.send('PUT', session.urlOf(draft), sender, withMetadata(draft, { description }));
  const served = await session.send('GET', session.urlOf(draft), NOBODY);
  return [reply, served.document && textAt(served.document.value, 'metadata', 'description') === description];
}

async function probeIntruder(session: WriteSession, draft: Draft, sender: Sender, who: string): Promise<void> {
  const [reply, isChanged] = await change(session, draft, sender, who);
  const changed = isChanged ? fault('accepted', `an update by ${who} is applied`) : undefined;
  // 404 hides a resource from a stranger; 405 and 501 are a node that lets nobody update.
  session.record('owned', reply, changed ?? refusalProblem(reply, `an update by ${who}`, 403, 401, 404, 405, 501));
}

/** Returns why there is no second publisher, if there is none. */
export async function probeUpdates(
  session: WriteSession,
  drafts: Drafts,
  draft: Draft,
  hasSecondToken: boolean,
): Promise<Obstacle | undefined> {
  const [reply, isChanged] = await change(session, draft, OWNER, 'its publisher');
  const ignored =
    isChanged !== false ? null : fault('not-applied', 'an update is accepted, but the old resource is still served');
  session.record('updated', reply, statusProblem(reply, 'an update by the publisher', 200, 201, 204) ?? ignored);

  await probeIntruder(session, draft, NOBODY, 'someone with no credentials');
  // A token that the node does not know would be refused too, and would prove nothing about ownership.
  const own = hasSecondToken ? await session.publish(drafts.named('second publisher'), STRANGER) : undefined;
  if (own && succeeded(own)) {
    await probeIntruder(session, draft, STRANGER, 'another publisher');
    return undefined;
  }
  const obstacle: Obstacle = own
    ? [own, undecided(own, `a resource sent with ${SECOND_WRITE_TOKEN}`)]
    : [
        reply,
        notAttempted('needs-token', `set ${SECOND_WRITE_TOKEN} to the token of another publisher, who is no admin`),
      ];
  session.record('owned', ...obstacle);
  return obstacle;
}

/** A node may create the resource or refuse, and may call a deletion of nothing a success. It must not claim an update. */
export async function probeUnknownNames(session: WriteSession, drafts: Drafts): Promise<void> {
  const conclude = (reply: Fetched, problem: Problem | null): void => {
    // The session has recorded a failure that is told only in the body.
    if (failsInBody(reply)) return;
    session.record('failure-status', reply, statusOf(reply) === undefined ? undecided(reply, 'a write') : problem);
  };
  const draft = drafts.named('updated before it is published');
  const update = await session.publish(draft, OWNER, 'PUT');
  const isEmptyClaim =
    succeeded(update) &&
    !isStatus(update, 201, 202) &&
    isStatus(await session.send('GET', session.urlOf(draft), NOBODY), 404);
  if (isEmptyClaim) session.doubt(draft);
  const message = `a PUT to a name that does not exist gets ${statusOf(update)}, and creates nothing`;
  conclude(update, isEmptyClaim ? fault('failure-as-success', message, { expected: 'status 404' }) : null);
  conclude(await session.send('DELETE', session.urlOf(drafts.named('never published')), OWNER), null);
}

function listedAs(name: string, searched: Fetched): unknown[] {
  return listAt(searched.document?.value, 'data').filter((item) => textAt(item, 'metadata', 'name') === name);
}

function stillServed(byName: Fetched, searched: Fetched, name: string): Problem | null {
  const listed = listedAs(name, searched);
  const copies = [...listed, ...(byName.document ? [byName.document.value] : [])];
  if (copies.some((copy) => statusIn(copy) === 'revoked')) {
    return fault('still-served', `a revoked resource is still ${listed.length > 0 ? 'listed' : 'served by name'}`);
  }
  if (copies.length > 0)
    return undecided(byName, 'a resource that is not shown as revoked, after an update to revoke it,');
  if (!isStatus(byName, 404, 410, 403)) return undecided(byName, 'asking for a revoked resource');
  return searched.document ? null : undecided(searched, 'searching for a revoked resource');
}

export async function probeRevocation(session: WriteSession, drafts: Drafts): Promise<void> {
  const draft = drafts.named('revoked');
  const url = session.urlOf(draft);
  const created = await session.publish(draft, OWNER);
  if (!succeeded(created)) return session.record('revoked-hidden', created, undecided(created, 'a second resource'));
  const { name } = draft.metadata;
  const lookFor = async (): Promise<[byName: Fetched, searched: Fetched]> => [
    await session.send('GET', url, NOBODY),
    await session.send('GET', withQuery(session.listUrl, { search: name }), NOBODY),
  ];
  const before = await lookFor();
  const wasServed = before[0].document !== undefined || listedAs(name, before[1]).length > 0;
  const revoked = { ...draft, identity: { ...draft.identity, lifecycle: { status: 'revoked' } } };
  const reply = await session.send('PUT', url, OWNER, revoked);
  if (!succeeded(reply)) {
    // A node need not let a status be changed this way. The listed resources are still held to the rule.
    const refused = notAttempted('cannot-revoke', `an update that revokes a resource gets ${statusOf(reply)}`);
    const isRefused = isStatus(reply, 400, 403, 404, 405, 409, 422, 501);
    return session.record('revoked-hidden', reply, isRefused ? refused : undecided(reply, 'revoking a resource'));
  }
  const [byName, searched] = await lookFor();
  const unexercised = notAttempted('never-served', 'the resource was not served before it was revoked, either');
  session.record('revoked-hidden', byName, stillServed(byName, searched, name) ?? (wasServed ? null : unexercised));
}

export async function probeDeletion(session: WriteSession, draft: Draft): Promise<void> {
  const url = session.urlOf(draft);
  const anonymous = await session.send('DELETE', url, NOBODY);
  const what = 'a deletion with no credentials';
  session.record('delete-guarded', anonymous, refusalProblem(anonymous, what, 401, 403, 404, 405, 501));
  const reply = succeeded(anonymous) ? anonymous : await session.send('DELETE', url, OWNER);
  const afterwards = await session.send('GET', url, NOBODY);
  const problem =
    statusProblem(reply, 'a deletion by the publisher', 204, 200) ??
    statusProblem(afterwards, 'asking for a deleted resource', 404, 410);
  session.record('deleted', reply, problem);
  if (!problem) session.forget(draft);
}
