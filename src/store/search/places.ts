import type { State } from '../../model/report.js';
import { TIERS, type Tier } from '../../model/tiers.js';

/** By `entries.standing`, best first. The last is that of an entry which has left the index. */
export const STANDINGS: State[] = ['verified', 'unverified', 'pending', 'failed', 'failed'];
export const FAILED = 3;
export const DROPPED = 4;

const BEST_FIRST = TIERS.toReversed();

/** Places run through three standings within each of three tiers. Those of failed publishers start here. */
export const FIRST_FAILED_PLACE = 9;

export function placeOf(tier: Tier, standing: number): number {
  return 3 * BEST_FIRST.indexOf(tier) + (standing >= FAILED ? FIRST_FAILED_PLACE : standing);
}

export function tierIn(place: number): Tier {
  return BEST_FIRST[Math.floor((place % FIRST_FAILED_PLACE) / 3)] as Tier;
}

/** SQL for the place of the entry `e` at `@now`, when its proofs may have run out. */
export const PLACE_NOW = `CASE WHEN e.lapses_at IS NULL OR e.lapses_at > @now THEN e.place
  WHEN e.unsigned_at <= @now THEN e.lapsed_place + 3 ELSE e.lapsed_place END`;
