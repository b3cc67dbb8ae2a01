import { member, textAt } from '../../base/values.js';
import { firstName } from '../../engine/naming.js';
import { looksLikeManifest } from './announcement.js';
import { gaidsOf } from './gaid.js';

/** Of a resource, or of a revocation, which has only a `gaid`. */
export function nameOf(item: unknown): string[] {
  return firstName(
    textAt(item, 'metadata', 'name'),
    gaidsOf(item)[0],
    textAt(item, 'gaid'),
    textAt(item, 'identity', 'did'),
  );
}

/** A page lists resources under `data`. One that is asked for by name is the whole reply. */
export function entryAt(reply: unknown, [list, index]: string[]): string[] | undefined {
  if (list === 'data' && index !== undefined && Array.isArray(member(reply, list)))
    return nameOf(member(reply, list, index));
  return textAt(reply, 'metadata', 'name') && !looksLikeManifest(reply) ? nameOf(reply) : undefined;
}
