import { distinct } from '../../base/values.js';
import type { Facts } from '../../engine/facts.js';
import type { Expiry, Link } from '../../model/report.js';
import { mergeFacts } from '../kit/facts.js';
import type { Collecting, DeclaredEndpoint, Entry } from '../kit/protocol.js';
import { didFacts, examineNodeDids, ownersOfDids } from './dids.js';
import { endpointsOf, entryOf, expiriesOf } from './entries.js';
import { examineFederation } from './federation.js';
import { examineFilters } from './filters.js';
import { examineItems } from './items.js';
import { answeringQueries, listFacts, type Resource, readLists } from './lists.js';
import type { DuadpNode } from './manifest.js';
import { nameOf } from './names.js';
import { examinePaging } from './paging.js';
import { examineWithCanary } from './probe/canary/index.js';
import { examineWrites } from './probe/writes/index.js';
import { resolveAll } from './resolver.js';
import { examineResourceRecords } from './resource-records.js';
import { claimsOf, resourceFacts } from './resources.js';
import { examineRevocations } from './revocations.js';
import { examineSignatures, signerOf } from './signatures.js';
import { examineValidation } from './validation.js';
import { OF_RESOURCES } from './vocabulary.js';
import { examineWebFinger } from './webfinger.js';

export interface ExaminedNode {
  facts: Facts;
  entries: Entry[];
  /** The DIDs and keys that speak for it, none of which can be its auditor. */
  ownDids: string[];
  endpoints: DeclaredEndpoint[];
  links: Link[];
  omittedLinks: number;
  expiries: Expiry[];
  notes: string[];
}

async function examineTrust(
  node: DuadpNode,
  resources: Resource[],
  { observer, target }: Collecting,
): Promise<ReturnType<typeof examineSignatures>> {
  const owners = ownersOfDids(resources, node, target.host);
  const needed = [...resources.flatMap((resource) => signerOf(resource) ?? []), ...owners.keys()];
  const free = resources.flatMap(({ did = '' }) => (node.dids.includes(did) || did.startsWith('did:key:') ? did : []));
  const known = await resolveAll([...needed, ...free], observer);
  // Whatever withholds a resource's list withholds its DIDs too.
  for (const resource of resources) {
    for (const did of [signerOf(resource), resource.did]) {
      const subject = known.get(did ?? '')?.subject;
      if (!subject) continue;
      subject.parent ??= resource.page.envelope;
      subject.entries ??= [];
      subject.entries.push(...nameOf(resource.subject.value));
    }
  }
  const signatures = examineSignatures(resources, known);
  return { ...signatures, facts: mergeFacts([didFacts(node, resources, owners, needed, known), signatures.facts]) };
}

/** A GAID resolves to the copy that is served by name, so its claims have to hold as the listed one's do. */
async function examineVariants(variants: Resource[], { observer }: Collecting): Promise<Facts> {
  const signed = variants.filter((variant) => signerOf(variant));
  const known = await resolveAll(
    signed.flatMap((variant) => [signerOf(variant) ?? [], variant.did ?? []].flat()),
    observer,
  );
  return mergeFacts([examineSignatures(variants, known).facts, { claims: claimsOf(variants) }]);
}

/** What a `must` rests on is asked for first, so that the limits of an audit fall on the samples. Writes come last. */
export async function examineNode(node: DuadpNode, context: Collecting): Promise<ExaminedNode> {
  const { observer, target, now } = context;
  const lists = await readLists(node, observer);
  const queried = answeringQueries(lists);
  const resources = lists.flatMap((list) => list.resources);
  const [trust, records] = await Promise.all([
    examineTrust(node, resources, context),
    examineResourceRecords(resources, context),
  ]);
  const items = await examineItems(queried, observer);
  const variants = await examineVariants(items.variants, context);
  const revocations = await examineRevocations(node, lists, context);
  const federation = await examineFederation(node, lists, context);
  const probes = await Promise.all([
    examineNodeDids(node, observer),
    ...lists.map((list) => examinePaging(list, observer)),
    ...queried.map((list) => examineFilters(list, observer)),
    examineWebFinger(node, resources, context),
    examineValidation(node, context),
  ]);
  const canary = await examineWithCanary(context, { node, lists });
  const writes = await examineWrites(node, lists, context);

  const revoked = new Set([...records.revoked, ...revocations.revoked]);
  const unlisted = { subjects: [], gap: lists.find(({ gap }) => gap)?.gap };
  return {
    facts: mergeFacts([
      listFacts(lists),
      resourceFacts(resources),
      ...[trust, records, revocations, federation, canary, writes].map(({ facts }) => facts),
      items.facts,
      variants,
      ...probes,
      Object.fromEntries(OF_RESOURCES.map((name) => [name, unlisted])),
    ]),
    entries: resources.flatMap((resource) => {
      const verified = trust.verified.get(resource);
      return entryOf(resource, { domain: target.host, now, verified, isRevoked: revoked.has(resource) });
    }),
    ownDids: distinct([
      ...node.dids,
      ...[...trust.verified.values()].flatMap(({ did, key }) => [did, key.didKey ?? did]),
    ]),
    endpoints: resources.flatMap(endpointsOf),
    links: federation.links,
    omittedLinks: federation.omittedLinks,
    expiries: resources.flatMap(expiriesOf),
    notes: [
      ...lists.flatMap(({ isStatic, endpoint }) =>
        isStatic ? `${endpoint.url} is a static file, so paging, filters and errors are not asked of it` : [],
      ),
      ...trust.notes,
      ...canary.notes,
      ...writes.notes,
    ],
  };
}
