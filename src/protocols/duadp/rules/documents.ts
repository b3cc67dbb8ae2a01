import { listAt } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { about, atThirdParty, fault } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { entryDigest } from '../../kit/entries.js';
import { looksLikeRegistry, WELL_KNOWN } from '../document.js';

export interface MirrorFact {
  url: string;
  fetched: Fetched;
  audited: Fetched;
}

export interface PeerFact {
  url: string;
  domain?: string;
  /** The URLs of the node's own document. */
  own: string[];
  /** Not set for the node itself. */
  fetched?: Fetched;
}

function agentsOf({ document }: Fetched): string {
  const digests = listAt(document?.value, 'agents').map((agent) => entryDigest(agent));
  return digests.sort().join();
}

export function sameAgents({ fetched, audited }: MirrorFact): Ruling {
  if (fetched.problem) return about('this target fails', fetched.problem);
  if (agentsOf(fetched) === agentsOf(audited)) return null;
  return fault('agents-differ', `its agents differ from those at ${audited.url}`);
}

export function notSelf({ url, own }: PeerFact): Ruling {
  return own.includes(url) ? fault('own-peer', 'the node lists itself as a peer') : null;
}

export function servesDocument({ url, fetched }: PeerFact): Ruling {
  if (!fetched) return undefined;
  if (!fetched.problem && looksLikeRegistry(fetched.document?.value)) return null;
  const advice = new URL(url).pathname === '/' ? ` (a peer is the URL of its ${WELL_KNOWN})` : '';
  return about(url + advice, atThirdParty(fetched.problem ?? fault('other-json', 'this is not a list of agents')));
}
