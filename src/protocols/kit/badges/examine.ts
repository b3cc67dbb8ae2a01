import { member } from '../../../base/values.js';
import { collection, type FactsOf, type Subject } from '../../../engine/facts.js';
import type { Problem } from '../../../model/problems.js';
import type { Agent, Expiry } from '../../../model/report.js';
import { withBadge } from '../../../model/tiers.js';
import type { Fetcher } from '../../../observe/did.js';
import { derivedFrom, subjectAt } from '../documents.js';
import type { Collecting, Entry, Shortfall } from '../protocol.js';
import { counts, invalidity, isDishonest, isFault, ownBadge, recognisedIssuer, showsBadge } from '../rules/badges.js';
import { TrustFetcher } from '../trust-documents.js';
import { BADGE_TYPE, looksLikeBadge } from './credential.js';
import { type BadgeLink, badgeItems, followBadges, followTrustBadge, type LinkFact, type TrustBadge } from './links.js';
import type { BadgeFact, VerifyBadge } from './verification.js';

export interface AuditClaim {
  name: string;
  /** How many badges it shows, whatever they are worth. */
  shown: number;
  hasValid: boolean;
  /** A link that we could not follow may lead to a valid badge, or to a forged one. */
  unfollowed?: Problem;
}

export interface ShownBadge extends BadgeFact {
  issuer?: string;
  validUntil?: string;
  decides: boolean;
}

export const BADGE_COLLECTIONS = {
  badgeLinks: collection<LinkFact>({
    about: 'Each `trust_badge`, and each item of `trust.badges`.',
    fields: ['via'],
    stages: ['readable'],
  }),
  auditClaims: collection<AuditClaim>({
    about: 'Each entry that claims `audited`, and how many badges it shows.',
    fields: ['name', 'shown'],
    rules: { 'shows-badge': showsBadge },
  }),
  badges: collection<ShownBadge>({
    about:
      'Each badge that an entry leads to. It `decides` a claim of `audited`, unless it has merely lapsed beside another.',
    fields: ['issuer', 'validUntil', 'decides'],
    stages: ['authentic', 'current', 'supported'],
    rules: { 'own-badge': ownBadge, valid: invalidity, recognised: recognisedIssuer },
  }),
  lastingBadges: collection<ShownBadge>({
    about: "Of each entry's badges that hold, the one that lasts longest.",
    fields: ['validUntil'],
  }),
};

/** An entry, with the places where it may show a badge. */
export interface Showing extends Entry {
  trustBadge?: TrustBadge;
  /** The items of `trust.badges`. */
  items: Subject[];
  /** Where it claims `audited`, if it does. */
  claim?: Subject;
}

interface Publisher {
  profile: string;
  domain: string;
  /** Why some of its entries may be missing. */
  gap?: Problem;
  /** DIDs and keys (as did:key) that are known to be its own. */
  ownDids?: (string | undefined)[];
}

export interface BadgeStanding {
  /** The end of its badge, if it has one that counts. */
  auditedUntil?: string;
  /** Why it has none. */
  shortfall?: Shortfall;
  /** Its claim of `audited` is shown to be false. */
  isRefuted: boolean;
  badgeLinks?: Agent['badgeLinks'];
}

export interface Badges {
  /** One for each showing. */
  standings: BadgeStanding[];
  facts: FactsOf<typeof BADGE_COLLECTIONS>;
  expiries: Expiry[];
}

/** A badge that counts comes before any other, whose longer life would not keep the tier. */
function lastingOf(badges: Subject<ShownBadge>[]): Subject<ShownBadge> | undefined {
  const endOf = ({ validUntil }: ShownBadge): number => Date.parse(validUntil ?? '');
  const holding = badges.filter(({ value }) => value.badge && !isFault(invalidity(value)));
  return holding.sort(({ value: a }, { value: b }) => +counts(b) - +counts(a) || endOf(b) - endOf(a))[0];
}

function shortfallOf(badge: Subject<BadgeFact> | undefined, links: BadgeLink[]): Shortfall {
  const problem = badge
    ? (invalidity(badge.value) ?? recognisedIssuer(badge.value))
    : links.find((link) => link.problem)?.problem;
  if (!problem) return { message: 'it shows no badge', reportedIn: ['auditClaims'] };
  const message = `${badge ? 'its badge does not count' : 'its badge could not be read'}: ${problem.message}`;
  return { message, reportedIn: badge ? ['badges'] : ['auditClaims', 'badgeLinks'] };
}

function factsOf({ claim, agent, items, trustBadge }: Showing, links: BadgeLink[], verified: Subject<BadgeFact>[]) {
  const unfollowed = links.find(({ problem }) => problem && !isFault(problem))?.problem;
  const problems = verified.map(({ value }) => invalidity(value));
  const hasValid = problems.includes(null);
  const mayHaveValid = !!unfollowed || !problems.every(isFault);
  const badges = verified.map((subject, index): Subject<ShownBadge> => {
    const [fact, problem] = [subject.value, problems[index]];
    const decides = !!claim && (!problem || isDishonest(fact) || !(isFault(problem) ? mayHaveValid : hasValid));
    return { ...subject, value: { ...fact, issuer: fact.badge?.issuer, validUntil: fact.badge?.validUntil, decides } };
  });
  const shown = items.length + (trustBadge?.servesCredential ? 1 : 0);
  const claimed = { name: agent.name, shown, hasValid, unfollowed };
  const isRefuted =
    !!claim &&
    (isFault(showsBadge(claimed)) || badges.some(({ value }) => value.decides && isFault(invalidity(value))));
  const lasting = lastingOf(badges);
  const dishonest = badges.find(({ value }) => isDishonest(value));
  const isAudited = !!lasting && counts(lasting.value) && !dishonest;
  const standing: BadgeStanding = isAudited
    ? { isRefuted, auditedUntil: lasting.value.validUntil }
    : { isRefuted, shortfall: shortfallOf(dishonest ?? lasting ?? badges[0], links) };
  return {
    standing,
    lasting: lasting ?? [],
    claim: claim ? derivedFrom(claim, claimed) : [],
    badges,
    // The end of a badge that another has taken over from is no news.
    expiries: (isAudited ? [lasting] : badges).flatMap(({ value }): Expiry[] =>
      value.badge && !isDishonest(value) ? [{ kind: 'badge', subject: agent.name, at: value.badge.validUntil }] : [],
    ),
    links: links.map(({ subject }) => subject),
  };
}

function linksOf({ trustBadge }: Showing, links: BadgeLink[]): Agent['badgeLinks'] {
  const trustDocument = trustBadge?.trust && trustBadge.fetched?.url;
  return { pending: links.flatMap(({ pending }) => pending ?? []), ...(trustDocument && { trustDocument }) };
}

/** Follows and verifies every badge. One entry is done at a time: a report is large, and the budget is spent in order. */
export async function examineBadges(
  context: Collecting,
  { profile, domain, gap, ownDids = [] }: Publisher,
  showings: Showing[],
  fetcher: Fetcher,
): Promise<Badges> {
  let verify: VerifyBadge | undefined;
  const all: ReturnType<typeof factsOf>[] = [];
  for (const showing of showings) {
    const { agent, trustBadge, items } = showing;
    const first = trustBadge ? [trustBadge] : [];
    const links = [...first, ...(await followBadges(items, first, fetcher))];
    const byValue = new Map(links.flatMap(({ credential }) => (credential ? [[credential.value, credential]] : [])));
    const verified: Subject<BadgeFact>[] = [];
    for (const credential of byValue.values()) {
      // Most audits meet no badge, and need none of this.
      verify ??= (await import('./verification.js')).badgeVerifier(context, fetcher);
      verified.push(derivedFrom(credential, await verify(credential, { profile, domain, agent, ownDids })));
    }
    const facts = factsOf(showing, links, verified);
    if (context.run.pendingBadges) facts.standing.badgeLinks = linksOf(showing, links);
    all.push(facts);
  }
  return {
    standings: all.map(({ standing }) => standing),
    expiries: all.flatMap(({ expiries }) => expiries),
    facts: {
      badgeLinks: { subjects: all.flatMap(({ links }) => links), gap },
      auditClaims: { subjects: all.flatMap(({ claim }) => claim), gap },
      badges: { subjects: all.flatMap(({ badges }) => badges), gap },
      lastingBadges: { subjects: all.flatMap(({ lasting }) => lasting), gap },
    },
  };
}

/** Where `trust` is only our convention, a publisher may mean something else by `badges`. */
function isOurs({ value }: Subject): boolean {
  return member(value, 'type') === BADGE_TYPE || looksLikeBadge(value) || looksLikeBadge(member(value, 'credential'));
}

/**
 * For a protocol that has no badges of its own. An entry with no `badgeObstacle` and a badge that counts is proven
 * `audited`. The facts fill `BADGE_COLLECTIONS`.
 */
export async function examineBadgesByConvention(
  context: Collecting,
  publisher: Publisher,
  entries: Entry[],
): Promise<Omit<Badges, 'standings'> & { entries: Entry[] }> {
  const fetcher = new TrustFetcher(context);
  const showings = await Promise.all(
    entries.map(async ({ subject, agent }): Promise<Showing> => {
      const trustBadge = await followTrustBadge(subject, fetcher);
      const trusts = [subjectAt(subject, 'trust'), trustBadge?.trust];
      const claim = trusts.find((trust) => member(trust?.value, 'level') === 'audited');
      return { subject, agent, trustBadge, claim, items: trusts.flatMap(badgeItems).filter(isOurs) };
    }),
  );
  const { standings, facts, expiries } = await examineBadges(context, publisher, showings, fetcher);
  const ranked = entries.map((entry, index) => {
    const { agent } = entry;
    const claimedTier = showings[index]?.claim ? 'audited' : agent.claimedTier;
    const until = agent.badgeObstacle ? undefined : standings[index]?.auditedUntil;
    const claimedIn = showings[index]?.trustBadge?.trust;
    const badgeLinks = standings[index]?.badgeLinks;
    const row = { ...(until ? withBadge(agent, until) : agent), claimedTier, ...(badgeLinks && { badgeLinks }) };
    const shortfall = agent.badgeObstacle ? entry.shortfall : standings[index]?.shortfall;
    return { ...entry, claimedIn, shortfall, agent: row };
  });
  return { entries: ranked, facts, expiries };
}
