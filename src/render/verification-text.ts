import type { Verification, VerificationAnswer, VerifiedSubject } from '../badges/verification.js';
import type { DomainVerification } from '../badges/verify-domain.js';
import { plainText } from '../base/plain-text.js';
import type { Difference } from '../model/reproduction.js';
import { adviceLines } from './advice.js';

export const QUESTIONS: Record<keyof Verification['answers'], string> = {
  signature: 'Signature valid',
  issuer: 'Issuer recognised',
  reproduced: 'Verdicts reproduced',
  current: 'Still current',
  entry: 'Entry unchanged',
  files: 'Files match',
};

const REPLIES: Record<VerificationAnswer['outcome'], string> = {
  pass: 'yes',
  fail: 'NO',
  inconclusive: 'undecided',
  blocked: '-',
  'not-asked': 'not asked',
  'not-applicable': 'n/a',
};

const CONCLUSIONS = { pass: 'Verified.', fail: 'NOT verified.', inconclusive: 'Undecided: it proves nothing yet.' };
const REPLAYED = 'Replayed: its verdicts follow from its evidence. Nobody vouches for that evidence.';
const TITLES = { report: 'Report', badge: 'Badge', 'crawl-summary': 'Crawl summary' };

function describe(subject: VerifiedSubject): string[] {
  const { target, agent, observedAt, suiteVersion, staging, optIns, auditVerdict, caveats = [] } = subject;
  const lists = {
    'required, and passed': subject.required?.passed,
    'required, with nothing to examine': subject.required?.notApplicable,
    'house rules': subject.houseRules,
  };
  return [
    agent
      ? `${agent.name} (${agent.profile}, ${agent.identity}) at ${target}`
      : `${target}, whose audit gave: ${auditVerdict}`,
    `audited ${observedAt} by suite ${suiteVersion}; opt-in groups: ${optIns.join(', ') || 'none'}`,
    ...Object.entries(lists).flatMap(([label, checks]) => (checks?.length ? `${label}: ${checks.join(', ')}` : [])),
    ...(staging ? ['STAGING: the audit did not see the public internet as others do'] : []),
    ...caveats.map((caveat) => `the audit was run with ${caveat}`),
  ];
}

function describeDifference({ check, kind, reported, replayed }: Difference): string {
  return `${kind.padEnd(13)}${check}: reported ${reported ?? 'nothing'}, replayed ${replayed ?? 'nothing'}`;
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

function answerLines(question: string, answer: VerificationAnswer): string[] {
  const advice = adviceLines(answer).map(({ label, text }) => `${' '.repeat(21)}${label.padEnd(11)}${text}`);
  return [`${question.padEnd(21)}${REPLIES[answer.outcome].padEnd(11)}${answer.message}`, ...advice];
}

function paragraphsOn({ document, subject, shownBy, answers, differences, notes }: Verification): string[][] {
  const title = shownBy ? `Badge shown by ${shownBy.name} (${shownBy.profile})` : TITLES[document];
  return [
    [title, ...indented(subject ? describe(subject) : [])],
    Object.entries(QUESTIONS).flatMap(([key, question]) => {
      const answer = answers[key as keyof typeof QUESTIONS];
      return answer ? answerLines(question, answer) : [];
    }),
    indented(differences.map(describeDifference)),
    notes.map((note) => `Note: ${note}`),
  ];
}

function paragraphsOnDomain({ badges, unread, message }: DomainVerification): string[][] {
  const places = unread.map((one) => [one.place, ...answerLines('Could be read', one)]);
  return [...badges.flatMap(paragraphsOn), ...places, [`${message}.`]];
}

export function verificationText(verification: Verification | DomainVerification): string {
  const body = 'badges' in verification ? paragraphsOnDomain(verification) : paragraphsOn(verification);
  const isUnsigned = 'answers' in verification && verification.answers.signature.outcome === 'not-asked';
  const conclusion = isUnsigned && verification.verdict === 'pass' ? REPLAYED : CONCLUSIONS[verification.verdict];
  const filled = [...body, [conclusion]].filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.map(plainText).join('\n')).join('\n\n')}\n`;
}
