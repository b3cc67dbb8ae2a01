import { quote } from '../../../base/secrets.js';
import type { Ruling } from '../../../engine/facts.js';
import { about, atThirdParty, fault, type Problem } from '../../../model/problems.js';
import type { Reason } from '../../../model/reasons.js';
import type { Fetched } from '../../../observe/fetch.js';
import { looksLikeManifest, type NodeTxtFact, VERSION } from '../announcement.js';
import { problemIn } from '../replies.js';

export function hasVersion({ text, fields: { v: version }, misplaced }: NodeTxtFact): Problem | null {
  if (version === VERSION) return misplaced ?? null;
  const miss = (reason: Reason, cause: string): Problem =>
    fault(reason, cause, { found: quote(text), expected: `v=${VERSION}, then fields divided by spaces` });
  if (/^\s*\\?["“”'‘]/.test(text)) return miss('quoted', 'the quotes were pasted into the value');
  if (/^duadp1[a-z]+=/.test(version ?? '')) return miss('missing-space', "the record's strings join with no space");
  if (/^duadp1[;,\s]/.test(version ?? '')) return miss('wrong-separator', 'fields are divided by plain spaces');
  if (version === 'uadp1') return miss('older-dialect', "v=uadp1 is the tag of the protocol's former name");
  return miss('wrong-version', `the record has no field v=${VERSION}`);
}

/** `url` is that of its manifest. */
export function peerServesManifest({ url, fetched }: { url: string; fetched: Fetched }): Ruling {
  if (looksLikeManifest(fetched.document?.value)) return null;
  return about(url, atThirdParty(problemIn(fetched) ?? fault('other-json', 'this is no manifest')));
}
