import { isObject, type JsonObject, member, textAt } from '../../../base/values.js';
import { didOf } from '../../../crypto/did.js';
import type { Subject } from '../../../engine/facts.js';
import { pastLimit } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { answeringQueries, type List, NONSENSE_SEARCH, type Page, unreadable } from '../lists.js';
import type { PeerListing } from '../read/federation.js';
import { resolveAll } from '../read/resolver.js';
import { factAt } from '../read/resources.js';
import { readPage } from '../read/walk.js';
import { probeSubject, problemIn } from '../replies.js';
import { verifiedBy } from '../rules/signatures.js';
import { omit } from '../signing-input.js';

const FEDERATED_LIMIT = 2;

/** Signatures that are looked into, of a node that ignores the limit. */
const MOST_SIGNATURES = 10;

const OSSA_MEMBERS = ['apiVersion', 'kind', 'metadata', 'identity', 'spec', 'signature', 'content_hash'];

/** The node's own copy, or else the form in which the signature verifies. If none does, the fault may be a peer's. */
async function originalOf(item: JsonObject, list: List, observer: Observer): Promise<JsonObject | undefined> {
  const value = member(item, 'signature', 'value');
  const own = list.resources.find(({ subject }) => member(subject.value, 'signature', 'value') === value);
  if (own) return own.subject.value as JsonObject;
  const did = didOf(textAt(item, 'signature', 'signer') ?? textAt(item, 'identity', 'did') ?? '');
  const signer = (await resolveAll([did], observer)).get(did);
  const extras = Object.keys(item).filter((name) => !OSSA_MEMBERS.includes(name));
  const marks = extras.filter((name) => name.startsWith('_'));
  const forms = [item, omit(item, ...marks), omit(item, ...extras), omit(item, ...extras.slice(-1))];
  return forms.find((form) => verifiedBy(form, signer));
}

async function relayedSubjects(
  { envelope, items = [] }: Page,
  list: List,
  observer: Observer,
): Promise<Subjects<'mergedPages'>> {
  const signed = items.flatMap((item, index) =>
    isObject(item) && textAt(item, 'signature', 'value') ? { item, index } : [],
  );
  const subjects: Subjects<'mergedPages'> = [];
  for (const { item, index } of signed.slice(0, MOST_SIGNATURES)) {
    const original = await originalOf(item, list, observer);
    subjects.push(factAt(envelope as Subject, ['data', index], { part: 'resource', original, relayed: item }));
  }
  return subjects;
}

/** Each search makes the node call its peers, so one asks for what none of them has, and the other for very little. */
async function probeSearch(lists: List[], { observer, run }: Collecting): Promise<NodeFacts> {
  const [list] = answeringQueries(lists);
  if (!list || !run.optIns.includes('queries')) return {};
  const empty = await readPage(list.endpoint, { search: NONSENSE_SEARCH, federated: 'true' }, observer);
  const federatedSearches = { subjects: [empty.envelope ?? { ...empty.reply, unseen: problemIn(empty.fetched) }] };
  if (!empty.items) return { federatedSearches };
  const page = await readPage(list.endpoint, { federated: 'true', limit: FEDERATED_LIMIT }, observer);
  const whole = probeSubject(page.fetched, list.endpoint.subject, { part: 'page' as const, count: page.items?.length });
  const subjects = [{ ...whole, unseen: unreadable(page) }, ...(await relayedSubjects(page, list, observer))];
  return { federatedSearches, mergedPages: { subjects } };
}

export async function probeFederation(
  { isServed, followed, omittedLinks }: PeerListing,
  lists: List[],
  context: Collecting,
): Promise<NodeFacts> {
  if (!isServed) return {};
  const asking = followed
    .filter(({ status }) => status === 'healthy')
    .map(async ({ subject, manifestUrl: url }) => {
      const fetched = await context.observer.fetchJson(url);
      return { ...derivedFrom(subject, { url, fetched }), evidence: fetched.evidence };
    });
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"peers"') : undefined;
  return { healthyPeers: { subjects: await Promise.all(asking), gap }, ...(await probeSearch(lists, context)) };
}
