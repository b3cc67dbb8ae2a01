import { canonicalJson } from '../../base/canonical.js';
import { isObject, type JsonObject, sha256 } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import type { Entry } from './protocol.js';

export function without(value: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(value).filter(([name]) => !names.includes(name)));
}

/** What a badge binds: the entry, less the members that change after the badge is issued. */
export function entryDigest(entry: unknown, alsoWithout: string[] = []): string | undefined {
  if (!isObject(entry)) return undefined;
  const lasting = without(entry, ['status', 'trust_badge', 'trust', ...alsoWithout]);
  const trust = isObject(entry.trust) ? without(entry.trust, ['level', 'badges']) : entry.trust;
  // An entry that had no `trust` gains one that holds only its badge.
  const isEmpty = trust === undefined || trust === null || (isObject(trust) && Object.keys(trust).length === 0);
  const canonical = canonicalJson(isEmpty ? lasting : { ...lasting, trust });
  return canonical && sha256(canonical);
}

/** An entry that claims nothing. `row` is what its protocol makes of it; the rest of its row has defaults. */
export function plainEntry(subject: Subject, row: Pick<Entry['agent'], 'name'> & Partial<Entry['agent']>): Entry {
  const defaults = { name: row.name, identity: row.name, type: 'agent', capabilities: [], protocols: [] };
  const tiers = { claimedTier: 'self-declared', provenTier: 'self-declared' } as const;
  return { subject, agent: { ...defaults, ...tiers, entryDigest: entryDigest(subject.value), ...row } };
}
