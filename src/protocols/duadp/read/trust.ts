import { formatTime, parseTime } from '../../../base/time.js';
import { distinct, member, plural, remember, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import type { Expiry } from '../../../model/report.js';
import { meetsTier, type Tier, withBadge } from '../../../model/tiers.js';
import { withoutAmbiguousProofs } from '../../kit/ambiguity.js';
import { type BadgeStanding, examineBadges, type Showing } from '../../kit/badges/examine.js';
import { badgeItems } from '../../kit/badges/links.js';
import { derivedFrom, subjectAt } from '../../kit/documents.js';
import type { Collecting, Entry } from '../../kit/protocol.js';
import { TrustFetcher, trustDocumentsOf } from '../../kit/trust-documents.js';
import type { DuadpFacts } from '../collections.js';
import { type Attesting, examineAttestation } from './attestations.js';
import { type Claim, claimOf } from './claims.js';
import type { Registry } from './registry.js';
import { AttestationChecker } from './signatures.js';

export interface IdentityFact {
  identity: unknown;
  did: unknown;
}

export interface RankedEntry extends Entry {
  /** The highest tier, up to the one claimed, that the evidence does not rule out. */
  possibleTier: Tier;
  /** Its `trust_badge` document could not be observed, so it may claim more. */
  claimUnseen?: true;
}

interface Trust {
  /** The registry's entries, with their claimed and proven tiers. */
  entries: RankedEntry[];
  facts: DuadpFacts;
  expiries: Expiry[];
  notes: string[];
}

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
  };
  return {
    subject,
    claimedIn: trustBadge?.trust,
    agent: proof && standing?.auditedUntil ? withBadge(attested, standing.auditedUntil) : attested,
    possibleTier: !isPossible ? 'self-declared' : standing?.isRefuted ? 'org-verified' : tier,
    ...(trust?.unseen && { claimUnseen: true }),
  };
}

function identityOf({ subject, trust }: Examined): Subject<IdentityFact>[] {
  if (!trust || trust.unseen) return [];
  const identity = subjectAt(trust, 'identity');
  return [derivedFrom(identity, { identity: identity.value, did: member(subject.value, 'did') })];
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

export async function examineTrust(context: Collecting, registry: Registry): Promise<Trust> {
  const { domain, anchored } = registry;
  const fetcher = new TrustFetcher(context.observer);
  const checker = new AttestationChecker(context, registry, fetcher);
  const claiming = await Promise.all(
    registry.entries.map(async (entry) => ({ ...entry, ...(await claimOf(entry.subject, fetcher)) })),
  );
  const all: Examined[] = [];
  for (const one of claiming)
    all.push({ ...one, ...(await examineAttestation(one.subject, one.trust, checker, context.now)) });

  const gap = registry.facts.agents?.gap;
  const issuers = all.map(({ attestation }) => textAt(attestation?.value, 'issuer'));
  const ownDids = distinct([...(await checker.knownKeys()), ...issuers]);
  const badges = await examineBadges(context, { profile: 'duadp', domain, gap, ownDids }, all.map(showingOf), fetcher);
  const attested = all.filter(({ tier }) => meetsTier(tier, 'org-verified'));
  const fetches = [...all.map(({ trustBadge }) => trustBadge), ...(await checker.sources())];
  const documents = trustDocumentsOf(fetches.flatMap((source) => source?.fetched ?? [])).subjects;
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
      identities: { subjects: all.flatMap(identityOf), gap },
      attested: { subjects: attested.flatMap(({ trust }) => trust ?? []), gap },
      attestations: { subjects: attested.flatMap(({ attestation }) => attestation ?? []), gap },
      signatures: { subjects: attested.flatMap(({ signature }) => signature ?? []), gap },
      trustDocuments: { subjects: documents.map((one) => ({ ...one, entries: showing.get(one.label) })) },
      ...badges.facts,
    },
  };
}
