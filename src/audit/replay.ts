import type { Suite } from '../engine/check.js';
import { Replayer } from '../evidence/replayer.js';
import type { Assessment, Report } from '../report/report.js';
import { parseTarget } from '../target.js';
import { assess } from './assess.js';
import { suiteFor } from './suite.js';

export interface ReplayOptions {
  /** Default: the built-in checks. */
  suite?: Suite;
  whenMissing?: 'stop' | 'unobserved';
}

/** Collects and judges again from a report's evidence, with no network. */
export async function replay({ target, run, evidence }: Report, options: ReplayOptions = {}): Promise<Assessment> {
  const replayer = new Replayer(evidence, Date.parse(run.observedAt), options.whenMissing);
  return assess(parseTarget(target), replayer, run, options.suite ?? (await suiteFor()));
}

export function assessmentOf({ verdict, profiles, agents, results, containsSecrets }: Report): Assessment {
  return { verdict, profiles, agents, results, ...(containsSecrets && { containsSecrets }) };
}
