import { collection, published } from '../../engine/facts.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { fetchesSpec } from '../kit/documents.js';
import type { Pointer } from './find.js';
import {
  type Alignment,
  airUrn,
  cardServed,
  exactlyPublisher,
  type LinkedCard,
  ownPublisher,
  type PathsFact,
  pathsAgree,
  sameNodeId,
  sameVersion,
  uniqueRelease,
  withinPublisher,
} from './rules.js';
import {
  type DigestFact,
  detachedJws,
  digestMatches,
  followsProfile,
  repeatsEntry,
  type SignatureFact,
  signedByPublisher,
} from './signature-rules.js';

const CATALOG_FIELDS = ['specVersion', 'host', 'entries'];
const ENTRY_FIELDS = ['identifier', 'displayName', 'type', 'url', 'data', 'version', 'trustManifest'];
const MANIFEST_FIELDS = ['identity', 'attestations', 'provenance', 'signature', 'expiresAt'];

export const COLLECTIONS = {
  fetches: fetchesSpec('The fetch of each catalog.'),
  certificates: CERTIFICATES,
  cors: collection<{ allowedOrigin?: string }>({
    about: 'The Access-Control-Allow-Origin with which each catalog is served to a page of another origin.',
    fields: ['allowedOrigin'],
  }),
  paths: collection<PathsFact>({
    about: "What the domain's two well-known paths list. A path with no catalog is not set.",
    fields: ['ard', 'aiCatalog'],
    rules: { 'paths-agree': pathsAgree },
  }),
  agentmaps: collection<Pointer>({
    about: 'Each `Agentmap` line of robots.txt.',
    fields: ['url'],
    rules: { 'leads-to-catalog': ({ problem }) => problem ?? null },
  }),
  catalogs: published('Each catalog, and each that an entry holds inline.', CATALOG_FIELDS),
  aiCatalogs: published('Those that are held to AI Catalog.', CATALOG_FIELDS),
  entries: published('Each item of `entries`.', ENTRY_FIELDS, { 'unique-release': uniqueRelease }),
  ardEntries: published('Those that are held to ARD.', ENTRY_FIELDS, { 'air-urn': airUrn, 'same-node-id': sameNodeId }),
  aiEntries: published('Those that are held to AI Catalog.', ENTRY_FIELDS, { 'air-urn': airUrn }),
  extensions: published('Each `extensions` of an AI Catalog, of its entries and of their trust manifests.', []),
  publishers: collection<{ publisher: string; domain: string }>({
    about: "The publisher in each entry's identifier, and the domain that lists the entry.",
    fields: ['publisher', 'domain'],
    rules: { 'own-publisher': ownPublisher },
  }),
  linkedCards: collection<LinkedCard>({
    about: 'Each A2A or MCP card that an entry gives by URL, and the version that the entry states.',
    fields: ['version'],
    rules: { 'card-served': cardServed, 'same-version': sameVersion },
  }),
  trustManifests: published("Each entry's `trustManifest` and, in an AI Catalog, the host's.", MANIFEST_FIELDS),
  aiTrustManifests: published('Those that are held to AI Catalog.', MANIFEST_FIELDS),
  alignments: collection<Alignment>({
    about: "The identity in each entry's trust manifest, its domain, and the publisher in the entry's identifier.",
    fields: ['identity', 'domain', 'publisher'],
    rules: { 'within-publisher': withinPublisher, 'exactly-publisher': exactlyPublisher },
  }),
  trustSignatures: collection<SignatureFact>({
    about: 'Each signed trust manifest of an AI Catalog, with its decoded header and its entry.',
    fields: ['manifest', 'entry', 'header'],
    rules: {
      'detached-jws': detachedJws,
      'repeats-entry': repeatsEntry,
      'follows-profile': followsProfile,
      'signed-by-publisher': signedByPublisher,
    },
  }),
  digests: collection<DigestFact>({
    about: "The digest that each entry's signed manifest states, and that of the artifact.",
    fields: ['stated', 'actual'],
    rules: { 'digest-matches': digestMatches },
  }),
};
