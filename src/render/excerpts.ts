import { maskSecrets } from '../base/secrets.js';
import { plural } from '../base/values.js';
import type { HttpExchange } from '../model/evidence.js';
import type { Position } from '../model/problems.js';

const MOST = { lineCharacters: 240, onlyLineCharacters: 600, beforeValue: 100 };

interface Body {
  lines: string[];
  /** Masking has moved its text, so a position no longer finds its value. */
  isMasked: boolean;
}

/** A response's masked lines, or why there are none to show. */
export function bodyOf({ response }: HttpExchange, withhold: boolean): Body | string | undefined {
  if (response?.oversized) return 'The body was over the size limit, and was not kept.';
  if (!response?.body) return undefined;
  if (withhold) return 'The body is withheld, as this report holds a secret.';
  if (response.encoding === 'base64') {
    return `The body is ${plural(Buffer.byteLength(response.body, 'base64'), 'byte')} that are not UTF-8 text.`;
  }
  const masked = maskSecrets(response.body);
  // Columns are counted after a byte order mark.
  return { lines: masked.replace(/^\ufeff|\r?\n$/g, '').split(/\r\n|\r|\n/), isMasked: masked !== response.body };
}

/** A string, a number or word, or any one character. */
const TOKEN = /"(?:[^"\\]|\\.)*"?|[\w.+-]+|./gsu;

/** The length of the JSON value that a text starts with, or of the text if the value goes on past it. */
function valueLength(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (depth <= 0) return index + token.length;
  }
  return text.length;
}

/** A line's text; for the line at fault, what comes before the value, the value, and what follows. */
type Parts = [string, string?, string?];

/** A long line is cut to the part that matters. */
function partsOf(line: string, width: number, column?: number): Parts {
  const start = Math.max(0, Math.min((column ?? 1) - 1, line.length));
  const from = line.length > width ? Math.max(0, start - MOST.beforeValue) : 0;
  const to = from + width;
  const [opening, closing] = [from > 0 ? '…' : '', line.length > to ? '…' : ''];
  if (column === undefined) return [line.slice(0, to) + closing];
  const end = start + valueLength(line.slice(start, to));
  return [opening + line.slice(from, start), line.slice(start, end), line.slice(end, to) + closing];
}

interface Excerpt {
  lines: { number: number; parts: Parts }[];
  total: number;
}

/** Up to `most` lines: those round a position, or else the first. */
export function excerptOf({ lines: all, isMasked }: Body, most: number, at?: Partial<Position>): Excerpt {
  const start = Math.max(0, Math.min((at?.line ?? 1) - 4, all.length - most));
  const width = all.length === 1 ? MOST.onlyLineCharacters : MOST.lineCharacters;
  const lines = all.slice(start, start + most).map((line, index) => {
    const number = start + index + 1;
    return { number, parts: partsOf(line, width, number === at?.line && !isMasked ? (at.column ?? 1) : undefined) };
  });
  return { lines, total: all.length };
}
