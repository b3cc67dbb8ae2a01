import { parseWebUrl } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import type { Staged } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Reason } from '../../model/reasons.js';

export interface TxtFact extends Staged {
  text: string;
  fields: Record<string, string>;
  /** The manifest that a node's record leads to, or was meant to. */
  url?: string;
}

const VERSION = 'duadp1';
const VERSION_LIKE = /(?<![\w-])v(?:ersion)?\s*[=:]\s*d?uadp/i;
const POINTER_LIKE = /^\W*(?:(?:url|manifest)=)?https?:\/\/\S+\/duadp\.json/i;

/** Whether a record is ours or was meant to be. Anything else at the name is ignored. */
export function isMeantAsDuadp(text: string): boolean {
  return VERSION_LIKE.test(text) || POINTER_LIKE.test(text);
}

/** The order and case of keys are not specified, nor how `name` holds a space, so words with no key are passed over. */
function fieldsOf(text: string): Record<string, string> {
  const pairs = [...text.matchAll(/(?<=^|[ \t])([a-z_]+)=("[^"]*"|[^ \t]*)/gi)];
  return Object.fromEntries(pairs.toReversed().map(([, key = '', value = '']) => [key.toLowerCase(), value]));
}

function versionProblem(text: string, version: string | undefined): Problem | null {
  if (version === VERSION) return null;
  const miss = (reason: Reason, cause: string): Problem =>
    fault(reason, cause, { found: quote(text), expected: `v=${VERSION}, then fields divided by spaces` });
  if (/^\s*\\?["“”'‘]/.test(text)) return miss('quoted', 'the quotes were pasted into the value');
  if (/^duadp1[a-z]+=/.test(version ?? '')) return miss('missing-space', "the record's strings join with no space");
  if (/^duadp1[;,\s]/.test(version ?? '')) return miss('wrong-separator', 'fields are divided by plain spaces');
  if (version === 'uadp1') return miss('older-dialect', "v=uadp1 is the tag of the protocol's former name");
  return miss('wrong-version', `the record has no field v=${VERSION}`);
}

function urlFieldProblem({ url, manifest }: Record<string, string>): Problem | null {
  if (url === undefined) return fault('missing', `the record has no url=${manifest ? ' (there is manifest=)' : ''}`);
  const details = { found: quote(url), expected: 'the absolute URL of the manifest' };
  if (/[;,]$/.test(url)) return fault('wrong-separator', `"${url.at(-1)}" becomes part of the URL`, details);
  return parseWebUrl(url) ? null : fault('not-a-web-url', 'url= is not an absolute URL', details);
}

export function readTxt(text: string, misplaced?: Problem): TxtFact {
  const fields = fieldsOf(text);
  const version = versionProblem(text, fields.v);
  const urlProblem = version ? undefined : urlFieldProblem(fields);
  // A record with a slip in it is still followed, so that one audit shows the faults of the node as well.
  const url = urlProblem === null ? fields.url : /https?:\/\/[^\s;,"'“”\\]+/.exec(text)?.[0];
  return {
    text,
    fields,
    url,
    stages: { version: version ?? misplaced ?? null, url: urlProblem },
  };
}
