import { grouped, plural } from '../base/values.js';
import { type Gated, worstVerdict } from './gate/gate.js';
import type { KnownFailure } from './gate/known.js';
import type { Unproven } from './gate/min-tier.js';
import { cut } from './shown.js';

const MOST_LISTED = 8;

export function staleText({ check, subject }: KnownFailure): string {
  return `${check} no longer fails${subject === undefined ? '' : ` at ${subject}`}`;
}

export function unprovenText({ agent, status }: Unproven): string {
  const { name, profile, claimedTier, provenTier } = agent;
  const doubt = status === 'fail' ? '' : ' in what could be seen';
  return `${name} (${profile}) claims ${claimedTier}, and proves only ${provenTier}${doubt}`;
}

export function doubtText(check: string): string {
  return `${check} is in the baseline, but something else that it covers could not be seen`;
}

/** Set when the exit code for these targets is not that of their verdicts. */
export function exitNote(runs: Gated[]): string | undefined {
  const status = worstVerdict(runs.map((gated) => gated.status));
  if (status === worstVerdict(runs.map(({ report }) => report.verdict))) return undefined;
  const outcome = { pass: 'a pass', fail: 'a failure', inconclusive: 'inconclusive', absent: 'absent' }[status];
  const causes = [
    runs.some(({ failOn }) => failOn === 'should') && '--fail-on should',
    runs.some(({ known, stale }) => known.size + stale.length > 0) && '--baseline',
    runs.some(({ report }) => report.run.required) && '--require',
    runs.some(({ unproven }) => unproven.length > 0) && '--min-tier',
  ];
  return `With ${causes.filter(Boolean).join(' and ')}, this run exits as ${outcome}.`;
}

/** Why the exit code may differ from the verdict. `quote` is given what comes from the baseline or the publisher. */
export function gateNotes(gated: Gated, quote = (text: string) => text): string[] {
  const { known, doubtful, stale } = gated;
  const { kept, more } = cut(stale, MOST_LISTED);
  const unproven = cut(gated.unproven, MOST_LISTED);
  const lacksAuditor =
    gated.minTier === 'audited' && unproven.kept.length > 0 && gated.report.run.auditors.length === 0;
  return [
    known.size > 0 && `The baseline covers ${plural(known.size, 'failing check')}.`,
    ...doubtful.map((check) => `${doubtText(check)}.`),
    ...kept.map((entry) => `Stale baseline entry: ${quote(staleText(entry))}`),
    more > 0 && `${grouped(more)} more entries are stale.`,
    stale.length > 0 && 'Run with --update-baseline to remove stale entries.',
    ...unproven.kept.map((one) => `Below --min-tier ${gated.minTier}: ${quote(unprovenText(one))}`),
    unproven.more > 0 && `${grouped(unproven.more)} more are below it.`,
    lacksAuditor && 'No badge counts until --auditor names its issuer.',
    exitNote([gated]),
  ].filter((note) => typeof note === 'string');
}
