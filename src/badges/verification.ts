import { quote } from '../base/secrets.js';
import { listAt, member, textAt } from '../base/values.js';
import { fault, type Problem } from '../model/problems.js';
import { type Advice, adviceFor } from '../model/reasons.js';
import type { Report, Run } from '../model/report.js';
import type { Difference, Reproduction } from '../model/reproduction.js';
import type { Verdict } from '../model/verdict.js';
import type { Signature } from '../observe/signature.js';
import { DEFAULT_PROTOCOLS } from '../protocols/index.js';
import type { BadgeTerms } from '../protocols/kit/badges/credential.js';

export const VERIFICATION_FORMAT = 1;

/** The members of `Advice` are set on an `inconclusive`. */
export interface VerificationAnswer extends Partial<Advice> {
  outcome: 'pass' | 'fail' | 'inconclusive' | 'blocked' | 'not-asked' | 'not-applicable';
  /** A stable code, on a `fail` or an `inconclusive`. */
  reason?: string;
  message: string;
}

/** What a document says. It is left out when the signature fails, so that a forger's words are not shown as ours. */
export interface VerifiedSubject extends BadgeTerms {
  target: string;
  observedAt: string;
  suiteVersion: string;
  staging: boolean;
  /** Of a report. A true report of a failed audit verifies. */
  auditVerdict?: Verdict;
  /** Of a report: the options that narrowed or changed the audit. */
  caveats?: string[];
  /** Of a badge. */
  agent?: { profile: string; name: string; identity: string };
}

/** `reports/verification.schema.json` describes each member. */
export interface Verification {
  format: typeof VERIFICATION_FORMAT;
  kind: 'verification';
  document: 'report' | 'badge' | 'crawl-summary';
  verdict: 'pass' | 'fail' | 'inconclusive';
  signer?: string;
  subject?: VerifiedSubject;
  /** When a domain is verified: the entry that shows the badge. */
  shownBy?: { profile: string; name: string };
  /** `files` is asked only of a crawl summary, and `entry` only when a domain is verified. */
  answers: Record<'signature' | 'issuer' | 'reproduced' | 'current', VerificationAnswer> & {
    files?: VerificationAnswer;
    entry?: VerificationAnswer;
  };
  /** Whether every word of the report was compared with its replay. Not set when there was no replay. */
  exact?: boolean;
  differences: Difference[];
  notes: string[];
}

export interface Findings extends Pick<Verification, 'signer' | 'subject' | 'answers'> {
  reproduction?: Reproduction;
  notes?: string[];
}

export function answerOf(problem: Problem | null | undefined, otherwise = ''): VerificationAnswer {
  if (!problem) return { outcome: 'pass', message: otherwise };
  const { outcome, reason, message, trouble } = problem;
  if (outcome === 'fail') return { outcome, reason, message };
  return { outcome: 'inconclusive', reason, message, ...adviceFor(reason, trouble) };
}

const BLOCKED: VerificationAnswer = {
  outcome: 'blocked',
  message: 'not looked at, since the signature is not confirmed',
};

export function unsigned({ problem, signer }: Signature): Findings {
  return { signer, answers: { signature: answerOf(problem), issuer: BLOCKED, reproduced: BLOCKED, current: BLOCKED } };
}

export function issuerAnswer({ signer, problem }: Signature, auditors: string[]): VerificationAnswer {
  if (auditors.length === 0)
    return { outcome: 'not-asked', message: 'anyone can make a key; name those you trust with --auditor' };
  if (!auditors.includes(signer ?? ''))
    return answerOf(fault('unrecognised-issuer', `${signer} is not one that --auditor names`));
  return problem ? BLOCKED : answerOf(undefined, 'it is one that --auditor names');
}

/** Which crawl a signed summary is of. */
export function summaryNotes(summary: unknown): string[] {
  const [id, done, targets] = ['id', 'done', 'targets'].map((name) => quote(member(summary, 'crawl', name)));
  const startedAt = textAt(summary, 'crawl', 'startedAt');
  const isStaging = listAt(summary, 'crawl', 'settings', 'run', 'staging').length > 0;
  const notes: string[] = [];
  if (startedAt)
    notes.push(`it is of crawl ${id}, begun at ${quote(startedAt)}, with ${done} of ${targets} targets done`);
  if (isStaging) notes.push('STAGING: the crawl did not see the public internet as others do');
  return notes;
}

/** The profiles of a run that left out a default one. */
export function chosenProfilesOf({ profiles }: Run): string[] | undefined {
  return DEFAULT_PROTOCOLS.every(({ id }) => profiles.includes(id)) ? undefined : profiles;
}

export function reportSubject({ target, verdict, suite, run, agents }: Report): VerifiedSubject {
  const { observedAt, at, only, skip, customChecks, optIns } = run;
  const given = {
    '--from, as a preview of': run.preview ? [run.preview.from] : [],
    '--at': at === undefined ? [] : [at],
    '--profile': chosenProfilesOf(run) ?? [],
    '--only': only,
    '--skip': skip,
    'certify, which did not read the badges at': agents.flatMap(({ badgeLinks }) => badgeLinks?.pending ?? []),
    '--suite, for the checks': [...customChecks.added, ...customChecks.replaced],
  };
  const caveats = Object.entries(given).flatMap(([flag, values]) => (values.length > 0 ? `${flag} ${values}` : []));
  const staging = run.staging.length + run.trustAnchors.length > 0 || !!run.preview;
  return { target, observedAt, suiteVersion: suite.version, staging, optIns, auditVerdict: verdict, caveats };
}

export function worstAnswer(outcomes: VerificationAnswer['outcome'][]): Verification['verdict'] {
  return (['fail', 'inconclusive'] as const).find((worst) => outcomes.includes(worst)) ?? 'pass';
}

export function conclude(document: Verification['document'], findings: Findings): Verification {
  const { signer, subject, answers, reproduction, notes = [] } = findings;
  const verdict = worstAnswer(Object.values(answers).map(({ outcome }) => outcome));
  const { exact, differences = [] } = reproduction ?? {};
  const head = { format: VERIFICATION_FORMAT, kind: 'verification', document, verdict } as const;
  return { ...head, signer, subject, answers, exact, differences, notes };
}
