import type { Target } from '../base/target.js';
import { plainCopy } from '../base/values.js';
import { presentable, resultOf } from '../engine/judge.js';
import { selectChecks } from '../engine/selection.js';
import type { Check, Result, Suite } from '../model/check.js';
import type { Io } from '../model/evidence.js';
import type { Assessment, Run } from '../model/report.js';
import { combinedVerdict } from '../model/verdict.js';
import { PreviewWatch } from '../observe/preview.js';
import { protocolOf } from '../protocols/index.js';
import { LEAK } from '../protocols/kit/leaks.js';
import type { Given } from '../protocols/kit/protocol.js';
import type { Publication } from '../protocols/kit/read.js';
import { agentsOf } from './agents.js';
import { contextOf } from './context.js';
import { endpointDisagreements } from './disagreements.js';
import { examine } from './examine.js';
import { OfflineObserver } from './offline.js';
import { profileOf, stateOf } from './profile.js';
import { SecretWatch } from './secret-watch.js';
import { suiteFor } from './suite.js';
import { unauditedProfiles } from './unaudited.js';

/** A copy of plain data in which publishers' text is fit to show, and no member is undefined. */
export function fitToShow<T>(value: T): T {
  return plainCopy(value, presentable);
}

/** Every check is judged and only then hidden, so that leaving out a prerequisite cannot let a dead server pass. */
function hideUnselected(results: Result[], checks: Check[], { only, skip }: Run, subject: string): Result[] {
  if (only.length + skip.length === 0) return results;
  const selected = selectChecks(checks, only, skip);
  const findings = [{ subject, reason: 'not-selected', message: 'left out by --only or --skip' }];
  const byId = new Map(checks.map((check) => [check.id, check]));
  return results.map((result) =>
    selected.has(result.check) ? result : resultOf(byId.get(result.check) as Check, 'skipped', { findings }),
  );
}

/** Is handed what each present profile publishes, in the order of the report's `agents`. A report keeps less of it. */
export type OnRead = (profile: string, publication: Publication) => void;

/** The one way from a target to a verdict. It sees the world only through `io`, which is live or a recording. */
export async function assess(
  target: Target,
  io: Io,
  run: Run,
  suite: Suite,
  given?: Given,
  onRead?: OnRead,
): Promise<Assessment> {
  const secretPlaces = new Set<string>();
  const preview = run.preview && new PreviewWatch(io, run.preview, target.host);
  const observer = given ? new OfflineObserver(io) : new SecretWatch(preview?.io ?? io, run, secretPlaces);
  observer.preview = preview;
  observer.asksEveryAddress = run.everyAddress ?? false;
  const context = contextOf(target, observer, run, given);
  const { examined, judged } = await examine(context, suite);
  for (const { protocol, publication } of examined) if (publication) onRead?.(protocol.id, publication);
  const unaudited = await unauditedProfiles(examined, context);
  const results = hideUnselected(judged, suite.checks, run, target.name);
  const agents = examined.flatMap((one) => agentsOf(one, results, suite));

  const isLeakReported = judged.some(({ findings }) => findings.some(({ reason }) => reason === LEAK));
  const unreported = isLeakReported ? [] : [...secretPlaces].sort();
  const noted = examined.find(({ absence }) => !absence) ?? examined[0];
  noted?.notes.push(
    ...unreported.map((place) => `${place} holds what looks like a secret`),
    ...endpointDisagreements(agents, (id) => protocolOf(id)?.title ?? id),
  );

  const builtIn = run.customChecks.replaced.length > 0 ? await suiteFor() : suite;
  const profiles = examined.map((one) => profileOf(one, results, stateOf(one, builtIn, context)));
  return {
    verdict: combinedVerdict(profiles.map(({ verdict }) => verdict)),
    profiles: fitToShow(profiles),
    agents: fitToShow(agents),
    results: plainCopy(results),
    ...(unaudited.length > 0 && { unaudited }),
    ...((isLeakReported || secretPlaces.size > 0) && { containsSecrets: true }),
  };
}
