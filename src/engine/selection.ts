import { UsageError } from '../base/errors.js';
import type { Check } from '../model/check.js';

/** A pattern is an id, a prefix that ends at a dot, or either with `*`. */
export function matchesAny(id: string, patterns: string[]): boolean {
  const sources = patterns.map((pattern) => pattern.replace(/[^\w*-]/g, '\\$&').replace(/\*+/g, '.*'));
  return sources.some((source) => new RegExp(`^${source}(?:\\.|$)`).test(id));
}

export function requireMatches(checks: Check[], flag: string, patterns: string[]): void {
  const stray = patterns.find((pattern) => !checks.some(({ id }) => matchesAny(id, [pattern])));
  if (stray !== undefined) throw new UsageError(`${flag}: no check matches "${stray}"; \`assay checks\` lists them`);
}

/** `only` brings in what its checks need, so that a dead server cannot pass by having nothing to examine. */
export function selectChecks(checks: Check[], only: string[], skip: string[]): Set<string> {
  const selected = new Set<string>();
  for (const { id, needs } of checks.toReversed()) {
    if (only.length > 0 && !matchesAny(id, only) && !selected.has(id)) continue;
    for (const wanted of [id, ...needs]) selected.add(wanted);
  }
  // Checks with no `must` beside them, as those of endpoints, examine what the profiles found, so they need those whole.
  const musts = checks.filter(({ level }) => level === 'must');
  const groups = new Set(checks.filter(({ id }) => selected.has(id)).map(({ profile }) => profile));
  if (!musts.some(({ profile }) => groups.has(profile))) for (const { id } of musts) selected.add(id);
  return new Set([...selected].filter((id) => !matchesAny(id, skip)));
}
