import type { Result } from '../../model/check.js';
import { combinedVerdict } from '../../model/verdict.js';
import { type Gated, worstVerdict } from './gate.js';

function belongTogether({ report: one }: Gated, { report: other }: Gated): boolean {
  const sharesProfile = one.profiles.some(({ id }) => other.profiles.some((profile) => profile.id === id));
  const domains = new Set([...one.profiles, ...other.profiles].flatMap(({ domain }) => domain ?? []));
  const haveProfiles = one.profiles.length > 0 && other.profiles.length > 0;
  return one.kind === 'lint' && one.target === other.target && haveProfiles && !sharesProfile && domains.size <= 1;
}

/** Each report has the companions' rows, and the one that had something to examine speaks for both. */
function rowsOf(results: Result[]): Result[] {
  const rows = new Map<string, Result>();
  for (const row of results) if (!rows.get(row.check)?.examined) rows.set(row.check, row);
  return [...rows.values()];
}

function joined(one: Gated, other: Gated): Gated {
  const [a, b] = [one.report, other.report];
  return {
    ...one,
    status: worstVerdict([one.status, other.status]),
    known: new Set([...one.known, ...other.known]),
    doubtful: [...one.doubtful, ...other.doubtful],
    stale: [...new Set([...one.stale, ...other.stale])],
    report: {
      ...a,
      ...(b.containsSecrets && { containsSecrets: true }),
      verdict: combinedVerdict([a.verdict, b.verdict]),
      profiles: [...a.profiles, ...b.profiles],
      agents: [...a.agents, ...b.agents],
      results: rowsOf([...a.results, ...b.results]),
    },
  };
}

/** `lint` gives a report for each protocol in a zone file. A person reads those of one domain as one, as in an audit. */
export function joinedByDomain(runs: Gated[]): Gated[] {
  const whole: Gated[] = [];
  for (const run of runs) {
    const index = whole.findIndex((earlier) => belongTogether(earlier, run));
    if (index < 0) whole.push(run);
    else whole[index] = joined(whole[index] as Gated, run);
  }
  return whole;
}
