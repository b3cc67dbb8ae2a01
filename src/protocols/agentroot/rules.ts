import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { plural } from '../../base/values.js';
import type { Ruling } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Reason } from '../../model/reasons.js';
import type { SubdomainFact } from './read/subdomains.js';
import type { AgentRootTxt, RecordSetFact } from './read/txt.js';

const VERSION = 'v=ar1';
export const VERSION_LIKE = /(?<![\w-])v(?:ersion)?\s*[=:]\s*(?:ar[-_ ]?v?\d+(?:\.0)?|agentroot[-_ ]?v?\d*|ar\b)/i;

export function isOtherVersion(text: string): boolean {
  return /^v=ar(?!1(?:\s|$))\d+(?:\s|$)/.test(text);
}

function corrected(text: string): string {
  const fields = text
    .replace(/\p{Cf}/gu, '')
    .replace(/^.*?\sTXT\s/, '')
    .replace(VERSION_LIKE, ' ')
    .replace(/\\?["“”]|^\s*['‘]|['’]\s*$/g, ' ')
    .replace(/[;,](?=\s|$|[a-z_]+=)/g, ' ')
    .split(/\s+/)
    .filter((field) => field !== '')
    .map((field) => field.replace(/^(?:url=|(?=https?:))/, 'manifest='));
  return [VERSION, ...fields].join(' ');
}

export function versionFirst({ text, strings }: AgentRootTxt): Problem | null {
  if (/^v=ar1(?:[ \t]|$)/.test(text)) return null;
  const fixed = corrected(text);
  const miss = (reason: Reason, cause: string): Problem =>
    fault(reason, `${cause}, so clients skip this record`, { found: quote(text), expected: quote(fixed) });
  if (strings[0] === VERSION) return miss('missing-space', `the strings join to "${text.slice(0, 14)}…" with no space`);
  if (isOtherVersion(text))
    return miss('unknown-version', `${quote(text.split(/\s/)[0])} is not a version that exists`);
  if (/^\\?["“”'‘]/.test(text)) return miss('quoted', 'the quotes were pasted into the value');
  if (/\p{Cf}/u.test(text.slice(0, 7))) return miss('invisible-character', 'an invisible character was pasted with it');
  if (/^\S+\s+(?:\d+\s+)?(?:IN\s+)?TXT\s/.test(text))
    return miss('zone-line', 'a whole zone-file line was pasted as the value');
  if (/^\s/.test(text)) return miss('leading-space', 'the value starts with a space');
  if (/^v=ar1[;,]/.test(text)) return miss('wrong-separator', `fields are divided by spaces, not by "${text[5]}"`);
  if (/^v=ar1\s/.test(text)) return miss('wrong-separator', 'a line break or non-breaking space follows the version');
  if (/(?:^|\s)v=ar1(?:\s|$)/.test(text)) return miss('version-not-first', `${VERSION} does not come first`);
  return miss('wrong-version', `it does not start with ${VERSION}`);
}

export function keyValueFields({ text, tokens }: AgentRootTxt): Ruling {
  if (!tokens) return undefined;
  const isPlaceholder = (token: string): boolean => /=https?:\/\/(?:[<{]|your-?domain\b|\.\.\.)/i.test(token);
  const unfilled = tokens.find(isPlaceholder);
  if (unfilled) return fault('placeholder', "the example's placeholder was left in", { found: quote(unfilled) });
  if (tokens.some((token) => /;$|^[^:]*;[a-z_]+=/.test(token))) {
    const details = { found: quote(text), expected: quote(corrected(text)) };
    return fault('wrong-separator', 'fields are divided by spaces; a semicolon becomes part of the value', details);
  }
  const index = tokens.findIndex((token) => !/^[^=:/]+=/.test(token));
  if (index < 0) return null;
  const [before = '', stray = ''] = [tokens[index - 1], tokens[index]];
  if (before.endsWith('=') || stray.startsWith('=') || tokens[index + 1]?.startsWith('=')) {
    return fault('stray-word', 'a space stands beside "="', { found: quote(text), expected: 'key=value' });
  }
  if (!/^(?:name|description|desc)=/.test(before)) {
    return fault('stray-word', `${quote(stray)} is not a key=value field`, { found: quote(text) });
  }
  const details = { found: quote(`${before} ${stray}`), expected: quote(`${before}+${stray}`.replaceAll('"', '')) };
  return fault('raw-space', 'a value has a space in it, where "+" belongs', details);
}

export function hasMode({ text, pairs, mode, fields }: AgentRootTxt): Ruling {
  if (!pairs) return undefined;
  if (mode) return null;
  const details = { found: quote(text), expected: fields.url ? quote(corrected(text)) : undefined };
  return fault('no-mode', 'the record has no manifest=, zone=, skill= or type=', details);
}

/** Spellings on which the sources are silent. They are read, but not every client will read them alike. */
export function plainSpelling({ pairs }: AgentRootTxt): Ruling {
  const seen = new Set<string>();
  return pairs?.flatMap(([written, value]) => {
    const key = written.toLowerCase();
    if (seen.size === seen.add(key).size)
      return fault('repeated-key', `${quote(key)} is given twice; the first is used`);
    if (key !== written) return fault('key-case', `${quote(written)} is read as ${quote(key)}`);
    return value.includes('\\ ') ? fault('backslash-space', `${quote(key)} escapes a space with a backslash`) : [];
  });
}

/** The records give one pointer, or are all inline. */
export function oneSource({ pointers, inline }: RecordSetFact): Ruling {
  if (pointers.length + Math.min(inline, 1) <= 1) return null;
  const sources = [...pointers, ...(inline > 0 ? [plural(inline, 'inline record')] : [])];
  const reason = pointers.length > 1 ? 'several-pointers' : 'pointer-beside-inline';
  return fault(reason, `clients may pick any of: ${sources.join(', ')}`);
}

export function oneLabel({ hint, name, domain }: SubdomainFact): Ruling {
  const [written, relative] = [normaliseDomain(hint), name?.slice(0, -domain.length - 1)];
  if (relative && relative === written && !relative.includes('.')) return null;
  const expected = name && name === written ? quote(relative) : 'a label, such as "api"';
  return fault('not-a-label', `${quote(hint)} is not one label`, { found: quote(hint), expected });
}

export function announced({ name, announcement }: SubdomainFact): Ruling {
  if (!announcement) return undefined;
  if (announcement.says === 'unknown') return announcement.problem;
  return announcement.says === 'no' ? fault('no-record', `_agentroot.${name} has no record`) : null;
}
