import { collection, type FactsOf, published, type Staged } from '../../engine/facts.js';
import { ANCHORS } from '../kit/anchoring.js';
import { BADGE_COLLECTIONS } from '../kit/badges/examine.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS, TXT_RULES } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import { TRUST_DOCUMENTS } from '../kit/trust-documents.js';
import type { BurstFact } from './probe/queries.js';
import type { QueryFact } from './probe/replies.js';
import type { TargetFact } from './read/srv.js';
import type { HintFact, TxtFact } from './read/txt.js';
import { type SignatureFact, signedByRootKey } from './rules/attestations.js';
import { CANARY } from './rules/canary.js';
import {
  agrees,
  type ComparisonFact,
  type MirrorFact,
  notSelf,
  type PeerFact,
  sameAgents,
  servesDocument,
} from './rules/documents.js';
import { listsAgents, type OfferFact, offered } from './rules/mesh.js';
import * as results from './rules/results.js';

const AGENT = ['name', 'did', 'version', 'capabilities', 'protocols', 'endpoint', 'status', 'trust', 'trust_badge'];
const TRUST = ['level', 'identity', 'attestation', 'badges'];
const ATTESTATION = ['format', 'issuer', 'signature', 'issued_at', 'expires_at'];
const MANIFEST = ['enabled', 'capabilities', 'protocols', 'trust'];

export const COLLECTIONS = {
  anchors: ANCHORS,
  answers: ANSWERS,
  targets: collection<TargetFact>({
    about: 'Each SRV target.',
    fields: ['priority', 'weight', 'port', 'host', 'cname'],
    stages: ['address'],
  }),
  mirrors: collection<MirrorFact>({
    about: 'The document at each SRV target, when there are several.',
    fields: ['url'],
    rules: { 'same-agents': sameAgents },
  }),
  txt: collection<TxtFact>({
    about: 'Each v=ossa1 TXT record.',
    fields: ['text', 'firstField', 'fields', 'owner'],
    rules: TXT_RULES,
  }),
  hints: collection<HintFact>({
    about: "Each TXT record's `cap=` and `trust=`, beside what the document bears out.",
    fields: ['hints', 'capabilities', 'trust', 'proven'],
  }),
  fetches: fetchesSpec('The fetch of the document, from the first SRV target that serves one.'),
  certificates: CERTIFICATES,
  documents: published('The document.', ['uadp_version', 'organization', 'agents', 'federation']),
  agents: published('Each entry of `agents`.', AGENT),
  peers: collection<PeerFact>({
    about: 'Each declared peer that is an HTTPS URL.',
    fields: ['url', 'domain'],
    rules: { 'not-self': notSelf, 'serves-document': servesDocument },
  }),
  manifestFiles: collection<Staged>({ about: 'An OSSA manifest given to `lint`.', stages: ['syntax'] }),
  manifests: published(
    'The `spec.discovery.duadp` of an OSSA manifest given to `lint` or with `--manifest`.',
    MANIFEST,
  ),
  comparisons: collection<ComparisonFact>({
    about: 'What `--manifest` declares, beside the published entry.',
    fields: ['name', 'declared', 'published'],
    rules: { agrees },
  }),
  trust: published("Each agent's `trust` object, from its entry or else from its `trust_badge` document.", TRUST),
  identities: collection<{ identity: unknown; did: unknown }>({
    about: "Each `trust.identity`, beside the agent's `did`.",
    fields: ['identity', 'did'],
  }),
  attested: published('Each `trust` object that claims `org-verified` or more.', TRUST),
  attestations: published('The `attestation` of each such claim.', ATTESTATION),
  signatures: collection<SignatureFact>({
    about: "Each well-formed one, against the domain's root keys.",
    rules: { 'signed-by-root-key': signedByRootKey },
  }),
  trustDocuments: TRUST_DOCUMENTS,
  ...BADGE_COLLECTIONS,
  mesh: collection<OfferFact>({ about: 'The mesh endpoint of a node that declares peers.', rules: { offered } }),
  queries: collection<QueryFact>({
    about: 'Each mesh query, with its results set beside what is published.',
    fields: ['query', 'federate', 'count', 'results', 'decisive', 'matching', 'expected', 'returned'],
    rules: {
      'lists-agents': listsAgents,
      'filtered-by-capability': results.filteredBy('capability'),
      'filtered-by-trust': results.filteredBy('trust_minimum'),
      'filtered-by-protocol': results.filteredBy('protocols'),
      'relayed-results-match': results.relayedResultsMatch,
      'claims-stand': results.claimsStand,
      'within-max-results': results.withinMaxResults,
      'each-did-once': results.eachDidOnce,
      'ranked-by-tier': results.rankedByTier,
      'as-published': results.asPublished,
      'no-secrets': results.replyHoldsNoSecret,
    },
  }),
  malformed: collection<{ sent: string; status?: number }>({
    about: 'Each malformed mesh query.',
    fields: ['sent', 'status'],
  }),
  bursts: collection<BurstFact>({
    about: 'The reply that ended the burst of `--probe-limits`.',
    fields: ['sent', 'status', 'headers'],
  }),
  canary: CANARY,
};

export type DuadpFacts = FactsOf<typeof COLLECTIONS>;
