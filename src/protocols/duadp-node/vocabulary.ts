import type { CollectionSpec } from '../../engine/facts.js';
import { BADGE_COLLECTIONS } from '../kit/badges/examine.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS, TXT_RULES } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import { APPLICATIONS } from './rules/applications.js';
import { CANARY } from './rules/canary.js';
import { REGISTRATIONS, WRITES } from './rules/writes.js';

function replies(about: string, ...stages: string[]): CollectionSpec {
  const spec = fetchesSpec(about);
  return { ...spec, stages: [...(spec.stages ?? []), 'served', ...stages] };
}

const published = (about: string, ...fields: string[]): CollectionSpec => ({ about, fields, published: true });

const staged = (about: string, stages: readonly string[], ...fields: string[]): CollectionSpec => ({
  about,
  fields,
  stages,
});

/** Collections that are incomplete when a list could not be read to its end. */
const BY_RESOURCE: Record<string, CollectionSpec> = {
  resources: published('Each item of a list.', 'apiVersion', 'kind', 'metadata', 'spec', 'identity', 'signature'),
  served: published('Each resource that was served, in a list or by name.', 'identity'),
  claims: staged("Each resource's kind and tiers.", ['kind', 'signed'], 'tier', 'reputedTier'),
  gaids: staged('Each GAID, from `identity.gaid` and `metadata.uri`.', ['form', 'resolves'], 'gaid'),
  identities: published("Each resource's `identity`.", 'did', 'gaid', 'keys', 'service_account', 'provenance'),
  lifecycles: { about: "Each resource's lifecycle.", fields: ['status', 'expires', 'successor'] },
  accounts: staged("Each agent's service account.", ['dedicated'], 'id', 'autonomous'),
  resourceLookups: staged("The search for each resource's TXT record.", ['present'], 'name'),
  resourceRecords: published('The fields of each such record within the domain.', 'v', 'kind', 'did', 'status', 'exp'),
  bindings: staged('Each such record, held against its resource.', ['agrees']),
  dids: staged("Each DID that signs a resource, or is a resource's own `did:web`.", ['resolves'], 'did'),
  didDocuments: published("The document of each resource's own `did:web`.", 'id', 'controller', 'service'),
  didLinks: staged('Each such document, held against its resource and the node.', ['controller', 'optional']),
  statedKeys: staged("Each signing key that a resource states, held against its DID's document.", ['published'], 'did'),
  signatures: published("Each resource's `signature`.", 'algorithm', 'value', 'signer', 'timestamp'),
  verifications: staged('What came of verifying each signature.', ['verifies', 'attributed', 'identified']),
  hashes: staged("Each resource's `content_hash`.", ['matches']),
  items: staged('Each request for one resource by name.', ['found']),
  webfingerQueries: staged('Each WebFinger query for a listed GAID.', ['answers']),
  ...BADGE_COLLECTIONS,
  webfingerAnswers: published('Each answer to one.', 'subject', 'links', 'properties'),
};

export const OF_RESOURCES = Object.keys(BY_RESOURCE);

/** What a manifest shows by itself. */
export const IN_A_MANIFEST = ['fetches', 'responses', 'manifests', 'endpoints'];

export const COLLECTIONS: Record<string, CollectionSpec> = {
  answers: ANSWERS,
  txt: {
    ...staged('Each TXT record that announces a node, or was meant to.', ['version', 'url'], 'text', 'fields', 'url'),
    rules: TXT_RULES,
  },
  hints: { about: "Each TXT record's `cap=`, with what its manifest offers.", fields: ['hints', 'capabilities'] },
  fetches: replies('Each fetch of a manifest.'),
  certificates: CERTIFICATES,
  manifests: published('Each manifest.', 'protocol_version', 'node_name', 'node_id', 'endpoints', 'capabilities'),
  endpoints: { about: "Each of a manifest's endpoints, made absolute.", fields: ['key', 'url', 'isList'] },
  nodeDids: staged(
    "Each `did:web` or `did:key` that a manifest gives as the node's.",
    ['resolves', 'current', 'service'],
    'did',
  ),
  responses: replies('Each reply that gave JSON, from any endpoint or DID.'),
  pages: replies('Each fetch of a page of skills, agents or tools.', 'public'),
  envelopes: published('Each such page.', 'data', 'meta'),
  totals: staged("Each list's `meta.total`, held against the items on all of its pages.", ['total']),
  paging: staged('Each request that tries `page` or `limit`.', ['pages', 'defaults', 'ceiling', 'floor']),
  filters: staged('Each request that tries a filter.', ['filters', 'several'], 'filter'),
  unknownNames: staged('Each request for a name that does not exist.', ['unknown']),
  errors: staged('Each error that a list endpoint was led to give.', ['json'], 'status', 'body'),
  ...BY_RESOURCE,
  webfingerService: staged('Each request that tries the manners of a working WebFinger.', ['refuses', 'cors']),
  revocationPages: replies('Each fetch of a page of revocations.'),
  revocations: published('Each revocation.', 'gaid', 'revoked_at', 'reason'),
  withdrawals: staged('Each revoked GAID, looked for in the lists and by name.', ['hidden'], 'gaid'),
  federationFetches: replies('Each fetch of a federation listing.'),
  federations: published('Each federation listing.', 'protocol_version', 'node_name', 'peers'),
  peers: published('Each peer in one.', 'url', 'name', 'status', 'node_id'),
  peerIds: { about: "Each peer's base URL in normal form, and its id.", fields: ['url', 'node_id'] },
  healthyPeers: staged('The fetch of the manifest of each peer that is listed as healthy.', ['serves'], 'url'),
  federatedSearches: published('The reply to a search with `federated=true`.', 'data', 'meta'),
  mergedPages: staged('A short page of a federated search, and each signed resource on it.', ['limited', 'intact']),
  validations: staged('Each request to the validation endpoint.', ['judges', 'strict']),
  validationReplies: published('Its reply about a sound manifest.', 'valid', 'errors', 'warnings'),
  writes: WRITES,
  registrations: REGISTRATIONS,
  canary: CANARY,
  applications: APPLICATIONS,
};
