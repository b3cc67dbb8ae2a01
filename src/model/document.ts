import { isUtf8 } from 'node:buffer';
import { type MemberNode, parse, type ValueNode } from '@humanwhocodes/momoa';
import { LIMITS } from '../base/limits.js';
import { quote } from '../base/secrets.js';
import { pointerTo, stepsOf } from '../base/values.js';
import { fault, type Position, type Problem, pastLimit } from './problems.js';

/** A parsed document that can say where each of its values stands. */
export interface Document {
  value: unknown;
  hasBom: boolean;
  /** Pointers to the members that are written more than once. */
  duplicateKeys(): string[];
  /** The position of the value, or of its nearest ancestor when it is missing. */
  locate(pointer: string): Position | undefined;
}

export type Parsed = { document: Document; problem?: undefined } | { document?: undefined; problem: Problem };

const BOM = '\ufeff';

/** Taken from the text, since a parser drops members that are repeated. `values` is a close upper bound. */
export function measure(text: string): { deepest: number; values: number; members: number } {
  let [depth, deepest, values, members] = [0, 0, 1, 0];
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '}' || character === ']') depth = Math.max(0, depth - 1);
    else if (character === ',') values++;
    else if (character === ':') members++;
    else if (character === '{' || character === '[') {
      deepest = Math.max(deepest, ++depth);
      values++;
    }
  }
  return { deepest, values, members };
}

/** JSON.parse takes any depth, but all that reads a document afterwards recurses. */
export function nestsDeeperThan(text: string, limit: number): boolean {
  return measure(text).deepest > limit;
}

export function looksLikeHtml(text: string): boolean {
  return /^\s*<(?:!doctype\s+html|html|head|body|div|script|meta|title|h1|p>|br|!--)/i.test(text.slice(0, 500));
}

function syntaxErrorOffset(text: string): number | undefined {
  if (measure(text).values > LIMITS.jsonValues) return undefined;
  try {
    parse(text);
  } catch (error) {
    return (error as { offset?: number }).offset;
  }
  return undefined;
}

function positionAt(text: string, offset: number): Position {
  const before = text.slice(0, offset);
  let [line, start] = [1, 0];
  for (const { index, 0: ending } of before.matchAll(/\r\n?|\n/g)) [line, start] = [line + 1, index + ending.length];
  return { line, column: before.length - start + 1 };
}

function syntaxCause(before: string, rest: string, parserMessage: string): string {
  if (parserMessage.startsWith('Bad control'))
    return 'a string holds a raw line break or tab, or lacks its closing quote';
  if (/^Bad (?:escaped|Unicode)/.test(parserMessage)) return 'a backslash in a string must be doubled';
  if (/^\s*$/.test(rest)) return 'it ends before the JSON is complete';
  if (/^,\s*[\]}]/.test(rest) || (/,\s*$/.test(before) && /^[\]}]/.test(rest))) return 'a comma follows the last item';
  if (/^(?:\/[/*]|#)/.test(rest)) return 'JSON has no comments';
  if (/^[“”‘’]/.test(rest)) return 'an editor has made the quotes curly';
  if (rest.startsWith("'")) return 'JSON strings take double quotes';
  if (/[{,]\s*$/.test(before) && /^[a-z_$][\w$]*\s*:/i.test(rest)) return 'JSON names take double quotes';
  if (rest.startsWith('```')) return 'a Markdown code fence was pasted with it';
  if (/^(?:\$\{|<%|<\?php)/.test(rest) || (before.endsWith('{') && /^[{%]/.test(rest)))
    return 'a template was served without being filled in';
  if (/^(?:<<<<<<<|=======)/.test(rest)) return 'it holds a merge conflict';
  if (/^[\u00a0\u200b-\u200d\u2060\ufeff]/.test(rest)) return 'an invisible or non-breaking space stands here';
  if (/^["{]/.test(rest) && /["\]}\del]\s*$/.test(before)) return 'a comma or colon is missing';
  return `unexpected ${quote(/^(?:[\w.+-]{1,12}|.)/su.exec(rest)?.[0])}`;
}

function describeSyntax(text: string, parserMessage: string): Problem {
  if (text.trim() === '') return fault('empty-body', 'the body is empty');
  if (looksLikeHtml(text)) return fault('html-page', 'this is an HTML page, probably a catch-all route');
  if (text.startsWith('version https://git-lfs'))
    return fault('invalid-json', 'this is a Git LFS pointer, not the file');
  // V8 points at the very character, but only some of its messages give a position.
  const stated = /at position (\d+)/.exec(parserMessage)?.[1];
  const offset = parserMessage.includes('end of JSON') ? text.length : Number(stated ?? syntaxErrorOffset(text) ?? 0);
  const cause = syntaxCause(
    text.slice(Math.max(0, offset - 200), offset),
    text.slice(offset, offset + 200),
    parserMessage,
  );
  return fault('invalid-json', `not JSON: ${cause}`, { position: positionAt(text, offset) });
}

function describeEncoding(bytes: Buffer): Problem {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) {
    return fault('not-utf8', 'the body is gzip data, but no Content-Encoding header says so');
  }
  if (bytes.subarray(0, 4).includes(0))
    return fault('not-utf8', 'the file looks like UTF-16; JSON must be saved as UTF-8');
  const text = bytes.toString();
  const position = positionAt(text, text.indexOf('\ufffd'));
  return fault('not-utf8', 'the file is not valid UTF-8; it may have been saved as Latin-1', { position });
}

const keyOf = ({ name }: MemberNode): string => (name.type === 'String' ? name.value : name.name);

/** Each pointer repeats the names above it, which may be megabytes long. */
const POINTER_BUDGET = 2 ** 22;

/** An object or array that the scan is inside, with the name or index that it has reached. */
interface Container {
  step: string | number;
  names?: Set<string>;
}

/** The text must be JSON. It is scanned, since the syntax tree of a signed report may not fit in memory. */
function duplicatesIn(text: string): string[] {
  const found: string[] = [];
  const open: Container[] = [];
  let [spent, start, end] = [0, 0, 0];
  for (let index = 0; index < text.length && spent < POINTER_BUDGET; index++) {
    const [character, inner] = [text[index], open.at(-1)];
    if (character === '"') {
      start = index++;
      while (text[index] !== '"') index += text[index] === '\\' ? 2 : 1;
      end = index + 1;
    } else if (character === '{') open.push({ step: '', names: new Set() });
    else if (character === '[') open.push({ step: 0 });
    else if (character === '}' || character === ']') open.pop();
    else if (character === ',' && typeof inner?.step === 'number') inner.step++;
    else if (character === ':' && inner?.names) {
      const name: string = JSON.parse(text.slice(start, end));
      inner.step = name;
      if (inner.names.has(name)) {
        const pointer = pointerTo(...open.map(({ step }) => step));
        found.push(pointer);
        spent += pointer.length;
      }
      inner.names.add(name);
    }
  }
  return found;
}

/** What is kept of a syntax tree, which takes several times the memory. */
interface PlaceInText extends Position {
  items?: PlaceInText[];
  members?: Map<string, PlaceInText>;
}

function placeOf(node: ValueNode): PlaceInText {
  const { line, column } = node.loc.start;
  if (node.type === 'Array') return { line, column, items: node.elements.map(({ value }) => placeOf(value)) };
  if (node.type !== 'Object' || node.members.length === 0) return { line, column };
  return { line, column, members: new Map(node.members.map((item) => [keyOf(item), placeOf(item.value)])) };
}

function membersIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const items = Object.values(value);
  return items.reduce((sum: number, item) => sum + membersIn(item), Array.isArray(value) ? 0 : items.length);
}

/** A sound document needs no scan: if parsing dropped none of the members that are written, none is repeated. */
function documentOf(text: string, value: unknown, hasBom: boolean, written: ReturnType<typeof measure>): Document {
  let duplicates: string[] | undefined = membersIn(value) < written.members ? undefined : [];
  let root: PlaceInText | undefined;
  return {
    value,
    hasBom,
    duplicateKeys() {
      duplicates ??= duplicatesIn(text);
      return duplicates;
    },
    locate(pointer) {
      // The syntax tree takes hundreds of bytes for each value.
      if (written.values > LIMITS.jsonValues) return undefined;
      root ??= placeOf(parse(text).body);
      let place = root;
      for (const step of stepsOf(pointer)) {
        const child = place.items?.[Number(step)] ?? place.members?.get(step);
        if (!child) break;
        place = child;
      }
      return { line: place.line, column: place.column };
    },
  };
}

/** A document that is the body of an exchange's reply, as its positions then say. */
export function servedIn<D extends Pick<Document, 'locate'>>(exchange: string | undefined, document: D): D {
  const locate = (pointer: string): Position | undefined => {
    const position = document.locate(pointer);
    return position && { ...position, exchange };
  };
  return exchange ? { ...document, locate } : document;
}

/** Reads strictly, and names the cause of a fault. A byte order mark is noted, and the rest is still read. */
export function parseJson(bytes: Buffer, { isFetched = false } = {}): Parsed {
  if (!isUtf8(bytes) || bytes.subarray(0, 2).includes(0)) return { problem: describeEncoding(bytes) };
  const whole = bytes.toString();
  const hasBom = whole.startsWith(BOM);
  const text = hasBom ? whole.slice(1) : whole;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { problem: describeSyntax(text, (error as Error).message) };
  }
  const written = measure(text);
  if (written.deepest > LIMITS.jsonDepth) return { problem: pastLimit('jsonDepth', 'the document') };
  // Our own reports hold more.
  if (isFetched && written.values > LIMITS.jsonValues) return { problem: pastLimit('jsonValues', 'the document') };
  return { document: documentOf(text, value, hasBom, written) };
}
