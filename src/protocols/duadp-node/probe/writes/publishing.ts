import { member, textAt } from '../../../../base/values.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { bodyOf, isStatus, succeeded, unclearReply } from '../../replies.js';
import { signedTierOf } from '../../resources.js';
import { type Draft, type Drafts, withMetadata } from './drafts.js';
import { impostor, NOBODY, OWNER, type WriteSession } from './session.js';

/** What the node made of a resource: as it serves it, or else as its reply gave it. */
function storedForm(served: Fetched, reply: Fetched): unknown {
  return served.document?.value ?? member(bodyOf(reply), 'resource');
}

const tierOf = (stored: unknown): string | null => textAt(stored, 'metadata', 'trust_tier') ?? null;

/** Publishes a sound resource. The rest of the write checks mean something only when that works. */
export async function probeCreation(session: WriteSession, draft: Draft, namespaces: string[]): Promise<boolean> {
  const reply = await session.publish(draft, OWNER);
  const what = isStatus(reply, 401, 403) ? `a resource sent with ${OWNER.credential}` : 'a sound resource';
  const isClear = succeeded(reply) || isStatus(reply, 404, 405, 501);
  session.record('offer', what, reply, { unseen: isClear ? undefined : unclearReply(reply, what) });
  if (!succeeded(reply)) return false;
  session.record('publish', what, reply);
  const served = await session.read(draft);
  session.record('read-back', what, served, { problem: served.problem });
  const stored = storedForm(served, reply);
  const unseen = stored === undefined ? unclearReply(served, 'asking for the published resource') : undefined;
  session.record('read-gaid', what, reply, { unseen, uri: textAt(stored, 'metadata', 'uri'), namespaces });
  session.record('read-tier', 'an unsigned resource', reply, { unseen, isSigned: false, tier: tierOf(stored) });
  return true;
}

export async function probeRefusals(session: WriteSession, drafts: Drafts, inventedToken: string): Promise<void> {
  const senders = {
    'a resource sent with no credentials': NOBODY,
    'a resource sent with an invented token': impostor(inventedToken),
  };
  for (const [what, sender] of Object.entries(senders)) {
    const reply = await session.publish(drafts.named(what), sender);
    session.recordAttempt('publish-unauthenticated', what, reply, [401, 403]);
  }
  const what = 'a resource whose "apiVersion" is not one of OSSA';
  const reply = await session.publish({ ...drafts.named(what), apiVersion: 'not-a-version' }, OWNER);
  session.recordAttempt('publish-invalid', what, reply, [400, 422]);
}

export async function probeTiers(session: WriteSession, drafts: Drafts): Promise<void> {
  const publish = async (draft: Draft): Promise<[reply: Fetched, stored: unknown]> => {
    const reply = await session.publish(draft, OWNER);
    return [reply, succeeded(reply) ? storedForm(await session.read(draft), reply) : undefined];
  };
  const what = 'a validly signed resource';
  const [reply, stored] = await publish(drafts.signed(drafts.named('signed')));
  const unseen = stored ? undefined : unclearReply(reply, what);
  session.record('read-tier', what, reply, { unseen, isSigned: true, tier: tierOf(stored) });

  const altered = withMetadata(drafts.signed(drafts.named('altered')), { version: '1.0.1' });
  const unearned = {
    'a resource that was altered after signing': altered,
    'an unsigned resource that claims it': withMetadata(drafts.named('boastful'), { trust_tier: 'signed' }),
  };
  for (const [what, draft] of Object.entries(unearned)) {
    const [reply, stored] = await publish(draft);
    const unseen = stored || isStatus(reply, 400, 403, 422) ? undefined : unclearReply(reply, what);
    session.record('claim-tier', what, reply, { unseen, signedTier: signedTierOf(stored) ?? null });
  }
}
