import type { Gated } from '../ci/gate.js';
import { plural } from '../values.js';

export function staleText({ check, subject }: Gated['stale'][number]): string {
  return `${check} no longer fails${subject === undefined ? '' : ` at ${subject}`}; remove it from the baseline`;
}

/** Why the exit code may differ from the verdict. */
export function gateNotes({ report, status, failOn, known, stale }: Gated): string[] {
  const isStricter = failOn === 'should' && report.verdict !== status && status !== 'pass' && stale.length === 0;
  return [
    ...(known.size > 0 ? [`The baseline covers ${plural(known.size, 'failing check')}.`] : []),
    ...stale.map((entry) => `${staleText(entry)}.`),
    ...(isStricter ? [`With --fail-on should, this run counts as ${status === 'fail' ? 'a failure' : status}.`] : []),
  ];
}
