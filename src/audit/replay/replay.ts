import { parseTarget } from '../../base/target.js';
import type { Suite } from '../../model/check.js';
import type { Assessment, Report } from '../../model/report.js';
import { NOT_RECORDED, Replayer } from '../../observe/evidence/replayer.js';
import { assess, type OnRead } from '../assess.js';
import { suiteFor } from '../suite.js';

/** Collects and judges again from a report's evidence, with no network, by the built-in checks unless given others. */
export async function replay(
  { target, run, evidence }: Report,
  { suite }: { suite?: Suite } = {},
): Promise<Assessment> {
  const replayer = new Replayer(evidence, Date.parse(run.observedAt));
  return assess(parseTarget(target), replayer, run, suite ?? (await suiteFor()));
}

export interface LooseReplay {
  assessment: Assessment;
  /** Whether a finding comes of an exchange that the evidence lacks. */
  isUnrecorded(finding: { message: string; evidence?: string[] }): boolean;
}

/** Replays a report of another build, whose requests need not be this one's. */
export async function replayLoosely(
  { target, run, evidence }: Report,
  suite: Suite,
  onRead?: OnRead,
): Promise<LooseReplay> {
  const replayer = new Replayer(evidence, Date.parse(run.observedAt), 'inconclusive');
  return {
    assessment: await assess(parseTarget(target), replayer, run, suite, undefined, onRead),
    isUnrecorded: ({ message, evidence: ids = [] }) =>
      message.includes(NOT_RECORDED) || ids.some((id) => replayer.lacking.has(id)),
  };
}

export function assessmentOf({ verdict, profiles, agents, results, unaudited, containsSecrets }: Report): Assessment {
  return {
    verdict,
    profiles,
    agents,
    results,
    ...(unaudited && { unaudited }),
    ...(containsSecrets && { containsSecrets }),
  };
}
