import { isAtOrUnder } from '../../../../base/names.js';
import { quote } from '../../../../base/secrets.js';
import { member, textAt } from '../../../../base/values.js';
import { fault, type Problem } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { parseGaid } from '../../gaid.js';
import { bodyOf, isStatus, statusOf } from '../../replies.js';
import { signedTierOf } from '../../resources.js';
import { type Draft, type Drafts, withMetadata } from './drafts.js';
import { impostor, NOBODY, OWNER, refusalProblem, succeeded, undecided, type WriteSession } from './session.js';

/** What the node made of a resource: as it serves it, or else as its reply gave it. */
export async function storedForm(session: WriteSession, draft: Draft, reply: Fetched): Promise<unknown> {
  return (await session.send('GET', session.urlOf(draft), NOBODY)).document?.value ?? member(bodyOf(reply), 'resource');
}

function creationProblem(reply: Fetched): Problem | null {
  const body = bodyOf(reply);
  if (isStatus(reply, 201) && member(body, 'success') === true && member(body, 'resource')) return null;
  const details = {
    found: `status ${statusOf(reply)}, ${quote(body)}`,
    expected: 'status 201, "success" and "resource"',
  };
  return fault('wrong-reply', 'a resource is published, but the reply is not the one specified', details);
}

function uriProblem(stored: unknown, namespaces: string[]): Problem | null {
  const uri = textAt(stored, 'metadata', 'uri');
  if (uri === undefined) return fault('missing', 'the node gives a published resource no "metadata.uri"');
  const namespace = parseGaid(uri)?.namespace ?? '';
  if (namespaces.some((own) => isAtOrUnder(namespace, own))) return null;
  return fault('foreign-gaid', "the GAID is not in the node's namespace", {
    found: quote(uri),
    expected: namespaces[0],
  });
}

function tierProblem(stored: unknown, what: string, ...tiers: string[]): Problem | null {
  const tier = textAt(stored, 'metadata', 'trust_tier');
  const details = { found: quote(tier), expected: quote(tiers[0]) };
  return tiers.includes(tier ?? '') ? null : fault('wrong-tier', `${what} gets the tier ${details.found}`, details);
}

export async function probeAuthentication(session: WriteSession, drafts: Drafts, invented: string): Promise<void> {
  const attempts = {
    'a resource sent with no credentials': NOBODY,
    'a resource sent with an invented token': impostor(invented),
  };
  for (const [what, sender] of Object.entries(attempts)) {
    const reply = await session.publish(drafts.named(what), sender);
    session.record('authenticated', reply, refusalProblem(reply, what, 401, 403));
  }
}

/** Publishes a sound resource. The rest of the write checks mean something only when that works. */
export async function probeCreation(session: WriteSession, draft: Draft, namespaces: string[]): Promise<boolean> {
  const reply = await session.publish(draft, OWNER);
  if (!succeeded(reply)) {
    const missing = fault('not-offered', `the node says that it publishes, but POST gets ${statusOf(reply)}`);
    const what = isStatus(reply, 401, 403) ? `a resource sent with ${OWNER.credential}` : 'a sound resource';
    session.record('offered', reply, isStatus(reply, 404, 405, 501) ? missing : undecided(reply, what));
    return false;
  }
  session.record('offered', reply, null);
  session.record('created', reply, creationProblem(reply));
  const served = await session.send('GET', session.urlOf(draft), NOBODY);
  const unserved = served.problem && { ...served.problem, message: `after publishing: ${served.problem.message}` };
  session.record('readable', served, unserved ?? null);
  const stored = served.document?.value ?? member(bodyOf(reply), 'resource');
  const unseen = stored === undefined ? undecided(served, 'asking for the published resource') : undefined;
  session.record('uri', reply, unseen ?? uriProblem(stored, namespaces));
  session.record('tier', reply, unseen ?? tierProblem(stored, 'an unsigned resource', 'community'));
  return true;
}

export async function probeValidation(session: WriteSession, drafts: Drafts): Promise<void> {
  const what = 'a resource whose "apiVersion" is not one of OSSA';
  const reply = await session.publish({ ...drafts.named(what), apiVersion: 'not-a-version' }, OWNER);
  session.record('validated', reply, refusalProblem(reply, what, 400, 422));
}

export async function probeTiers(session: WriteSession, drafts: Drafts): Promise<void> {
  const signed = drafts.signed(drafts.named('signed'));
  const reply = await session.publish(signed, OWNER);
  const what = 'a validly signed resource';
  const stored = succeeded(reply) ? await storedForm(session, signed, reply) : undefined;
  session.record(
    'tier',
    reply,
    stored ? tierProblem(stored, what, 'signed', 'verified-signature') : undecided(reply, what),
  );

  const unearned = {
    'a resource that was altered after signing': withMetadata(drafts.signed(drafts.named('altered')), {
      version: '1.0.1',
    }),
    'an unsigned resource that claims it': withMetadata(drafts.named('boastful'), { trust_tier: 'signed' }),
  };
  for (const [description, draft] of Object.entries(unearned)) {
    const answer = await session.publish(draft, OWNER);
    const kept = succeeded(answer) ? await storedForm(session, draft, answer) : undefined;
    const tier = signedTierOf(kept);
    const unclear = kept || isStatus(answer, 400, 403, 422) ? null : undecided(answer, description);
    session.record(
      'tier-earned',
      answer,
      tier ? fault('unearned-tier', `"${tier}" is given to ${description}`) : unclear,
    );
  }
}
