import type { Facts, Vocabulary } from '../../../engine/facts.js';
import type { Collecting } from '../../protocol.js';
import type { Peer } from '../peers.js';
import type { Registry } from '../registry.js';

export const MESH_VOCABULARY: Omit<Vocabulary, 'id'> = { collections: {}, predicates: {} };

/** The registry's entries already carry their claimed and proven tiers. */
export async function examineMesh(
  _context: Collecting,
  _registry: Registry,
  _peers: Peer[],
): Promise<{ facts: Facts; notes: string[] }> {
  return { facts: {}, notes: [] };
}
