import type { FailureCode } from './exchange.js';
import type { InconclusiveReason, Reason } from './reasons.js';

export interface DnssecStatus {
  status: 'secure' | 'insecure' | 'bogus' | 'undecided';
  /** The zone at which the chain of trust ends or breaks. */
  zone?: string;
  reason?: Reason;
  message?: string;
}

/** A step either goes on, or ends the chain with a status. */
export type Step<T> = T | DnssecStatus;

export const ends = <T extends object>(step: Step<T>): step is DnssecStatus => 'status' in step;

export const SECURE: DnssecStatus = { status: 'secure' };

/** The reason given when the resolver supplies no DNSSEC at all, which says nothing about the domain. */
export const NO_DNSSEC_FROM_RESOLVER = 'resolver-lacks-dnssec';

export function insecure(zone: string, reason: Reason, message: string): DnssecStatus {
  return { status: 'insecure', zone: `${zone}.`, reason, message };
}

export function bogus(zone: string, reason: Reason, message: string): DnssecStatus {
  return { status: 'bogus', zone: `${zone}.`, reason, message };
}

export function undecided(reason: InconclusiveReason | FailureCode, message: string): DnssecStatus {
  return { status: 'undecided', reason, message };
}

const WORST_FIRST = ['bogus', 'undecided', 'insecure'];

export function worstOf(statuses: DnssecStatus[]): DnssecStatus {
  return WORST_FIRST.flatMap((worst) => statuses.filter(({ status }) => status === worst))[0] ?? SECURE;
}
