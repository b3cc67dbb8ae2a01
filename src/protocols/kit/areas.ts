import type { Protocol } from './protocol.js';

/** The links of the chain of trust. */
export type StepName = 'DNS' | 'Document' | 'Key' | 'Badge';

/** A check's area is the second part of its id. Any area that is not here is about the document. */
const AREAS: [StepName, RegExp][] = [
  ['DNS', /^(?:dns|dnssec|txt|srv)$/],
  ['Key', /^(?:trust|tier|attestation|signature|key|did)s?$/],
  ['Badge', /^badges?$/],
];

/** The link that a check is about. How a server behaves is no link of the chain. */
export function stepOfCheck(id: string, protocol: Protocol | undefined): StepName | undefined {
  const [, area = ''] = id.split('.');
  if (protocol?.behaviourAreas?.includes(area)) return undefined;
  return AREAS.find(([, pattern]) => pattern.test(area))?.[0] ?? 'Document';
}
