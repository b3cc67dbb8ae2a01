import { describeLimit, type LimitName } from '../limits.js';
import type { Failure, FailureCode } from '../net/transport.js';

/** Why a subject does not pass: it is wrong (`fail`), we could not see (`inconclusive`), or did not look (`skipped`). */
export interface Problem {
  outcome: 'fail' | 'inconclusive' | 'skipped';
  /** A stable code for programs. */
  reason: string;
  message: string;
  found?: string;
  expected?: string;
  /** A JSON Pointer below the subject. */
  pointer?: string;
  position?: Position;
}

export interface Position {
  line: number;
  column: number;
}

type Details = Pick<Problem, 'found' | 'expected' | 'pointer' | 'position'>;

export function fault(reason: string, message: string, details?: Details): Problem {
  return { outcome: 'fail', reason, message, ...details };
}

export function unobserved(reason: string, message: string, details?: Details): Problem {
  return { outcome: 'inconclusive', reason, message, ...details };
}

export function notAttempted(reason: string, message: string): Problem {
  return { outcome: 'skipped', reason, message };
}

export function pastLimit(limit: LimitName, what: string): Problem {
  return unobserved('limit-exceeded', `${what} is past ${describeLimit(limit)}`);
}

/** Only these say something about the publisher. Any other failure could be our own network's. */
const PUBLISHER_FAULTS: ReadonlySet<FailureCode> = new Set([
  'no-address',
  'certificate-expired',
  'certificate-name-mismatch',
  'certificate-chain-incomplete',
  'certificate-untrusted',
  'tls-handshake',
  'bad-http',
  'bad-compression',
] as const);

export function problemOf({ code, message }: Failure): Problem {
  if (code === 'offline') return notAttempted(code, message);
  return PUBLISHER_FAULTS.has(code) ? fault(code, message) : unobserved(code, message);
}

export function about(context: string, problem: Problem): Problem {
  return { ...problem, message: `${context}: ${problem.message}`, pointer: undefined, position: undefined };
}
