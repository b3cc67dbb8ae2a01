import type { Resident } from '../model/canary.js';
import type { Io } from '../model/evidence.js';
import { meshResident } from './duadp/probe/canary/resident.js';
import { nodeResident } from './duadp-node/probe/canary/resident.js';

/** What the canary serves for each protocol that has peers. */
export function canaryResidents(origin: string, io: Pick<Io, 'nonce'>): Resident[] {
  return [meshResident, nodeResident].map((resident) => resident(origin, io));
}
