import type { Facts, Vocabulary } from '../../../engine/facts.js';
import { canaryOf } from '../../kit/canary.js';
import type { Collecting } from '../../kit/protocol.js';
import type { Peer } from '../federation.js';
import type { List } from '../lists.js';
import type { DuadpNode } from '../manifest.js';

/** What reading a node showed. */
export interface ReadNode {
  node: DuadpNode;
  /** Each with its endpoint and its resources. */
  lists: List[];
  peers: Peer[];
}

export const CANARY_VOCABULARY: Omit<Vocabulary, 'id'> = {
  predicates: {},
  collections: {
    canary: {
      about: 'Each search in which the canary played a part.',
      fields: ['role'],
      stages: [
        'asked',
        'unasked',
        'merged',
        'attributed',
        'once',
        'intact',
        'limited',
        'bounded',
        'timed',
        'survived',
        'degraded',
      ],
    },
    applications: {
      about: 'Each registration of the canary as a peer.',
      fields: ['role'],
      stages: ['admitted', 'gossiped', 'refused', 'contained'],
    },
  },
};

/** Called for each node in turn, after it has been read and before the write checks. */
export async function examineWithCanary(
  context: Collecting,
  found: ReadNode,
): Promise<{ facts: Facts; notes: string[] }> {
  const canary = canaryOf(context);
  const federation = found.node.endpoints.get('federation');
  if (!canary || !federation) return { facts: {}, notes: [] };
  return (await import('./probes.js')).probeNode(context, canary, found, federation);
}
