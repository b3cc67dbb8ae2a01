import { UsageError } from '../base/errors.js';
import { matchesAny, requireMatches } from '../engine/selection.js';
import type { Check, Suite } from '../model/check.js';
import type { Run } from '../model/report.js';
import { protocolOf } from '../protocols/index.js';

/** A pattern stands for `should` checks. Those of an existing badge are left out, or it could never be renewed. */
function isMeantBy(pattern: string, { id, level, forBadge, optIn }: Check): boolean {
  if (level === 'must' || (forBadge === false && !optIn)) return false;
  return level === 'should' ? matchesAny(id, [pattern]) : id === pattern;
}

/** The ids that `--require` comes to. A check that would not run is refused now, since no entry could meet it. */
export function requiredChecks(
  { checks }: Suite,
  patterns: string[],
  { profiles, optIns }: Pick<Run, 'profiles' | 'optIns'>,
  selected: Set<string>,
): string[] {
  requireMatches(checks, '--require', patterns);
  const idle = patterns.find((pattern) => !checks.some((check) => isMeantBy(pattern, check)));
  if (idle !== undefined) {
    throw new UsageError(`--require: "${idle}" matches no should check that a badge can rest on`);
  }
  const meant = checks.filter((check) => patterns.some((pattern) => isMeantBy(pattern, check)));
  const required = meant.filter(({ profile }) => profiles.includes(profile) || !protocolOf(profile));
  for (const { id, optIn } of required) {
    if (!selected.has(id)) throw new UsageError(`--require: ${id} is left out by --only or --skip`);
    if (optIn && !optIns.some((group) => group === optIn)) {
      throw new UsageError(`--require: ${id} is in the group "${optIn}", which this audit does not run`);
    }
  }
  return required.map(({ id }) => id);
}
