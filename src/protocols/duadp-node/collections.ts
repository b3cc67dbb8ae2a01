import type { JsonObject } from '../../base/values.js';
import { type CollectionSpec, collection, type FactsOf, published, type Staged } from '../../engine/facts.js';
import type { Problem } from '../../model/problems.js';
import { BADGE_COLLECTIONS } from '../kit/badges/examine.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS, TXT_RULES } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import type { NodeTxtFact } from './announcement.js';
import type { ReplyFact } from './replies.js';
import { APPLICATIONS } from './rules/applications.js';
import { CANARY } from './rules/canary.js';
import { keyIsPublished, leadsToManifest, nodeIsController } from './rules/dids.js';
import { hasVersion, peerServesManifest } from './rules/discovery.js';
import { type FilterFact, filterIsHeeded, pageIsAsAsked } from './rules/lists.js';
import { gaidNamesResource, noLongerServed, recordAgrees, servedByName, webFingerAnswers } from './rules/resources.js';
import { hashMatches, keyIsSigners, relayProblem, signatureVerifies } from './rules/signatures.js';
import { REGISTRATIONS, WRITES } from './rules/writes.js';

export interface ValidationFact {
  manifest: 'sound' | 'unsound' | 'none';
  /** The request, in words. */
  sent: string;
  /** Its manifest has a single fault. */
  isSubtle: boolean;
  status?: number;
  /** The reply's "valid" or null, and the start of its "errors". */
  valid?: unknown;
  said?: string;
}

/** Facts that only schemas judge. A collector has to give each of the fields. */
function recorded<Field extends string>(about: string, fields: Field[]): CollectionSpec<Record<Field, unknown>> {
  return { about, fields };
}

function replies(about: string): CollectionSpec<ReplyFact> {
  const spec = fetchesSpec(about);
  return { ...spec, fields: [...(spec.fields ?? []), 'ownStatus'], stages: [...(spec.stages ?? []), 'served'] };
}

/** Collections that are incomplete when a list could not be read to its end. */
const BY_RESOURCE = {
  resources: published('Each item of a list.', ['apiVersion', 'kind', 'metadata', 'spec', 'identity', 'signature']),
  served: published('Each resource that was served, in a list or by name.', ['identity']),
  claims: collection<
    Partial<Record<'name' | 'list' | 'kind' | 'tier' | 'reputedTier' | 'signedTier' | 'resource', unknown>>
  >({
    about: "Each resource's kind and tiers. `signedTier` is the first of those that stands for a signature.",
    fields: ['name', 'list', 'kind', 'tier', 'reputedTier', 'signedTier', 'resource'],
  }),
  gaids: collection({
    about: 'Each GAID, from `identity.gaid` and `metadata.uri`.',
    fields: ['gaid', 'namespace', 'list', 'name'],
    rules: { 'names-its-resource': gaidNamesResource },
  }),
  identities: published("Each resource's `identity`.", ['did', 'gaid', 'keys', 'service_account', 'provenance']),
  lifecycles: recorded("Each resource's lifecycle.", ['status', 'expires', 'successor']),
  accounts: collection<{ id: string; autonomous: boolean; holders: number; other: string }>({
    about: "Each agent's service account, with the number of agents that have it and the name of another.",
    fields: ['id', 'autonomous', 'holders', 'other'],
  }),
  resourceLookups: collection<{ name: string; resource?: string; records: number }>({
    about: "The search for each resource's TXT record, and how many it found.",
    fields: ['name', 'resource', 'records'],
  }),
  resourceRecords: published('The fields of each such record within the domain.', [
    'v',
    'kind',
    'did',
    'status',
    'exp',
  ]),
  bindings: collection({ about: 'Each such record, beside its resource.', rules: { agrees: recordAgrees } }),
  dids: collection<Staged & { did: string }>({
    about: "Each DID that signs a resource, or is a resource's own `did:web`.",
    fields: ['did'],
    stages: ['resolves'],
  }),
  didDocuments: published("The document of each resource's own `did:web`.", ['id', 'controller', 'service']),
  didLinks: collection({
    about: 'Each such document, beside what its resource declares.',
    fields: ['hasEncryptionKey', 'hasEndpoint', 'agreementKeys', 'invocationServices'],
    rules: { 'controlled-by-node': nodeIsController },
  }),
  statedKeys: collection({
    about: "Each signing key that a resource states, beside its DID's keys.",
    fields: ['did'],
    rules: { published: keyIsPublished },
  }),
  signatures: published("Each resource's `signature`.", ['algorithm', 'value', 'signer', 'timestamp']),
  verifications: collection({
    about: 'Each signature, with the keys that it is held against. `signedBy` is the DID under which it verifies.',
    fields: ['tiers', 'signedBy'],
    rules: { verifies: signatureVerifies, attributed: keyIsSigners },
  }),
  hashes: collection({ about: "Each resource's `content_hash`.", rules: { matches: hashMatches } }),
  ...BADGE_COLLECTIONS,
};

export const OF_RESOURCES = Object.keys(BY_RESOURCE);

/** What a manifest shows by itself. */
export const IN_A_MANIFEST = ['fetches', 'responses', 'manifests', 'endpoints'];

export const COLLECTIONS = {
  answers: ANSWERS,
  txt: collection<NodeTxtFact>({
    about: 'Each TXT record that announces a node, or was meant to.',
    fields: ['text', 'fields', 'url'],
    rules: { ...TXT_RULES, version: hasVersion },
  }),
  hints: recorded("Each TXT record's `cap=`, with what its manifest offers.", ['hints', 'capabilities']),
  fetches: replies('Each fetch of a manifest.'),
  certificates: CERTIFICATES,
  manifests: published('Each manifest.', ['protocol_version', 'node_name', 'node_id', 'endpoints', 'capabilities']),
  endpoints: recorded("Each of a manifest's endpoints, made absolute.", ['key', 'url', 'isList']),
  nodeDids: collection({
    about:
      "Each `did:web` or `did:key` that a manifest gives as the node's, with the document that was fetched for it.",
    fields: ['did', 'document'],
    stages: ['resolves'],
    rules: { 'leads-to-manifest': leadsToManifest },
  }),
  responses: replies('Each reply that gave JSON, from any endpoint or DID.'),
  pages: replies('Each fetch of a page of skills, agents or tools.'),
  envelopes: published('Each such page.', ['data', 'meta']),
  totals: collection<{ total?: number; counted: number; items: string }>({
    about: "Each list's `meta.total`, beside the number of items on all of its pages.",
    fields: ['total', 'counted', 'items'],
  }),
  paging: collection({
    about: 'Each request that tries `page` or `limit`, with the `meta` and the number of items that it got.',
    fields: ['tries', 'page', 'limit', 'count', 'items', 'size', 'surplus'],
    rules: { 'as-asked': pageIsAsAsked },
  }),
  filters: collection<FilterFact>({
    about: 'Each request that tries a filter.',
    fields: ['filter'],
    rules: {
      'heeds-one-value': (fact) => (fact.values.length === 1 ? filterIsHeeded(fact) : undefined),
      'heeds-several-values': (fact) => (fact.values.length > 1 ? filterIsHeeded(fact) : undefined),
    },
  }),
  unknownNames: recorded('Each request for a name that does not exist.', ['status']),
  errors: recorded('Each error that a list endpoint was led to give.', ['status', 'body', 'content', 'mediaType']),
  ...BY_RESOURCE,
  items: collection({ about: 'Each request for one resource by name.', rules: { 'as-listed': servedByName } }),
  webfingerQueries: collection({
    about: 'Each WebFinger query for a listed GAID.',
    rules: { answers: webFingerAnswers },
  }),
  webfingerAnswers: published('Each answer to one.', ['subject', 'links', 'properties']),
  webfingerService: collection<{ asks: 'listed' | 'unknown' | 'nothing'; status?: number; headers?: object }>({
    about: 'Queries to a working WebFinger: for a `listed` GAID, an `unknown` one, and `nothing`.',
    fields: ['asks', 'status', 'headers'],
  }),
  revocationPages: replies('Each fetch of a page of revocations.'),
  revocations: published('Each revocation.', ['gaid', 'revoked_at', 'reason']),
  withdrawals: collection({
    about: 'Each revoked GAID, looked for in the lists and by name.',
    fields: ['gaid'],
    rules: { 'no-longer-served': noLongerServed },
  }),
  federationFetches: replies('Each fetch of a federation listing.'),
  federations: published('Each federation listing.', ['protocol_version', 'node_name', 'peers']),
  peers: published('Each peer in one.', ['url', 'name', 'status', 'node_id']),
  peerIds: recorded("Each peer's base URL in normal form, and its id.", ['url', 'node_id']),
  healthyPeers: collection({
    about: 'The fetch of the manifest of each peer that is listed as healthy.',
    fields: ['url'],
    rules: { 'serves-manifest': peerServesManifest },
  }),
  federatedSearches: published('The reply to a search with `federated=true`.', ['data', 'meta']),
  mergedPages: collection<{ part: 'page' | 'resource'; count?: number; original?: JsonObject; relayed?: JsonObject }>({
    about: 'A `page` of a federated search with `limit=2`, and each signed `resource` on it.',
    fields: ['part', 'count'],
    rules: { intact: ({ original, relayed }) => original && relayed && relayProblem(original, relayed) },
  }),
  validations: collection<ValidationFact>({
    about: 'Each request to the validation endpoint, whose `manifest` is `sound`, `unsound` or `none`, and the reply.',
    fields: ['manifest', 'sent', 'isSubtle', 'status', 'valid', 'said'],
  }),
  validationReplies: published('Its reply about a sound manifest.', ['valid', 'errors', 'warnings']),
  writes: WRITES,
  registrations: REGISTRATIONS,
  canary: CANARY,
  applications: APPLICATIONS,
};

export type NodeFacts = FactsOf<typeof COLLECTIONS>;

export type NodeProbed = { facts: NodeFacts; notes: string[] };

export type Subjects<Name extends keyof NodeFacts> = NonNullable<NodeFacts[Name]>['subjects'];

/** Marks collections as lacking subjects, for one reason. */
export function gapsIn(names: string[], gap: Problem | undefined): NodeFacts {
  return Object.fromEntries(names.map((name) => [name, { subjects: [], gap }]));
}
