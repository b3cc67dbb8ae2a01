import { formatTime, parseTime } from '../../../base/time.js';
import { distinct, isObject, type JsonObject, listAt, member, plural, remember, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Expiry } from '../../../model/report.js';
import { meetsTier, readTier, type Tier, withBadge } from '../../../model/tiers.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Observer } from '../../../observe/observer.js';
import { withoutAmbiguousProofs } from '../../kit/ambiguity.js';
import { type BadgeStanding, examineBadges, type Showing } from '../../kit/badges/examine.js';
import { badgeItems, followTrustBadge, type TrustBadge } from '../../kit/badges/links.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import type { Collecting, Entry, Reading } from '../../kit/protocol.js';
import { TrustFetcher, trustDocumentsOf } from '../../kit/trust-documents.js';
import type { DuadpFacts } from '../collections.js';
import { AttestationChecker, type Attesting } from './attestations.js';
import type { Registry } from './registry.js';

interface Claim {
  tier: Tier;
  /** In the entry, or else in its `trust_badge` document. It is `unseen` when that document could not be observed. */
  trust?: Subject;
  trustBadge?: TrustBadge;
}

function trustOf(entry: Subject, trustBadge?: TrustBadge): Subject | undefined {
  const own = subjectAt(entry, 'trust');
  if (own.value !== undefined && own.value !== null) return own;
  const problem = trustBadge?.problem;
  if (!problem || problem.outcome === 'fail') return trustBadge?.trust;
  return { ...trustBadge.subject, value: undefined, unseen: problem };
}

async function claimOf(entry: Subject, fetcher: Fetcher): Promise<Claim> {
  const trustBadge = await followTrustBadge(entry, fetcher);
  const trust = trustOf(entry, trustBadge);
  return { tier: readTier(member(trust?.value, 'level')) ?? 'self-declared', trust, trustBadge };
}

export interface RankedEntry extends Entry {
  /** The highest tier, up to the one claimed, that the evidence does not rule out. */
  possibleTier: Tier;
  /** Its `trust_badge` document could not be observed, so it may claim more. */
  claimUnseen?: true;
}

type Ranking = Pick<Reading, 'expiries' | 'notes'> & { entries: RankedEntry[]; facts: DuadpFacts };
type Examined = Entry & Claim & Attesting;

function showingOf({ subject, agent, tier, trust, trustBadge, proof }: Examined): Showing {
  return {
    subject,
    agent: { ...agent, key: proof?.key },
    trustBadge,
    items: [subjectAt(subject, 'trust'), trustBadge?.trust].flatMap(badgeItems),
    claim: tier === 'audited' ? trust : undefined,
  };
}

const OF_ATTESTATIONS: (keyof DuadpFacts)[] = ['attested', 'attestations', 'identities', 'signatures'];

function ranked(examined: Examined, standing: BadgeStanding | undefined, anchored: boolean): RankedEntry {
  const { subject, agent, tier, trust, trustBadge, proof, lack, isPossible } = examined;
  const unproven = lack && `${lack}, so org-verified is not proven`;
  const attested: Entry['agent'] = {
    ...agent,
    claimedTier: tier,
    provenTier: proof ? 'org-verified' : 'self-declared',
    key: proof?.key,
    provenUntil: proof?.until,
    badgeObstacle: unproven ?? (anchored ? undefined : 'no SRV record leads to it'),
    ...(standing?.badgeLinks && { badgeLinks: standing.badgeLinks }),
  };
  return {
    subject,
    claimedIn: trustBadge?.trust,
    shortfall: lack ? { message: lack, reportedIn: OF_ATTESTATIONS } : standing?.shortfall,
    agent: proof && standing?.auditedUntil ? withBadge(attested, standing.auditedUntil) : attested,
    possibleTier: !isPossible ? 'self-declared' : standing?.isRefuted ? 'org-verified' : tier,
    ...(trust?.unseen && { claimUnseen: true }),
  };
}

function expiryOf({ agent, attestation, proof }: Examined): Expiry[] {
  const end = parseTime(proof?.until ?? member(attestation?.value, 'expires_at'));
  return end === undefined ? [] : [{ kind: 'attestation', subject: agent.name, at: formatTime(end) }];
}

/** No rule is broken by an attestation that backs no claim, but its publisher would want to know. */
function idleAttestations(all: Examined[]): string[] {
  const idle = all.filter(({ tier, attestation, proof }) => tier === 'self-declared' && attestation && !proof);
  const [first] = idle;
  if (!first) return [];
  return [
    `${plural(idle.length, 'attestation')} of self-declared agents proved nothing; for ${first.agent.name}, ${first.lack}`,
  ];
}

/** The registry's entries, with their claimed and proven tiers. */
export async function examineTrust(context: Collecting, registry: Registry): Promise<Ranking> {
  const { domain, anchored } = registry;
  const fetcher = new TrustFetcher(context);
  const checker = new AttestationChecker(context, registry, fetcher);
  const claiming = await Promise.all(
    registry.entries.map(async (entry) => ({ ...entry, ...(await claimOf(entry.subject, fetcher)) })),
  );
  const all: Examined[] = [];
  for (const one of claiming) all.push({ ...one, ...(await checker.examine(one.subject, one.trust)) });

  const gap = registry.facts.agents?.gap;
  const issuers = all.map(({ attestation }) => textAt(attestation?.value, 'issuer'));
  const ownDids = distinct([...(await checker.knownKeys()), ...issuers]);
  const badges = await examineBadges(context, { profile: 'duadp', domain, gap, ownDids }, all.map(showingOf), fetcher);
  const identities = all.flatMap(({ subject, trust }) => {
    if (!trust || trust.unseen) return [];
    const identity = subjectAt(trust, 'identity');
    return derivedFrom(identity, { identity: identity.value, did: member(subject.value, 'did') });
  });
  const attested = all.filter(({ tier }) => meetsTier(tier, 'org-verified'));
  const fetches = [...all.map(({ trustBadge }) => trustBadge), ...(await checker.sources())];
  const documents = trustDocumentsOf(fetches.flatMap((source) => source?.fetched ?? []));
  const showing = new Map<string | undefined, string[]>();
  for (const { trustBadge, agent } of all) remember(showing, trustBadge?.fetched?.url, () => []).push(agent.name);
  const { entries, notes } = withoutAmbiguousProofs(
    all.map((one, index) => ranked(one, badges.standings[index], anchored)),
  );
  return {
    entries,
    expiries: [...all.flatMap(expiryOf), ...badges.expiries],
    notes: [...idleAttestations(all), ...notes],
    facts: {
      trust: { subjects: all.flatMap(({ trust }) => trust ?? []), gap },
      identities: { subjects: identities, gap },
      attested: { subjects: attested.flatMap(({ trust }) => trust ?? []), gap },
      attestations: { subjects: attested.flatMap(({ attestation }) => attestation ?? []), gap },
      signatures: { subjects: attested.flatMap(({ signature }) => signature ?? []), gap },
      trustDocuments: { subjects: documents.map((one) => ({ ...one, entries: showing.get(one.label) })) },
      ...badges.facts,
    },
  };
}

/** The `trust` object of each agent in the document at a URL, by DID. */
export async function publishedTrust(url: string | undefined, observer: Observer): Promise<Map<string, JsonObject>> {
  const document = url === undefined ? undefined : (await observer.fetchJson(url)).document;
  const byDid = new Map<string, JsonObject>();
  for (const agent of listAt(document?.value, 'agents')) {
    const { trust } = await claimOf({ label: '', value: agent }, observer);
    if (isObject(trust?.value)) byDid.set(textAt(agent, 'did') ?? '', trust.value);
  }
  return byDid;
}
