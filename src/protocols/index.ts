import { UsageError } from '../base/errors.js';
import { locateDidWeb } from '../crypto/did.js';
import { agentroot } from './agentroot/index.js';
import { aid } from './aid/index.js';
import { cards } from './cards/index.js';
import { catalog } from './catalog/index.js';
import { duadp } from './duadp/index.js';
import { duadpNode } from './duadp-node/index.js';
import { endpoints } from './endpoints/index.js';
import type { Companion, Protocol } from './kit/protocol.js';

/** Scripts rely on the exit codes that these give, so a new protocol stays out of this list. */
export const DEFAULT_PROTOCOLS: Protocol[] = [duadp, agentroot, duadpNode];

export const PROTOCOLS: Protocol[] = [...DEFAULT_PROTOCOLS, catalog, cards, aid];

/** What `--profile` takes for every protocol. */
export const ALL = 'all';

export const COMPANIONS: Companion[] = [endpoints];

/** The protocols that `--profile` asks for. */
export function protocolsNamed(ids: string[] = [], otherwise = DEFAULT_PROTOCOLS): Protocol[] {
  const known = [...PROTOCOLS.map(({ id }) => id), ALL];
  const stray = ids.find((id) => !known.includes(id));
  if (stray !== undefined) throw new UsageError(`--profile: "${stray}" is not one of ${known.join(', ')}`);
  return ids.length === 0 ? otherwise : PROTOCOLS.filter(({ id }) => ids.includes(id) || ids.includes(ALL));
}

/** Undefined for a companion, and for a profile of a stored report that this build lacks. */
export function protocolOf(profile: string): Protocol | undefined {
  return PROTOCOLS.find(({ id }) => id === profile);
}

/** The host that an identity names, if it names one. Such an identity means the same at every domain. */
export function hostInIdentity(identity: string): string | undefined {
  return locateDidWeb(identity)?.host ?? PROTOCOLS.map((protocol) => protocol.hostInIdentity?.(identity)).find(Boolean);
}

/** The profiles that DNS cannot see. What they anchor rests on a path of the domain, and on no record. */
export const RECORDLESS: string[] = PROTOCOLS.filter(({ records }) => records.length === 0).map(({ id }) => id);

/** Whether a DNS record led to what was found, so that the lack of one shows that it has gone. */
export function restsOnRecord(profile: string, anchored: boolean | undefined): boolean {
  return !!anchored && !RECORDLESS.includes(profile);
}
