import type { Advice, Trouble } from '../model/reasons.js';
import type { Line } from './lines.js';

const TROUBLE_WORDS: Record<Trouble, string> = {
  ours: 'probably ours: this machine, its network, the setup of the run or a limit of this tool',
  publisher: "probably the publisher's",
  'third-party': "probably a filter's or another third party's",
  unknown: "hard to place: it may be the publisher's or ours",
};

/** Whose trouble something undecided is, and what to do next. Empty for anything else. */
export function adviceLines({ trouble, nextStep }: Partial<Advice>): Line[] {
  if (!trouble || !nextStep) return [];
  // A stored report may come from a release that knows more parties.
  const words = Object.hasOwn(TROUBLE_WORDS, trouble) ? TROUBLE_WORDS[trouble] : trouble;
  return [
    { label: 'trouble', text: words },
    { label: 'next', text: nextStep },
  ];
}

/** The same as sentences, for a format that gives it one line. */
export function adviceText(advice: Partial<Advice>): string {
  const [trouble, next] = adviceLines(advice);
  return trouble && next ? `The trouble is ${trouble.text}. ${next.text}` : '';
}
