/** Lowest first. */
export const TIERS = ['self-declared', 'org-verified', 'audited'] as const;
export type Tier = (typeof TIERS)[number];

/** The DUADP whitepaper writes both `verified` and `org-verified` for the second tier. */
export function readTier(value: unknown): Tier | undefined {
  return value === 'verified' ? 'org-verified' : TIERS.find((tier) => tier === value);
}

export function meetsTier(tier: Tier, minimum: Tier): boolean {
  return TIERS.indexOf(tier) >= TIERS.indexOf(minimum);
}

export function overclaims({ claimedTier, provenTier }: Record<'claimedTier' | 'provenTier', Tier>): boolean {
  return !meetsTier(provenTier, claimedTier);
}

interface Proven {
  provenTier: Tier;
  provenUntil?: string;
  withoutBadge?: { tier: Tier; until?: string };
}

/** The agent as `audited`, which lasts until its badge or the signature beneath it ends. */
export function withBadge<T extends Proven>(agent: T, badgeUntil: string): T {
  const { provenTier: tier, provenUntil: until } = agent;
  const provenUntil = until !== undefined && Date.parse(until) < Date.parse(badgeUntil) ? until : badgeUntil;
  return { ...agent, provenTier: 'audited', provenUntil, withoutBadge: { tier, ...(until && { until }) } };
}

/** When the publisher's own signature stops counting. In a report of 0.1.0, `provenUntil` is that for any tier. */
export function signedUntil({ provenUntil, withoutBadge }: Proven): string | undefined {
  return withoutBadge ? withoutBadge.until : provenUntil;
}

/** The tier that is left at a later time, when a badge or a signature may have run out. */
export function provenAt<T extends Proven>(now: number, agent: T): T {
  if (agent.provenUntil === undefined || Date.parse(agent.provenUntil) > now) return agent;
  const { provenUntil, withoutBadge, ...rest } = agent;
  const { tier = 'self-declared', until } = withoutBadge ?? {};
  return provenAt(now, { ...rest, provenTier: tier, ...(until && { provenUntil: until }) } as T);
}
