import type { Verification, VerificationAnswer, VerifiedSubject } from '../badges/verification.js';
import { plainText } from '../base/plain-text.js';
import type { Difference } from '../model/reproduction.js';
import { adviceLines } from './advice.js';

export const QUESTIONS: Record<keyof Verification['answers'], string> = {
  signature: 'Signature valid',
  issuer: 'Issuer recognised',
  reproduced: 'Verdicts reproduced',
  current: 'Still current',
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
const TITLES = { report: 'Report', badge: 'Badge', 'crawl-summary': 'Crawl summary' };

function describe(subject: VerifiedSubject): string[] {
  const { target, agent, observedAt, suiteVersion, staging, optIns, auditVerdict, caveats = [] } = subject;
  return [
    agent
      ? `${agent.name} (${agent.profile}, ${agent.identity}) at ${target}`
      : `${target}, whose audit gave: ${auditVerdict}`,
    `audited ${observedAt} by suite ${suiteVersion}; opt-in groups: ${optIns.join(', ') || 'none'}`,
    ...(staging ? ['STAGING: the audit did not see the public internet as others do'] : []),
    ...caveats.map((caveat) => `the audit was run with ${caveat}`),
  ];
}

function describeDifference({ check, kind, reported, replayed }: Difference): string {
  return `${kind.padEnd(13)}${check}: reported ${reported ?? 'nothing'}, replayed ${replayed ?? 'nothing'}`;
}

export function verificationText({ document, verdict, subject, answers, differences, notes }: Verification): string {
  const replies = Object.entries(QUESTIONS).flatMap(([key, question]) => {
    const answer = answers[key as keyof typeof QUESTIONS];
    if (!answer) return [];
    const advice = adviceLines(answer).map(({ label, text }) => `${' '.repeat(21)}${label.padEnd(11)}${text}`);
    return [`${question.padEnd(21)}${REPLIES[answer.outcome].padEnd(11)}${answer.message}`, ...advice];
  });
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  const paragraphs = [
    [TITLES[document], ...indented(subject ? describe(subject) : [])],
    replies,
    indented(differences.map(describeDifference)),
    notes.map((note) => `Note: ${note}`),
    [CONCLUSIONS[verdict]],
  ];
  const filled = paragraphs.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.map(plainText).join('\n')).join('\n\n')}\n`;
}
