import { type JsonObject, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { pastLimit } from '../../../model/problems.js';
import { derivedFrom } from '../../kit/documents.js';
import { without } from '../../kit/entries.js';
import type { Collecting } from '../../kit/protocol.js';
import type { NodeFacts, Subjects } from '../collections.js';
import { answeringQueries, type List, NONSENSE_SEARCH, unreadable } from '../node.js';
import type { NodeReading } from '../read/node.js';
import type { DidResolver } from '../read/resolver.js';
import { factAt } from '../read/resources.js';
import { readPage } from '../read/walk.js';
import { probeSubject, problemIn } from '../replies.js';
import { signerOf } from '../resources.js';
import { verifiedBy } from '../rules/signatures.js';

const FEDERATED_LIMIT = 2;

/** Signatures that are looked into, of a node that ignores the limit. */
const MOST_SIGNATURES = 10;

const OSSA_MEMBERS = ['apiVersion', 'kind', 'metadata', 'identity', 'spec', 'signature', 'content_hash'];

/** The node's own copy, or else the form in which the signature verifies. If none does, the fault may be a peer's. */
async function originalOf(item: JsonObject, list: List, resolveDids: DidResolver): Promise<JsonObject | undefined> {
  const value = member(item, 'signature', 'value');
  const own = list.resources.find(({ subject }) => member(subject.value, 'signature', 'value') === value);
  if (own) return own.subject.value as JsonObject;
  const did = signerOf(item) ?? '';
  const signer = (await resolveDids([did])).get(did);
  const extras = Object.keys(item).filter((name) => !OSSA_MEMBERS.includes(name));
  const marks = extras.filter((name) => name.startsWith('_'));
  const forms = [[], marks, extras, extras.slice(-1)].map((names) => without(item, names));
  return forms.find((form) => verifiedBy(form, signer));
}

/** Each search makes the node call its peers, so one asks for what none of them has, and the other for very little. */
async function probeSearch({ lists, resolveDids }: NodeReading, { observer, run }: Collecting): Promise<NodeFacts> {
  const [list] = answeringQueries(lists);
  if (!list || !run.optIns.includes('queries')) return {};
  const empty = await readPage(list.endpoint, { search: NONSENSE_SEARCH, federated: 'true' }, observer);
  const federatedSearches = { subjects: [empty.envelope ?? { ...empty.reply, unseen: problemIn(empty.fetched) }] };
  if (!empty.items) return { federatedSearches };
  const page = await readPage(list.endpoint, { federated: 'true', limit: FEDERATED_LIMIT }, observer);
  const whole = probeSubject(page.fetched, list.endpoint.subject, { part: 'page' as const, count: page.items?.length });
  const subjects: Subjects<'mergedPages'> = [{ ...whole, unseen: unreadable(page) }];
  const signed = [...(page.items ?? []).entries()].filter(([, item]) => textAt(item, 'signature', 'value'));
  for (const [index, item] of signed.slice(0, MOST_SIGNATURES)) {
    const relayed = item as JsonObject;
    const original = await originalOf(relayed, list, resolveDids);
    subjects.push(factAt(page.envelope as Subject, ['data', index], { part: 'resource', original, relayed }));
  }
  return { federatedSearches, mergedPages: { subjects } };
}

export async function probeFederation(reading: NodeReading, context: Collecting): Promise<NodeFacts> {
  const { isServed, followed, omittedLinks } = reading.federation;
  if (!isServed) return {};
  const asking = followed
    .filter(({ subject }) => textAt(subject.value, 'status') === 'healthy')
    .map(async ({ subject, manifestUrl: url }) => {
      const fetched = await context.observer.fetchJson(url);
      return { ...derivedFrom(subject, { url, fetched }), evidence: fetched.evidence };
    });
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"peers"') : undefined;
  return { healthyPeers: { subjects: await Promise.all(asking), gap }, ...(await probeSearch(reading, context)) };
}
