import { quote } from '../../../base/secrets.js';
import { distinct, listAt } from '../../../base/values.js';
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

const COMPARED = ['did', 'capabilities', 'protocols', 'tier'] as const;

/** What a manifest declares, or what is published, in one shape. A member that is left out is not compared. */
type Description = Partial<Record<'listed' | (typeof COMPARED)[number], unknown>>;

export interface ComparisonFact {
  name?: string;
  declared: Description;
  published: Description;
}

const asSet = (value: unknown): string => JSON.stringify(Array.isArray(value) ? distinct(value).sort() : value);

export function agrees({ name, declared, published }: ComparisonFact): Ruling {
  if (declared.listed === false) {
    return published.listed ? fault('listed-but-disabled', 'the agent is published, though "enabled" is false') : null;
  }
  if (!published.listed) return fault('not-listed', `no published agent has the DID or the name of ${quote(name)}`);
  return COMPARED.flatMap((field) => {
    if (declared[field] === undefined || asSet(declared[field]) === asSet(published[field])) return [];
    const details = { found: quote(published[field]), expected: quote(declared[field]) };
    return fault('differs', `the published entry differs from the manifest in its ${field}`, details);
  });
}
