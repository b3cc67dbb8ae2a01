import type { Gated } from '../ci/gate.js';
import type { KnownFailure } from '../ci/known.js';
import { grouped, plural } from '../values.js';
import { cut } from './shown.js';

const MOST_STALE = 8;

export function staleText({ check, subject }: KnownFailure): string {
  return `${check} no longer fails${subject === undefined ? '' : ` at ${subject}`}`;
}

export function doubtText(check: string): string {
  return `${check} is in the baseline, but a request that it may also cover got no answer`;
}

/** Why the exit code may differ from the verdict. `quote` is given what comes from the baseline. */
export function gateNotes(gated: Gated, quote = (text: string) => text): string[] {
  const { report, status, failOn, known, doubtful, stale } = gated;
  const { kept, more } = cut(stale, MOST_STALE);
  const outcome = { pass: 'a pass', fail: 'a failure', inconclusive: 'inconclusive', absent: 'absent' }[status];
  const causes = [failOn === 'should' && '--fail-on should', known.size + stale.length > 0 && '--baseline'];
  return [
    known.size > 0 && `The baseline covers ${plural(known.size, 'failing check')}.`,
    ...doubtful.map((check) => `${doubtText(check)}.`),
    ...kept.map((entry) => `Stale baseline entry: ${quote(staleText(entry))}`),
    more > 0 && `${grouped(more)} more entries are stale.`,
    stale.length > 0 && 'Run with --update-baseline to remove stale entries.',
    status !== report.verdict && `With ${causes.filter(Boolean).join(' and ')}, this run exits as ${outcome}.`,
  ].filter((note) => typeof note === 'string');
}
