import { formatTime } from '../../base/time.js';
import type { Subject } from '../../engine/facts.js';
import { derivedFrom } from '../kit/documents.js';
import { plainEntry } from '../kit/entries.js';
import type { Collecting, DeclaredEndpoint, Entry } from '../kit/protocol.js';
import type { Place, Proving } from './proof/prove.js';
import { type AidRecord, fieldsOf } from './record.js';
import { endOf, notDeprecated } from './record-rules.js';

/** A record has no name, and a domain has one record. `lint` may not know the domain. */
export const nameAt = (domain: string): string => domain || 'agent';

/**
 * The tier does not end when the proof does, a minute later: like a DNS answer, it is what was so at the time of
 * reading. A proof may not be stored, so a client asks again at each use.
 */
export function entryOf(record: Subject<AidRecord>, place: Place, proving: Proving, context: Collecting): Entry {
  const { version, uri, proto = '', desc, pka } = record.value;
  const end = endOf(record.value);
  const hasEnded = end !== undefined && end <= context.now;
  const key = hasEnded ? undefined : proving.provenKey;
  const entry = plainEntry(derivedFrom(record, fieldsOf(record.value)), {
    name: nameAt(context.target.host),
    type: proto === 'mcp' ? 'mcp' : 'agent',
    description: desc,
    endpoint: uri,
    protocols: [proto],
    ...(version === 'aid2' && pka && { claimedTier: 'org-verified' }),
    ...(key && { provenTier: 'org-verified', key, provenUntil: end === undefined ? undefined : formatTime(end) }),
    ...(place === 'another URL' && { badgeObstacle: "it is not at the domain's well-known path" }),
    ...(hasEnded && { status: 'deprecated', badgeObstacle: 'its record has ended' }),
  });
  return {
    ...entry,
    shortfall: proving.shortfall,
    withdrawn: (hasEnded && notDeprecated(record.value, context)) || proving.flaw,
  };
}

export function endpointsOf({ subject, agent: { endpoint: url, protocols } }: Entry): DeclaredEndpoint[] {
  const [kind] = protocols;
  return url && (kind === 'mcp' || kind === 'a2a') ? [{ kind, url, declaredBy: subject }] : [];
}
