import { plural } from '../../base/values.js';
import type { Staged, Subject } from '../../engine/facts.js';
import type { CanaryIo, Sighting, Visit } from '../../model/canary.js';
import { fault, notAttempted, type Problem, unobserved } from '../../model/problems.js';
import type { Run } from '../../model/report.js';
import type { Fetched } from '../../observe/fetch.js';
import { obstacleIn } from '../../observe/status.js';
import type { Collecting } from './protocol.js';

export type CanaryPeer = CanaryIo & NonNullable<Run['canary']>;

export function canaryOf({ run, observer }: Collecting): CanaryPeer | undefined {
  const { canary } = observer.io;
  if (!canary || !run.canary || !run.optIns.includes('canary')) return undefined;
  return { ...run.canary, watch: (name, role) => canary.watch(name, role) };
}

export function mentions(tag: string): (visit: Visit) => boolean {
  return ({ path, body }) => path.includes(tag) || body.includes(tag);
}

/** One request to the audited node, and what the canary saw of it. */
export interface Probe {
  fetched: Fetched;
  sighting: Sighting;
}

export interface CanaryFact extends Staged {
  role: string;
}

export function canarySubject(role: string, probe: Probe, stages: Staged['stages'], parent?: Subject): Subject {
  const evidence = [...probe.fetched.evidence, probe.sighting.id];
  return { label: probe.fetched.url, value: { role, stages } satisfies CanaryFact, parent, evidence };
}

/** For a probe that may leave lasting state at the node, and `why` it may. */
export function needsWrites(why: string): Problem {
  return notAttempted('needs-opt-in', `runs only with --allow-writes: ${why}`);
}

/** Stands for a probe that was not sent. */
export function withheldProbe(role: string, stages: Staged['stages'], parent: Subject): Subject {
  return { label: parent.label, value: { role, stages } satisfies CanaryFact, parent };
}

export function notReached({ fetched }: Probe): Problem {
  const why = fetched.problem?.message ?? 'the node may have stopped asking it after an earlier probe';
  return unobserved('canary-not-reached', `this probe did not reach the canary: ${why}`);
}

/** Whether the node asked the canary. `doubt` says why the canary itself may be out of reach. */
export function askedProblem({ fetched, sighting }: Probe, doubt: string | undefined): Problem | null {
  if (sighting.count > 0) return null;
  if (sighting.unrecorded || fetched.problem?.outcome === 'inconclusive') return notReached({ fetched, sighting });
  const empty = plural(sighting.emptyConnections, 'connection');
  const distrust =
    sighting.emptyConnections > 0 && `${empty} ended with no request; does the node trust --canary-cert?`;
  if (doubt || distrust)
    return unobserved('canary-unreachable', `nothing reached the canary, but ${doubt || distrust}`);
  const message = 'the canary is listed as a peer and can be reached from here, but was not asked';
  return fault('peer-not-asked', `${message}; a node that marked it as down before the run needs a reset`);
}

/** Whether a request that was not federated stayed with the node. */
export function unaskedProblem({ fetched, sighting }: Probe): Problem | null {
  if (sighting.count > 0) return fault('peer-asked', 'a request that was not federated reached the canary');
  if (!fetched.problem && !sighting.unrecorded) return null;
  return unobserved('no-answer', `the local request got no answer: ${fetched.problem?.message ?? 'not recorded'}`);
}

/** Whether the node still answered, when the canary did as `mischief` says. `problem` is the fault in its answer. */
export function survivalProblem(probe: Probe, mischief: string, problem: Problem | undefined): Problem | null {
  const { response, stoppedAt } = probe.fetched;
  if (probe.sighting.count === 0) return notReached(probe);
  if (!problem) return null;
  const message = `when a peer ${mischief}, ${problem.message}`;
  if (problem.reason === 'timeout') return fault('reply-held', message);
  if (stoppedAt === 'size') return fault('reply-oversized', message);
  // A gateway's error, or a dropped connection, right after the canary misbehaved is no accident.
  const isOwnDoing = response ? response.status >= 500 || !obstacleIn(response) : problem.reason === 'connection-lost';
  return isOwnDoing ? fault('reply-broken', message) : problem;
}
