import { grouped } from './values.js';

const MiB = 2 ** 20;

/** Every bound on size, depth, count and time, with the wording that `docs/limits.md` and messages use. */
export const LIMIT_TABLE = {
  bodyBytes: [4 * MiB, 'bytes in one HTTP body, after decompression'],
  headerBytes: [64 * 1024, 'bytes of headers in one HTTP reply'],
  auditBytes: [48 * MiB, 'bytes of HTTP bodies in one audit'],
  auditRequests: [3000, 'HTTP requests in one audit'],
  auditQuestions: [3000, 'DNS questions in one audit'],
  auditSeconds: [900, 'seconds in one audit'],
  redirects: [5, 'redirects followed from one URL'],
  addressesTried: [4, 'addresses tried for one host'],
  addressesCompared: [8, "addresses of one host from which `check` fetches a profile's document"],
  comparedBytes: [8 * MiB, 'bytes in the copies of one document from further addresses'],
  aliases: [8, 'CNAME records followed from one name'],
  jsonDepth: [100, 'levels of nesting in a JSON document'],
  jsonValues: [250_000, 'values in a published JSON document'],
  documents: [10, 'documents or SRV targets audited for one profile'],
  entries: [20_000, 'agents, records or resources read from one document'],
  linksPerNode: [100, 'peers or subdomain hints followed from one node'],
  listPages: [400, 'pages read from one list of a DUADP node'],
  sampledResources: [100, 'resources of a DUADP node that are asked for by name, and through WebFinger'],
  resourceLookups: [2000, "DID documents, and as many TXT names, looked up for a DUADP node's resources"],
  trustDocuments: [1000, 'badge, key and DID documents fetched for one profile'],
  rootKeys: [16, 'keys read from one source'],
  attestationAttempts: [80_000, 'attestation signatures tried in vain under root keys, in one audit'],
  badgeBytes: [256 * 1024, 'bytes in a badge or a trust_badge document'],
  badgesPerEntry: [10, 'badges read for one agent'],
  endpointsProbed: [25, 'distinct URLs probed of each kind: MCP servers, A2A agents, A2A interfaces, skills indexes'],
  endpointBytes: [MiB, 'bytes in one reply from an endpoint'],
  endpointValues: [20_000, 'JSON values in one card, index or other document from an endpoint'],
  endpointTimeouts: [2, 'timeouts at one origin, after which its other endpoints of that kind are not probed'],
  outputSchemaValues: [2000, "JSON values in an MCP tool's output schema that is compiled"],
  toolPages: [20, 'pages of tools read from one MCP server'],
  cardSignatures: [4, 'signatures verified on one A2A card'],
  skillFiles: [100, 'SKILL.md files, archives and supporting files fetched'],
  frontMatterBytes: [16 * 1024, 'bytes of front matter in a SKILL.md'],
  cacheBytes: [32 * MiB, 'bytes of documents whose entries a client keeps'],
  cachedAnswers: [5000, 'DNS answers that a client keeps'],
  cacheSeconds: [3600, 'seconds for which a client keeps anything'],
  cacheDefaultSeconds: [60, 'seconds for which a client keeps what states no lifetime'],
  idleConnections: [100, 'idle connections that a client keeps'],
  idleSeconds: [30, 'seconds for which a client keeps an idle connection'],
  searchedSites: [200, 'domains that a search starts from, or reaches by links'],
  registryResults: [100, "results of one registry that a client's search follows up"],
  registrySites: [100, "domains and hosts read to confirm one registry's results"],
  findingsPerCheck: [1000, 'findings listed for one check (the rest are counted)'],
  entriesPerFinding: [20, 'entries named by one finding; the rest are counted'],
  signatureAttempts: [8, 'DNSSEC signature verifications for one record set'],
  dnssecLabels: [32, 'labels in a name that DNSSEC validation follows'],
  denialRecords: [8, 'NSEC or NSEC3 record sets read from one reply'],
  nsec3Iterations: [150, 'NSEC3 iterations (a zone that uses more counts as insecure, as RFC 9276 allows)'],
  signedReportBytes: [96 * MiB, 'bytes in the signed report behind a badge'],
  signedValues: [2_000_000, 'JSON values in a report, badge, baseline or other file that is read'],
  yamlBytes: [4 * MiB, 'bytes in a YAML file'],
  yamlTokens: [500_000, 'tokens in a YAML file: values, punctuation and spaces'],
  statusListBytes: [16 * MiB, 'bytes in a status list, after decompression'],
  listedEntryBytes: [
    256 * 1024,
    'bytes in an entry that the registry gives as published; a larger one is in its report',
  ],
  logoBytes: [128 * 1024, "bytes in an auditor's logo, which every page of its site holds"],
  inputFileBytes: [256 * MiB, 'bytes in a report, badge, key or other file named on the command line'],
  listBytes: [16 * 1024 * MiB, "bytes in the download of a crawl's list"],
  registryPages: [100_000, "pages read from a registry that is a crawl's list"],
  visitorRequests: [1000, 'requests a minute from one visitor of the registry'],
  visitorSeconds: [6, "seconds a minute of the registry's time for one visitor's searches"],
  visitorQueries: [60, 'mesh queries a minute from one visitor of the registry'],
  visitorChecks: [60, 'submissions and badge verifications an hour from one visitor of the registry'],
  siteRequests: [60, "requests a minute that the registry sends to one site to verify badges, or peers' results"],
  requestBytes: [64 * 1024, 'bytes in a request to the registry'],
  requestSeconds: [30, 'seconds for a request to the registry to arrive'],
  submitSeconds: [20, 'seconds for which the reply to a submission waits for its audit'],
  pageResults: [100, 'results in one reply of the registry'],
  jobsWaiting: [32, 'report pages, badge verifications or federated queries that wait their turn, of each kind'],
  meshHops: [3, "times that the registry's mesh forwards one query"],
  meshSeconds: [5, 'seconds for which the registry waits for its peers'],
  drainSeconds: [25, 'seconds that the registry gives to requests under way when it is stopped'],
} as const satisfies Record<string, readonly [number, string]>;

export type LimitName = keyof typeof LIMIT_TABLE;

export const LIMITS = Object.fromEntries(Object.entries(LIMIT_TABLE).map(([name, [value]]) => [name, value])) as Record<
  LimitName,
  number
>;

export function describeLimit(name: LimitName): string {
  const [value, meaning] = LIMIT_TABLE[name];
  return `the limit of ${grouped(value)} ${meaning}`;
}
