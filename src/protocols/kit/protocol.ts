import type { Target } from '../../base/target.js';
import type { JsonObject } from '../../base/values.js';
import type { Facts, Staged, Subject, Vocabulary } from '../../engine/facts.js';
import type { Resident } from '../../model/canary.js';
import type { Io } from '../../model/evidence.js';
import type { Problem } from '../../model/problems.js';
import type { Agent, Expiry, Link, Run } from '../../model/report.js';
import type { DnsRecord } from '../../net/dns-wire.js';
import type { Fetched } from '../../observe/fetch.js';
import type { Observer } from '../../observe/observer.js';
import type { SummariseReport } from './badges/summary.js';
import type { Directory } from './directory.js';
import type { DnsAnswer, TxtRecord } from './dns.js';
import type { PathLocator, RecordLocator } from './locators.js';
import type { Mesh } from './mesh.js';
import type { NeededRecord, ServedDocuments } from './needed-records.js';

/** An SRV record in a file, and what the rest of the file shows of its target. */
export interface GivenSrv extends Omit<Subject, 'value'> {
  record: DnsRecord;
  /** What the target is a CNAME for, or null. This and `hasAddress` are not set when the file does not show it. */
  alias?: string | null;
  hasAddress?: boolean;
}

/** The records that a file has under one name. */
export interface GivenRecords {
  kind: 'txt';
  prefix: string;
  owner?: string;
  records: TxtRecord[];
  srv: GivenSrv[];
  /** The file is the whole zone, so a record that it lacks is missing. */
  isWhole: boolean;
  misplaced?: Problem;
}

/** What `lint` hands to a collector in place of the network. Every exchange then fails as `offline`. */
export type Given =
  | { kind: 'document'; path: string; fetched: Fetched }
  | GivenRecords
  | { kind: 'endpoint'; as: DeclaredEndpoint['kind']; fetched: Fetched }
  | { kind: 'manifest'; file: Subject<Staged>; discovery?: Subject };

export interface Collecting {
  /** In `lint` with no `--domain`, its `host` is empty. */
  target: Target;
  observer: Observer;
  run: Run;
  /** The time at which expiry is judged. */
  now: number;
  given?: Given;
  summariseReport: SummariseReport;
  /** No audit follows, so `read` may leave out what bears on no entry and no tier. */
  isClient?: boolean;
}

/** Something behind an entry that can be probed. */
export interface DeclaredEndpoint {
  /** `a2a` may be the service or its card. */
  kind: 'mcp' | 'a2a' | 'a2a-card' | 'skills-index' | 'skill-md';
  url: string;
  /** The entry that declares it. */
  declaredBy: Subject;
  /** `declaredBy` is the card itself, or an entry of the index, which its profile judges. `url` is what served it. */
  isJudged?: true;
  /** For a card: the A2A endpoint that the entry gives beside it. */
  service?: string;
  transport?: string;
  tools?: string[];
}

/** Why an entry does not prove the next tier. */
export interface Shortfall {
  message: string;
  /** The collections whose checks report it, if it breaks a rule. */
  reportedIn: string[];
}

/** A published entry, with its row for the report. */
export interface Entry {
  /** Its `value` is the entry as published, which clients and the index hand on. */
  subject: Subject;
  agent: Omit<Agent, 'profile'>;
  /** The separate document in which it claims its tier, if there is one. */
  claimedIn?: Subject;
  /** By default, its `badgeObstacle` says why it proves less than it claims. */
  shortfall?: Shortfall;
  /** Why a client must not use it, though it is listed. */
  withdrawn?: Problem;
  /** Why it cannot be told whether it has been revoked. A client then gives it no tier. */
  revocationUnseen?: Problem;
}

/** What a protocol's `read` found. `readPublication` works out the rest. */
export interface Reading {
  entries: Entry[];
  /** The kit adds `anchors`, `answers` and `certificates`, and the collections of badges. */
  facts: Facts;
  /** The DNS answers that discovery rests on. */
  answers?: DnsAnswer[];
  /** TXT records at the protocol's names that it passes over. */
  ignored?: TxtRecord[];
  /** The fetches of the protocol's own documents. */
  fetched?: Fetched[];
  /** When the target is a URL. By default, its host answers for the entries. */
  backing?: Backing;
  /** Whether the domain leads to what was read. By default: it has a record or, if none is defined, serves the path. */
  anchored?: boolean;
  /** DIDs and keys that speak for the publisher, none of which can be its auditor. */
  ownDids?: string[];
  endpoints?: DeclaredEndpoint[];
  links?: Link[];
  /** For a client, in place of `links` that cost a request. It is kept, so it must not hold on to the reading. */
  findLinks?: (observer: Observer) => Promise<Link[]>;
  /** Places beside `fetched` that may list entries, each with why it could not be read in full. */
  unread?: { url: string; problem?: Problem }[];
  omittedLinks?: number;
  expiries?: Expiry[];
  notes?: string[];
}

/** What a protocol's test requests showed. It cannot change an entry or its tier. */
export interface Probed {
  facts: Facts;
  notes?: string[];
  /** Further facts, from probes that could disturb others. Called when all else in the audit is done. */
  last?(): Promise<Facts>;
}

/** What DNS says about a protocol at one domain. `declined` is an explicit "not offered". */
export type Announcement =
  | { says: 'yes' | 'declined' }
  | {
      says: 'no';
      /** Records at the name that belong to something else. */
      unrelated?: number;
      /** A wildcard answers for the name, and none of these, the places that it leads to, has a document. */
      wildcardLeadsTo?: Fetched[];
    }
  | { says: 'unknown'; problem: Problem };

/** A check that an earlier release failed more often. A baseline of that release must not go stale for it. */
export type EasedCheck = { check: string } & (
  | { /** Some of its findings are now this check's. */ into: string }
  | { /** Some of its findings at pointers that end so are now none at all. */ at: string }
);

/** The domain whose DNS leads to a URL, or why it cannot be told whether any does. */
export interface Backing {
  domain?: string;
  problem?: Problem;
}

/** An agent that `init` is to publish. */
export interface StarterAgent {
  name: string;
  /** The name in lower-case letters, digits and hyphens. */
  id: string;
  did?: string;
  description: string;
  version: string;
  endpoint: string;
  capabilities: string[];
  protocols: string[];
}

/** Reads the source files from which a publisher writes its entries. */
export interface ManifestReader {
  /** What they are called, in the plural. */
  title: string;
  /** A file given to `lint`, if it is one. `json` is its value, if it is JSON. */
  givenIn(file: string, bytes: Buffer, json: unknown): Given | undefined;
  /** What a report keeps of the file given with `--manifest`. */
  declarationIn(manifest: { file: string; text: string }): Run['manifest'];
  /** What a sound manifest says of its agent. Undefined when it turns discovery off. */
  agentIn(manifest: { file: string; text: string }): (Partial<StarterAgent> & { name: string }) | undefined;
}

/** `Found` is what `read` hands on to `probe`. */
export interface Protocol<Found extends Reading = Reading> extends Vocabulary {
  title: string;
  /** One sentence for a reader who has not met it, which sets it apart from the others. The ecosystem site shows it. */
  summary?: string;
  /** Where to look for a publisher. Either list may be empty. */
  records: RecordLocator[];
  paths: PathLocator[];
  /** Further URLs at which a domain says that it serves the document of its first path, as in robots.txt. */
  pointers?(domain: string, observer: Observer): Promise<string[]>;
  /** The DNS records that lead to its documents, for `init` to print and a preview to assume. Called when one is served. */
  neededRecords?(domain: string, documents: ServedDocuments): NeededRecord[];
  /** The document that `init` writes for its first path. */
  starter?(domain: string, agents: StarterAgent[]): Promise<JsonObject>;
  /** Fetches what an ordinary client would, and what proves a tier, by DNS and GET alone. Called only when present. */
  read(context: Collecting): Promise<Found>;
  /** Sends test requests. Only an audit calls it. */
  probe?(context: Collecting, found: Found): Promise<Probed>;
  /** Its entries may show badges in `trust_badge` and `trust.badges`, and the kit is to follow them. */
  showsBadges?: true;
  /** The `must` check that carries the cause when it cannot be told whether anything is published. */
  presenceCheck: string;
  easedChecks?: EasedCheck[];
  /** The `must` checks, as ids or prefixes, whose failure takes an entry from a client. Default: all. */
  voidedBy?: string[];
  /** How its registries are searched, if it has any. */
  mesh?: Mesh;
  /** How its registries list their publishers. It makes the protocol's id a `--list-format` of `crawl`. */
  directory?: Directory;
  /** The second parts of the ids of its checks that test how a server behaves, and not what is published. */
  behaviourAreas?: string[];
  /** For a document at the well-known path of a host that has no record. Not given when the record is optional. */
  domainServed?(url: string, observer: Observer): Promise<Backing>;
  /** Signs of an attempt to publish. Asked when no profile is present, or a record that is needed is missing. */
  nearMisses?(domain: string, observer: Observer): Promise<string[]>;
  /** The host named by an identity of the protocol's own making, which then means the same at every domain. */
  hostInIdentity?(identity: string): string | undefined;
  /** By identity, the `trust` of each entry in the document at a URL, for a publisher to keep beside its badge. */
  boundTrust?(url: string | undefined, observer: Observer): Promise<Map<string, JsonObject>>;
  /** What the canary serves as a peer. */
  canaryResident?(origin: string, io: Pick<Io, 'nonce'>): Resident;
  /** Loaded on demand, as few audits need a YAML parser. */
  manifests?(): Promise<ManifestReader>;
}

/** A kind of file that an entry can lead to. */
export interface EndpointFile {
  kind: DeclaredEndpoint['kind'];
  /** What they are called, in the plural. */
  title: string;
  /** `name` is in lower case and has no folder. `json` is the content's value, if it is JSON. */
  recognises(name: string, text: string, json: unknown): boolean;
}

/** Checks that run once over what all the present profiles declare. They have no verdict, so none is a `must`. */
export interface Companion extends Vocabulary {
  advisory: true;
  title: string;
  collect(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts>;
  /** The files that `lint` can check by its rules, in the order in which they are tried. */
  files: EndpointFile[];
}
