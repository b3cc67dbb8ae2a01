import { member } from '../../../base/values.js';
import type { Facts, Staged, Subject, Vocabulary } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Expiry } from '../../../model/report.js';
import { withBadge } from '../../../model/tiers.js';
import type { Fetcher } from '../../../observe/did.js';
import { derivedFrom, subjectAt } from '../documents.js';
import type { Collecting, Entry } from '../protocol.js';
import { TrustFetcher } from '../trust-documents.js';
import { BADGE_TYPE, looksLikeBadge } from './credential.js';
import type { BadgeJudge, JudgedBadge } from './judge.js';
import { type BadgeLink, badgeItems, followBadges, followTrustBadge, type TrustBadge } from './links.js';

export const BADGE_COLLECTIONS: Vocabulary['collections'] = {
  badgeLinks: { about: 'Each `trust_badge`, and each item of `trust.badges`.', fields: ['via'], stages: ['readable'] },
  auditClaims: { about: 'Each entry that claims `audited`.', fields: ['name'], stages: ['badged'] },
  badges: {
    about:
      'Each badge that an entry leads to. It `decides` a claim of `audited`, unless it has merely lapsed beside another.',
    fields: ['issuer', 'validUntil', 'decides'],
    stages: ['authentic', 'subject', 'current', 'supported', 'valid', 'recognised'],
  },
  lastingBadges: { about: "Of each entry's badges that hold, the one that lasts longest.", fields: ['validUntil'] },
};

/** An entry, with the places where it may show a badge. */
export interface Showing extends Entry {
  trustBadge?: TrustBadge;
  /** The items of `trust.badges`. */
  items: Subject[];
  /** Where it claims `audited`, if it does. */
  claim?: Subject;
}

export interface Publisher {
  profile: string;
  domain: string;
  /** Why some of its entries may be missing. */
  gap?: Problem;
  /** DIDs and keys (as did:key) that are known to be its own. */
  ownDids?: (string | undefined)[];
}

export interface Standing {
  /** The end of its badge, if it has one that counts. */
  auditedUntil?: string;
  /** Its claim of `audited` is shown to be false. */
  isRefuted: boolean;
}

export interface Badges {
  /** One for each showing. */
  standings: Standing[];
  facts: Facts;
  expiries: Expiry[];
}

const NO_BADGE = fault('no-badge', 'it claims "audited", but shows no badge');

/** A link that we could not follow may lead to a valid badge, or to a forged one. */
function lackOfBadge({ items, trustBadge }: Showing, unseen: Problem | undefined, hasValid: boolean): Problem | null {
  if (hasValid) return null;
  return unseen ?? (items.length > 0 || trustBadge?.servesCredential ? null : NO_BADGE);
}

/** A badge that counts comes before any other, whose longer life would not keep the tier. */
function lastingOf(judged: JudgedBadge[]): JudgedBadge | undefined {
  const endOf = ({ badge }: JudgedBadge): number => Date.parse(badge?.validUntil ?? '');
  const holding = judged.filter(({ badge, problem }) => badge && problem?.outcome !== 'fail');
  return holding.sort((a, b) => +b.counts - +a.counts || endOf(b) - endOf(a))[0];
}

function factsOf(showing: Showing, links: BadgeLink[], judged: JudgedBadge[]) {
  const { claim, agent } = showing;
  const unseen = links.map(({ problem }) => problem).find((problem) => problem && problem.outcome !== 'fail');
  const hasValid = judged.some(({ problem }) => !problem);
  const mayHaveValid = !!unseen || judged.some(({ problem }) => problem?.outcome !== 'fail');
  const decides = ({ problem, isDishonest }: JudgedBadge): boolean =>
    !!claim && (!problem || isDishonest || !(problem.outcome === 'fail' ? mayHaveValid : hasValid));
  const badged = lackOfBadge(showing, unseen, hasValid);
  const isRefuted =
    !!claim && (badged === NO_BADGE || judged.some((one) => decides(one) && one.problem?.outcome === 'fail'));
  const lasting = lastingOf(judged);
  const isAudited = !!lasting?.counts && !judged.some(({ isDishonest }) => isDishonest);
  return {
    standing: { isRefuted, auditedUntil: isAudited ? lasting.badge?.validUntil : undefined },
    lasting: lasting ? [lasting.credential] : [],
    claims: claim ? [derivedFrom<Staged & { name: string }>(claim, { name: agent.name, stages: { badged } })] : [],
    badges: judged.map((one) => {
      const { credential, badge, stages } = one;
      return derivedFrom(credential, {
        issuer: badge?.issuer,
        validUntil: badge?.validUntil,
        decides: decides(one),
        stages,
      });
    }),
    // The end of a badge that another has taken over from is no news.
    expiries: (isAudited ? [lasting] : judged).flatMap(({ badge, isDishonest }): Expiry[] =>
      badge && !isDishonest ? [{ kind: 'badge', subject: agent.name, at: badge.validUntil }] : [],
    ),
    links: links.map(({ subject }) => subject),
  };
}

/** Follows and judges every badge. One entry is done at a time: a report is large, and the budget is spent in order. */
export async function examineBadges(
  context: Collecting,
  { profile, domain, gap, ownDids = [] }: Publisher,
  showings: Showing[],
  fetcher: Fetcher,
): Promise<Badges> {
  let judge: BadgeJudge | undefined;
  const all: ReturnType<typeof factsOf>[] = [];
  for (const showing of showings) {
    const { agent, trustBadge, items } = showing;
    const first = trustBadge ? [trustBadge] : [];
    const links = [...first, ...(await followBadges(items, first, fetcher))];
    const byValue = new Map(links.flatMap(({ credential }) => (credential ? [[credential.value, credential]] : [])));
    const judged: JudgedBadge[] = [];
    for (const credential of byValue.values()) {
      // Most audits meet no badge, and need none of this.
      judge ??= new (await import('./judge.js')).BadgeJudge(context, fetcher);
      judged.push(await judge.judge(credential, { profile, domain, agent, ownDids }));
    }
    all.push(factsOf(showing, links, judged));
  }
  return {
    standings: all.map(({ standing }) => standing),
    expiries: all.flatMap(({ expiries }) => expiries),
    facts: {
      badgeLinks: { subjects: all.flatMap(({ links }) => links), gap },
      auditClaims: { subjects: all.flatMap(({ claims }) => claims), gap },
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
export async function examineBadgesByConvention<E extends Entry>(
  context: Collecting,
  publisher: Publisher,
  entries: E[],
): Promise<{ entries: E[]; facts: Facts; expiries: Expiry[] }> {
  const fetcher = new TrustFetcher(context.observer);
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
    return { ...entry, claimedIn, agent: { ...(until ? withBadge(agent, until) : agent), claimedTier } };
  });
  return { entries: ranked, facts, expiries };
}
