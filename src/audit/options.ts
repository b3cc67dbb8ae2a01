import { UsageError } from '../base/errors.js';
import { isDid } from '../base/formats.js';
import { formatTime, parseTime } from '../base/time.js';
import { requireMatches, selectChecks } from '../engine/selection.js';
import type { Suite } from '../model/check.js';
import type { OptIn, Run } from '../model/report.js';
import type { NetworkOptions } from '../net/options.js';
import { parseProxy } from '../net/proxy.js';
import { type CanaryOptions, canarySettings } from '../observe/canary/settings.js';
import { formatAnchor, parseAnchors } from '../observe/dnssec/anchors.js';
import { PROTOCOLS, protocolsNamed } from '../protocols/index.js';
import type { ManifestReader } from '../protocols/kit/protocol.js';
import { requiredChecks } from './required.js';

export interface SuiteOptions {
  /** Ids of the profiles to audit, or `all`. Default: those that are on by default. */
  profile?: string[];
  /** Check ids, dotted prefixes or `*` patterns. */
  only?: string[];
  skip?: string[];
  /** Directories of further checks. */
  suite?: string[];
  /** Judge expiry at this RFC 3339 time or date. */
  at?: string;
}

export interface AuditOptions extends SuiteOptions, NetworkOptions, CanaryOptions {
  /** DS records in zone-file form. */
  trustAnchor?: string;
  /** DIDs whose badges count. */
  auditor?: string[];
  /** `should` checks that an entry must pass to earn a badge: ids, dotted prefixes or `*` patterns. */
  require?: string[];
  /** Probe the MCP, A2A and skill endpoints behind entries. Default: true in an audit, false in a crawl. */
  endpoints?: boolean;
  /** Send mesh queries. Default: true in an audit, false in a crawl. */
  queries?: boolean;
  /** Fetch each profile's document from every address of its host. Default: true in an audit, false in a crawl. */
  everyAddress?: boolean;
  /** Run the checks that publish to a node. */
  allowWrites?: boolean;
  /** Send one small burst, to look for rate limiting. */
  probeLimits?: boolean;
  /** An OSSA manifest to compare with what is published: its YAML or JSON text, and a name for messages. */
  manifest?: { file: string; text: string };
  /** Preview the domain before it is deployed: a folder, or the URL of a dev server, that answers for it. */
  from?: string;
  /** With `from`: the domain's DNS, as the text of a zone file and a name for messages. Default: what the documents need. */
  zone?: { file: string; text: string };
}

export function stagingFlags({ ca, connectTo, allowPrivate, trustAnchor, header }: AuditOptions): string[] {
  const given = {
    '--ca': ca,
    '--connect-to': connectTo?.length,
    '--allow-private': allowPrivate,
    '--trust-anchor': trustAnchor,
    '--header': header?.length,
  };
  return Object.entries(given).flatMap(([flag, value]) => (value ? flag : []));
}

/** What made a run staging from its start. Roots of this machine are added to `Run.staging` only once it is over. */
export function flagsAmong(staging: string[]): string[] {
  return staging.filter((cause) => cause.startsWith('--'));
}

function readAt(text: string): string {
  const time = parseTime(text) ?? parseTime(`${text}T00:00:00Z`);
  if (time === undefined)
    throw new UsageError(`--at takes a date or a time with its zone, such as 2027-03-01T00:00:00Z`);
  return formatTime(time);
}

/** Write checks take a second token for another publisher's, and would blame a node for letting the owner in. */
function credentialNames({ credentials = {} }: AuditOptions): string[] {
  const names = Object.keys(credentials).sort();
  if (new Set(Object.values(credentials).map((token) => token.trim())).size === names.length) return names;
  throw new UsageError(`${names.join(' and ')} hold the same token; they have to belong to different publishers`);
}

/** A profile with no selected check is left out, as it could show nothing. */
function chosenProfiles({ checks }: Suite, { profile, only = [], skip = [] }: SuiteOptions): string[] {
  const asked = protocolsNamed(profile).map(({ id }) => id);
  requireMatches(checks, '--only', only);
  requireMatches(checks, '--skip', skip);
  const selected = selectChecks(checks, only, skip);
  const owners = new Set(checks.filter(({ id }) => selected.has(id)).map((check) => check.profile));
  const chosen = asked.filter((id) => owners.has(id));
  if (chosen.length > 0) return chosen;
  const wanted = PROTOCOLS.find(({ id }) => owners.has(id));
  const advice = wanted ? `; add --profile ${wanted.id}` : '';
  throw new UsageError(`--profile, --only and --skip together leave no check to run${advice}`);
}

export function manifestReader(): Promise<ManifestReader> | undefined {
  return PROTOCOLS.find(({ manifests }) => manifests)?.manifests?.();
}

/** The options that decide results, checked and in the form that a report keeps. */
export async function planRun(
  suite: Suite,
  options: AuditOptions & Pick<Run, 'pendingBadges' | 'looksFurther'>,
): Promise<Omit<Run, 'observedAt'>> {
  const { only = [], skip = [], auditor = [], at, trustAnchor } = options;
  const stray = auditor.find((did) => !isDid(did));
  if (stray !== undefined) throw new UsageError(`--auditor takes a DID, not "${stray}"`);
  if (options.zone !== undefined && options.from === undefined) {
    throw new UsageError('--zone goes with --from; `assay lint` checks a zone file alone');
  }
  const customIds = (kind: string): string[] =>
    suite.checks.filter(({ custom }) => custom === kind).map(({ id }) => id);
  const canary = canarySettings(options)?.run;
  const selected = selectChecks(suite.checks, only, skip);
  // Probing endpoints and writing cost the publisher something, so they are not done for rows that would be hidden.
  const isWanted = (...groups: OptIn[]): boolean =>
    suite.checks.some(({ id, optIn }) => selected.has(id) && groups.some((group) => group === optIn));
  const optIns: [OptIn, boolean | undefined][] = [
    ['endpoints', (options.endpoints ?? true) && isWanted('endpoints')],
    ['queries', options.queries ?? true],
    ['canary', canary !== undefined],
    ['allow-writes', options.allowWrites && (isWanted('allow-writes') || (!!canary && isWanted('canary')))],
    ['probe-limits', options.probeLimits],
  ];
  const manifest = options.manifest && (await manifestReader())?.declarationIn(options.manifest);
  const plan: Omit<Run, 'observedAt'> = {
    ...(at !== undefined && { at: readAt(at) }),
    profiles: chosenProfiles(suite, options),
    ...(options.profile?.length ? { namedProfiles: options.profile } : options.looksFurther && { looksFurther: true }),
    only,
    skip,
    customChecks: { added: customIds('added'), replaced: customIds('replaced') },
    staging: stagingFlags(options),
    trustAnchors: trustAnchor === undefined ? [] : parseAnchors(trustAnchor).map(formatAnchor),
    auditors: auditor,
    ...(options.pendingBadges !== undefined && { pendingBadges: options.pendingBadges }),
    ...(options.allowWrites && { credentials: credentialNames(options) }),
    ...(options.proxy !== undefined && { proxy: parseProxy(options.proxy).origin }),
    ...((options.everyAddress ?? true) && { everyAddress: true }),
    ...(canary && { canary }),
    ...(manifest && { manifest }),
    optIns: optIns.flatMap(([name, isOn]) => (isOn ? name : [])),
  };
  const required = requiredChecks(suite, options.require ?? [], plan, selected);
  return required.length > 0 ? { ...plan, required } : plan;
}
