import { readName } from '../dns-wire.js';

const SPECIAL = /["();\\\u00a0]/;
const PLAIN_WORD = /[^ \t\r]+/g;
const WORD = /"(?:[^"\\]|\\.)*"|;.*|(?:[^ \t\r"();\\]|\\.)+|[()"\\]/gs;

/** The words of one line as they are written, without its comment. A parenthesis is a word of its own. */
export function wordsOf(line: string): string[] {
  if (!SPECIAL.test(line)) return line.match(PLAIN_WORD) ?? [];
  const words = (line.match(WORD) ?? []).filter((word) => !word.startsWith(';'));
  if (words.includes('"')) throw new Error('a quote is not closed');
  if (words.includes('\\')) throw new Error('a backslash ends the line; use parentheses to continue a record');
  if (words.some((word) => !word.startsWith('"') && word.includes('\u00a0'))) {
    throw new Error('a non-breaking space stands where a plain one belongs');
  }
  return words;
}

const unquoted = (word: string): string => (word.startsWith('"') ? word.slice(1, -1) : word);

/** The bytes of a word: its quotes removed, and its `\X` and `\DDD` escapes undone. */
export function bytesOfWord(word: string): Buffer {
  const escaped = Buffer.from(unquoted(word)).toString('latin1');
  const plain = escaped.replace(/\\(?:(\d{1,3})|(.))/gs, (_, code?: string, literal?: string) => {
    if (code && (code.length < 3 || Number(code) > 255)) throw new Error(`\\${code} is not a byte, \\000 to \\255`);
    return literal ?? String.fromCharCode(Number(code));
  });
  return Buffer.from(plain, 'latin1');
}

const PLAIN_NAME = /^(?:[\w*-]{1,63}\.)*[\w*-]{1,63}\.?$/;
const LABEL = /(?:[^.\\]|\\.)+/gs;
const LONGEST_LABEL = 63;
const LONGEST_NAME = 253;

/** Spells unusual bytes as a name from the wire has them, and keeps a final dot. */
function respelt(name: string): string {
  if (name === '' || /^\.|\.\./.test(name.replace(LABEL, 'x'))) throw new Error(`"${name}" has an empty label`);
  return name.replace(LABEL, (label) => {
    const bytes = bytesOfWord(label);
    if (bytes.length > LONGEST_LABEL) throw new Error(`a label holds ${LONGEST_LABEL} bytes at most`);
    return readName(Buffer.of(bytes.length, ...bytes, 0), 0).name;
  });
}

/** The full name, spelt as in a `DnsRecord`. A word is relative to the origin, unless it ends in a dot. */
export function nameOfWord(word: string, origin: string): string {
  if (word === '@') return origin;
  if (word === '.') return '';
  const own = PLAIN_NAME.test(word) ? word.toLowerCase() : respelt(unquoted(word));
  const name = own.endsWith('.') ? own.slice(0, -1) : origin === '' ? own : `${own}.${origin}`;
  if (name.length > LONGEST_NAME && name.replace(/\\\d{3}/g, 'x').length > LONGEST_NAME) {
    throw new Error(`a name holds ${LONGEST_NAME} bytes at most`);
  }
  return name;
}
