import { LIMITS } from '../../../base/limits.js';
import { quote } from '../../../base/secrets.js';
import { CLOCK_SKEW } from '../../../base/time.js';
import type { Ruling } from '../../../engine/facts.js';
import type { Source } from '../../../model/exchange.js';
import { PREVIEW } from '../../../model/preview.js';
import { fault, inconclusive, notAttempted, type Problem } from '../../../model/problems.js';
import { ALGORITHM, BOUND, type Challenge, type Signature, TAG, UNBOUND } from './challenge.js';

/** An endpoint's reply to a challenge. */
export interface ProofFact extends Challenge {
  observedAt: number;
  source?: Source;
  status?: number;
  headers?: Record<string, string>;
  /** Why the reply holds no proof to read. */
  lacking?: Problem;
  malformed?: Problem;
  signature?: Signature;
  /** Set with a signature: whether it covers the domain, its `alg`, and its seconds from `created` to `expires`. */
  isBound?: boolean;
  alg?: unknown;
  lifetime?: number;
}

const LONGEST_LIFETIME = 300;

function differs({ parameters }: Signature, name: string, wanted: string, what = quote(wanted)): Problem[] {
  const value = parameters[name];
  if ((name === 'alg' && typeof value === 'string' ? value.toLowerCase() : value) === wanted) return [];
  const details = { found: typeof value === 'string' ? quote(value) : undefined, expected: quote(wanted) };
  return [fault(value === undefined ? 'missing' : 'mismatch', `"${name}" is not ${what}`, details)];
}

function form({ malformed, signature, keyid }: ProofFact): Ruling {
  if (!signature) return malformed;
  const covered = signature.components.join(' ');
  const isAllowed = [BOUND, UNBOUND].some((components) => components.join(' ') === covered);
  const details = { found: covered, expected: BOUND.join(' ') };
  return [
    ...(isAllowed ? [] : [fault('malformed-proof', 'the signature covers other components than AID lists', details)]),
    ...differs(signature, 'tag', TAG),
    ...differs(signature, 'alg', ALGORITHM),
    ...differs(signature, 'keyid', keyid, "the thumbprint of the record's key"),
  ];
}

function authentic({ signature, source, url, domain }: ProofFact): Ruling {
  if (!signature) return undefined;
  if (signature.isAuthentic) return null;
  if (source) return notAttempted(PREVIEW, 'the signature does not verify, but a dev server may sign its own URL');
  return fault('bad-signature', `the signature does not verify under the record's key, for ${url} and ${domain}`);
}

function fresh({ signature, lifetime, observedAt, headers }: ProofFact): Ruling {
  if (!signature) return undefined;
  if (lifetime === undefined) return fault('missing', '"created" or "expires" is missing, or is not an integer');
  if (lifetime <= 0 || lifetime > LONGEST_LIFETIME) {
    return fault('out-of-range', `the proof lasts ${lifetime} s`, { expected: `1 to ${LONGEST_LIFETIME} s` });
  }
  const created = Number(signature.parameters.created) * 1000;
  const holdsAt = (time: number, delay = 0): boolean =>
    created <= time + delay + CLOCK_SKEW && created + lifetime * 1000 >= time - CLOCK_SKEW;
  if (holdsAt(observedAt)) return null;
  const dated = (time: number): string =>
    `the proof is dated ${Math.round(Math.abs(created - time) / 1000)} s ${created < time ? 'before' : 'after'}`;
  const ownTime = Date.parse(headers?.date ?? '');
  if (!Number.isNaN(ownTime) && !holdsAt(ownTime)) {
    return fault('out-of-range', `${dated(ownTime)} the reply's own Date`);
  }
  // The clock is read once, and the request may have gone out at any time in the audit.
  if (holdsAt(observedAt, LIMITS.auditSeconds * 1000)) return null;
  return inconclusive('clocks-differ', `${dated(observedAt)} this machine's time`);
}

function noStore({ signature, headers }: ProofFact): Ruling {
  if (!signature) return undefined;
  const control = headers?.['cache-control'];
  if (control?.split(',').some((directive) => directive.trim().toLowerCase() === 'no-store')) return null;
  return fault('missing', 'the reply lacks "Cache-Control: no-store"', { found: control && quote(control) });
}

/** Together they say whether a client accepts the proof. */
export const PROOF_RULES: Record<string, (proof: ProofFact) => Ruling> = {
  given: ({ lacking }) => lacking ?? null,
  form,
  nonce: ({ signature, nonce }) => signature && differs(signature, 'nonce', nonce, 'the one that was sent'),
  authentic,
  fresh,
  'no-store': noStore,
};

/** The first thing that keeps a client from accepting a proof. */
export function flawInProof(proof: ProofFact): Problem | undefined {
  return Object.values(PROOF_RULES).flatMap((rule) => rule(proof) ?? [])[0];
}
