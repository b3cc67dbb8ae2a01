import { canonicalJson } from '../../base/canonical.js';
import { isObject, type JsonObject, sha256 } from '../../base/values.js';

function without(value: JsonObject, names: string[]): JsonObject {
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
