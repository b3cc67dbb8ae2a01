import type { Ruling } from '../../../engine/facts.js';
import { NO_DNSSEC_FROM_RESOLVER } from '../../../model/dnssec.js';
import { fault, inconclusive, notAttempted } from '../../../model/problems.js';
import type { InconclusiveReason } from '../../../model/reasons.js';
import type { AnswerFact } from '../dns.js';

export function notBogus({ chain }: AnswerFact): Ruling {
  if (!chain) return undefined;
  const { status, reason = 'dnssec-undecided', message = status } = chain;
  if (status === 'secure' || status === 'insecure') return null;
  if (status === 'bogus') return fault(reason, `DNSSEC is broken: ${message}`);
  // A resolver with no DNSSEC says nothing about this domain, and would leave every audit undecided.
  return (reason === NO_DNSSEC_FROM_RESOLVER ? notAttempted : inconclusive)(reason as InconclusiveReason, message);
}

/** A bogus answer is left to `notBogus`. */
export function secure(answer: AnswerFact): Ruling {
  if (!answer.chain || answer.chain.status === 'bogus') return undefined;
  const { status, reason = 'dnssec-undecided', message = status } = answer.chain;
  return status === 'insecure' ? fault(reason, message) : notBogus(answer);
}
