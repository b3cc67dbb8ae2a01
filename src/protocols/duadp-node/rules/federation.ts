import { quote } from '../../../base/secrets.js';
import { type JsonObject, member } from '../../../base/values.js';
import type { Ruling } from '../../../engine/facts.js';
import { about, atThirdParty, fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { looksLikeManifest } from '../announcement.js';
import { problemIn } from '../replies.js';
import { signedPart } from '../signing-input.js';

export interface HealthyPeerFact {
  /** Of its manifest. */
  url: string;
  fetched: Fetched;
}

export function peerServesManifest({ url, fetched }: HealthyPeerFact): Ruling {
  if (looksLikeManifest(fetched.document?.value)) return null;
  return about(url, atThirdParty(problemIn(fetched) ?? fault('other-json', 'this is no manifest')));
}

/** What a signed resource lost on its way through the node. */
export function relayProblem(original: JsonObject, relayed: JsonObject): Problem | null {
  const only = (resource: JsonObject, name: string): string | undefined => signedPart({ held: resource[name] });
  const changed = Object.keys({ ...original, ...relayed }).filter(
    (name) => !['signature', 'content_hash'].includes(name) && only(original, name) !== only(relayed, name),
  );
  if (member(relayed, 'signature', 'value') !== member(original, 'signature', 'value')) changed.push('signature');
  if (changed.length === 0) return null;
  const what = `the signed resource ${quote(member(original, 'metadata', 'name'))}`;
  const verb = changed.some((name) => Object.hasOwn(original, name)) ? 'changes' : 'adds';
  return fault(
    'altered-by-node',
    `the node ${verb} ${changed.map(quote).join(', ')} in ${what}, which breaks its signature`,
  );
}
