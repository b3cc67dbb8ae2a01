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
