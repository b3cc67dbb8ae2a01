import { quote } from '../../base/secrets.js';
import type { Staged } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import type { Reason } from '../../model/reasons.js';
import { leaksIn } from '../kit/leaks.js';

export interface TxtFact extends Staged {
  text: string;
  /** What the record is read as. A pointer comes before `skill=`, and that before `type=`. */
  mode?: 'pointer' | 'skill' | 'inline';
  pointer?: string;
  pointerKey?: 'manifest' | 'zone';
  fields: Record<string, string>;
}

const VERSION = 'v=ar1';
const OTHER_VERSION = /^v=ar(?!1(?:\s|$))\d+(?:\s|$)/;
const VERSION_LIKE = /(?<![\w-])v(?:ersion)?\s*[=:]\s*(?:ar[-_ ]?v?\d+(?:\.0)?|agentroot[-_ ]?v?\d*|ar\b)/i;
const POINTER_LIKE = /^\W*(?:(?:manifest|zone)=\S*\/|(?:url=)?https?:\/\/\S+\/agentroot\.json)/i;

/** Whether a record is ours or was meant to be. Anything else at the name is ignored. */
export function isMeantAsAgentRoot(text: string): boolean {
  return VERSION_LIKE.test(text) || POINTER_LIKE.test(text);
}

export function isOtherVersion(text: string): boolean {
  return OTHER_VERSION.test(text);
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

function versionProblem(text: string, strings: string[]): Problem | null {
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

function fieldProblem(tokens: string[], text: string): Problem | null {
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

/** Spellings on which the sources are silent. They are read, but not every client will read them alike. */
function doubtsAbout(pairs: [string, string][]): Problem[] {
  const seen = new Set<string>();
  return pairs.flatMap(([written, value]) => {
    const key = written.toLowerCase();
    if (seen.size === seen.add(key).size)
      return fault('repeated-key', `${quote(key)} is given twice; the first is used`);
    if (key !== written) return fault('key-case', `${quote(written)} is read as ${quote(key)}`);
    return value.includes('\\ ') ? fault('backslash-space', `${quote(key)} escapes a space with a backslash`) : [];
  });
}

export function readTxt(text: string, strings: string[]): TxtFact {
  const secrets = leaksIn(text);
  const version = versionProblem(text, strings);
  if (version) return { text, fields: {}, stages: { version, secrets } };

  const tokens = text.trim().split(/(?<!\\)[ \t]+/);
  const grammar = fieldProblem(tokens, text);
  if (grammar) return { text, fields: {}, stages: { version, secrets, fields: grammar } };

  const pairs = tokens.map((token) => token.split(/=(.*)/s, 2) as [string, string]);
  const decoded = (key: string, value: string): string =>
    (key === 'name' || key === 'description' ? value.replaceAll('+', ' ') : value).replaceAll('\\ ', ' ');
  const fields = Object.fromEntries(
    pairs.toReversed().map(([key, value]) => [key.toLowerCase(), decoded(key.toLowerCase(), value)]),
  );
  const pointerKey = (['manifest', 'zone'] as const).find((key) => fields[key]);
  const mode = pointerKey ? 'pointer' : fields.skill ? 'skill' : fields.type ? 'inline' : undefined;
  const expected = fields.url ? quote(corrected(text)) : undefined;
  const purposeless = fault('no-mode', 'the record has no manifest=, zone=, skill= or type=', {
    found: quote(text),
    expected,
  });
  const stages = { version, secrets, fields: null, mode: mode ? null : purposeless, spelling: doubtsAbout(pairs) };
  return { text, mode, pointer: pointerKey && fields[pointerKey], pointerKey, fields, stages };
}
