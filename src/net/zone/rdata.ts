import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { messageOf } from '../../base/errors.js';
import { integers, nameToWire } from '../dns-wire.js';
import { ZoneError, type ZoneRecord } from './reader.js';
import { bytesOfWord, nameOfWord } from './words.js';

const LONGEST_STRING = 255;
const LONGEST_RDATA = 65_535;

function leadingIntegers(words: string[], ...widths: number[]): Buffer {
  return integers(
    ...widths.map((bytes, index): [number, number] => {
      const word = words[index] ?? '';
      if (/^\d+$/.test(word) && Number(word) < 256 ** bytes) return [Number(word), bytes];
      throw new Error(`field ${index + 1} is not a number below ${256 ** bytes}`);
    }),
  );
}

function encodedBytes(words: string[], encoding: 'hex' | 'base64'): Buffer {
  const text = words.join('');
  const pattern = encoding === 'hex' ? /^(?:[0-9a-f]{2})+$/i : /^[a-z0-9+/]+={0,2}$/i;
  if (!pattern.test(text)) throw new Error(`it does not end in ${encoding}`);
  return Buffer.from(text, encoding);
}

function oneName(words: string[], origin: string): Buffer {
  if (words.length !== 1) throw new Error('it does not end in one name');
  return nameToWire(nameOfWord(words[0] as string, origin));
}

function address(words: string[], family: 4 | 6): Buffer {
  const text = words.join(' ');
  if (isIP(text) !== family) throw new Error('it is no address of that family');
  return Buffer.from(ipaddr.parse(text).toByteArray());
}

function characterString(word: string): Buffer {
  const bytes = bytesOfWord(word);
  if (bytes.length <= LONGEST_STRING) return Buffer.of(bytes.length, ...bytes);
  throw new Error(`a string holds ${LONGEST_STRING} bytes at most; split this one into several, each in quotes`);
}

/** RFC 3597: `\#`, a length and hex. */
function genericData(words: string[]): Buffer {
  const bytes = encodedBytes(words.slice(2), 'hex');
  if (String(bytes.length) !== words[1]) throw new Error(`it has ${bytes.length} bytes, and gives another length`);
  return bytes;
}

const ENCODERS: Record<string, (words: string[], origin: string) => Buffer[]> = {
  A: (words) => [address(words, 4)],
  AAAA: (words) => [address(words, 6)],
  NS: (words, origin) => [oneName(words, origin)],
  CNAME: (words, origin) => [oneName(words, origin)],
  DNAME: (words, origin) => [oneName(words, origin)],
  TXT: (words) => words.map(characterString),
  SRV: (words, origin) => [leadingIntegers(words, 2, 2, 2), oneName(words.slice(3), origin)],
  TLSA: (words) => [leadingIntegers(words, 1, 1, 1), encodedBytes(words.slice(3), 'hex')],
  DNSKEY: (words) => [leadingIntegers(words, 2, 1, 1), encodedBytes(words.slice(3), 'base64')],
  DS: (words) => [leadingIntegers(words, 2, 1, 1), encodedBytes(words.slice(3), 'hex')],
};

/**
 * The wire form of a record's data, with names in lower case and not compressed. Undefined for a type that an audit
 * has no use for, such as MX. It throws a `ZoneError`.
 */
export function rdataOf({ type, words, origin, line }: Omit<ZoneRecord, 'name'>): Buffer | undefined {
  const encode = ENCODERS[type];
  if (!encode) return undefined;
  try {
    if (words.length === 0) throw new Error('it is empty');
    const rdata = words[0] === '\\#' ? genericData(words) : Buffer.concat(encode(words, origin));
    if (rdata.length > LONGEST_RDATA) throw new Error(`it holds more than ${LONGEST_RDATA} bytes`);
    return rdata;
  } catch (error) {
    throw new ZoneError(line, `not a usable ${type} record: ${messageOf(error)}`);
  }
}

/** A string of any length as words of a TXT record, split as DNS hosts do. */
export function wordsOfString(bytes: Buffer): string[] {
  const parts = bytes.toString('latin1').match(new RegExp(`.{1,${LONGEST_STRING}}`, 'gs')) ?? [''];
  const escapeOf = (byte: string): string =>
    `\\${/["\\]/.test(byte) ? byte : String(byte.charCodeAt(0)).padStart(3, '0')}`;
  return parts.map((part) => `"${part.replace(/["\\]|[^ -~]/g, escapeOf)}"`);
}
