import type { Subject } from '../../../../engine/facts.js';
import { type CanaryReply, jsonReply } from '../../../../model/canary.js';
import type { Problem } from '../../../../model/problems.js';
import { canarySubject, survivalProblem, withheldProbe } from '../../../kit/canary.js';
import type { Prober } from './prober.js';

/** Some 8 MiB of agents that match. */
const OVERSIZED_AGENTS = 30_000;

interface Mischief {
  name: 'failing' | 'not-json' | 'not-agents' | 'oversized' | 'slow';
  role: string;
  does: string;
  reply(prober: Prober): CanaryReply;
}

const MISCHIEF: Mischief[] = [
  { name: 'failing', role: 'failing', does: 'answers 500', reply: () => jsonReply({ error: 'A planned fault.' }, 500) },
  {
    name: 'not-json',
    role: 'malformed',
    does: 'answers with broken JSON',
    reply: () => ({ status: 200, body: '{"agents": [{"name": "canary", ' }),
  },
  {
    name: 'not-agents',
    role: 'malformed',
    does: 'answers with results that are not agents',
    reply: (prober) => prober.replyWith([null, 42, { did: 7, capabilities: null }]),
  },
  {
    name: 'oversized',
    role: 'oversized',
    does: `answers with ${OVERSIZED_AGENTS.toLocaleString('en-US')} agents`,
    reply(prober) {
      const agent = { ...prober.agent, capabilities: [prober.tagOf('oversized')] };
      const crowd = Array.from({ length: OVERSIZED_AGENTS }, (_, index) => ({
        ...agent,
        did: `${agent.did}-${index}`,
      }));
      return prober.replyWith(crowd);
    },
  },
  { name: 'slow', role: 'slow', does: 'does not answer', reply: () => 'silence' },
];

/** `withheld` is why the canary may not hand out a crowd of agents. */
export async function probeMischief(
  prober: Prober,
  withheld: Problem | undefined,
): Promise<{ subjects: Subject[]; notes: string[] }> {
  const subjects: Subject[] = [];
  let droppedAfter: string | undefined;
  for (const { name, role, does, reply } of MISCHIEF) {
    if (withheld && name === 'oversized') {
      subjects.push(withheldProbe(role, { survived: withheld }, prober.mesh.document));
      continue;
    }
    const options = { maxBytes: 2 ** 20, timeout: name === 'slow' ? prober.canary.wait : undefined };
    let made: CanaryReply | undefined;
    const probe = await prober.run(name, { respond: () => (made ??= reply(prober)), options });
    const stages = { survived: survivalProblem(probe, does, probe.problem) };
    subjects.push(canarySubject(role, probe, stages, prober.mesh.document));
    // A sound answer follows each fault, so that no circuit breaker is left counting.
    const next = await prober.run(`after-${name}`);
    if (next.sighting.count > 0) droppedAfter = undefined;
    else if (probe.sighting.count > 0 && !next.problem) droppedAfter = does;
  }
  const note = `canary: the registry stops asking a peer that once ${droppedAfter}; reset it before the next run`;
  return { subjects, notes: droppedAfter ? [note] : [] };
}
