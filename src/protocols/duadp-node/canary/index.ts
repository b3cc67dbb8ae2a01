import type { Facts, Vocabulary } from '../../../engine/facts.js';
import type { Collecting } from '../../protocol.js';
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

export const CANARY_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: {}, predicates: {} };

/** Called for each node in turn, after it has been read and before the write checks. */
export async function examineWithCanary(
  _context: Collecting,
  _found: ReadNode,
): Promise<{ facts: Facts; notes: string[] }> {
  return { facts: {}, notes: [] };
}
