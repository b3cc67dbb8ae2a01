import { describeLimit, type LimitName } from '../base/limits.js';
import type { Failure } from './exchange.js';
import { PREVIEW } from './preview.js';
import { adviceFor, hasClass, type InconclusiveReason, type Reason, type Trouble } from './reasons.js';

/** Why a subject does not pass: it is wrong (`fail`), we could not see (`inconclusive`), or did not look (`skipped`). */
export interface Problem {
  outcome: 'fail' | 'inconclusive' | 'skipped';
  /** A stable code for programs. */
  reason: Reason;
  message: string;
  /** From a schema: the message to give instead, once its placeholders are filled in. */
  wording?: string;
  found?: string;
  expected?: string;
  /** A JSON Pointer below the subject. */
  pointer?: string;
  position?: Position;
  /** Whose trouble an inconclusive problem is, where its reason does not tell. */
  trouble?: Trouble;
  /** Ids of the exchanges that showed it. They stay with it when it is reported of another subject, or as a gap. */
  evidence?: string[];
}

export interface Position {
  line: number;
  column: number;
  /** The id of the exchange in whose reply it lies. */
  exchange?: string;
}

type Details = Pick<Problem, 'found' | 'expected' | 'pointer' | 'position' | 'evidence'>;

export function fault(reason: Reason, message: string, details?: Details): Problem {
  return { outcome: 'fail', reason, message, ...details };
}

export function inconclusive(reason: InconclusiveReason, message: string, details?: Details): Problem {
  return { outcome: 'inconclusive', reason, message, ...details };
}

/** What went wrong with a request that a check only rests on, at a server of `owner`. It leaves that check undecided. */
export function leftOpenBy(problem: Problem, owner: 'publisher' | 'third-party', message = problem.message): Problem {
  const { outcome, reason, evidence } = problem;
  if (reason === PREVIEW) return notAttempted(reason, problem.message);
  const trouble = outcome === 'fail' ? 'publisher' : adviceFor(reason, problem.trouble).trouble;
  return { outcome: 'inconclusive', reason, message, trouble: trouble === 'publisher' ? owner : trouble, evidence };
}

/** A problem at a server that the publisher only points to, such as a peer's. */
export function atThirdParty(problem: Problem): Problem {
  return problem.outcome === 'inconclusive' ? leftOpenBy(problem, 'third-party') : problem;
}

export function notAttempted(reason: Reason, message: string): Problem {
  return { outcome: 'skipped', reason, message };
}

export function pastLimit(limit: LimitName, what: string): Problem {
  return inconclusive('limit-exceeded', `${what} is past ${describeLimit(limit)}`);
}

export function problemOf({ code, message, evidence }: Failure & Pick<Problem, 'evidence'>): Problem {
  if (code === 'offline' || code === PREVIEW) return notAttempted(code, message);
  return hasClass(code, 'publisher-fault')
    ? fault(code, message, { evidence })
    : inconclusive(code, message, { evidence });
}

export function about(context: string, problem: Problem): Problem {
  return { ...problem, message: `${context}: ${problem.message}`, pointer: undefined, position: undefined };
}
