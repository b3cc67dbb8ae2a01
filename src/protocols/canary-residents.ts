import type { Resident } from '../evidence/canary.js';
import type { Io } from '../evidence/evidence.js';
import { meshResident } from './duadp/mesh/canary/resident.js';

/** What the canary serves for each protocol that has peers. */
export function canaryResidents(origin: string, io: Pick<Io, 'nonce'>): Resident[] {
  return [meshResident].map((resident) => resident(origin, io));
}
