import { parseWebUrl } from '../../base/names.js';
import { isObject, member } from '../../base/values.js';
import type { Problem } from '../../model/problems.js';
import type { PathLocator, RecordLocator } from '../kit/locators.js';

export const WELL_KNOWN = '/.well-known/duadp.json';

export function looksLikeManifest(value: unknown): boolean {
  const marks = ['protocol_version', 'node_name', 'node_id', 'endpoints', 'ossa_versions'];
  return isObject(value) && marks.filter((name) => member(value, name) !== undefined).length >= 2;
}

export const RECORD: RecordLocator = { prefix: '_duadp', type: 'TXT', isOptional: true, recognises: isMeantAsDuadp };
export const MANIFEST: PathLocator = { path: WELL_KNOWN, recognises: looksLikeManifest };

export interface NodeTxtFact {
  text: string;
  fields: Record<string, string>;
  /** The manifest that a node's record leads to, or was meant to. */
  url?: string;
  /** In `lint`: the record is written under another name. */
  misplaced?: Problem;
}

export const VERSION = 'duadp1';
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

/** Whether a client would get a manifest's URL from the record as it is written. */
export function isUsable({ v, url = '' }: NodeTxtFact['fields']): boolean {
  return v === VERSION && !/[;,]$/.test(url) && !!parseWebUrl(url);
}

export function readTxt(text: string, misplaced?: Problem): NodeTxtFact {
  const fields = fieldsOf(text);
  // A record with a slip in it is still followed, so that one audit shows the faults of the node as well.
  const url = isUsable(fields) ? fields.url : /https?:\/\/[^\s;,"'“”\\]+/.exec(text)?.[0];
  return { text, fields, url, misplaced };
}
