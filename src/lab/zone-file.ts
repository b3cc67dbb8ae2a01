import ipaddr from 'ipaddr.js';
import { messageOf } from '../base/errors.js';
import { isAtOrUnder } from '../base/names.js';
import { bytesOfWord } from '../base/zone-text.js';
import { isAskable, nameToWire } from '../net/dns-wire.js';

const LONGEST_STRING = 255;

/** A name as a zone file has it: relative to the origin, unless it ends in a dot. */
function absoluteName(text: string, origin: string): string {
  const relative = text === '' || text === '@' ? origin : `${text}.${origin}`;
  const name = (text.endsWith('.') ? text.slice(0, -1) : relative).toLowerCase();
  if (!isAskable(name)) throw new Error(`"${text}" is not a DNS name`);
  return name;
}

export function ownerName(text: string, domain: string): string {
  const name = absoluteName(text, domain);
  if (!isAtOrUnder(name, domain)) throw new Error(`${name} is outside ${domain}; give it a scenario of its own`);
  return name;
}

/** Unsigned integers, each with its width in bytes. */
export function integers(...fields: [value: number, bytes: number][]): Buffer {
  const buffer = Buffer.alloc(fields.reduce((total, [, bytes]) => total + bytes, 0));
  fields.reduce((offset, [value, bytes]) => buffer.writeUIntBE(value, offset, bytes), 0);
  return buffer;
}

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
  return nameToWire(absoluteName(words[0] as string, origin));
}

/** The lab's flags lift the address guard, so any other address would send a client off this machine. */
function loopbackAddress(words: string[], family: typeof ipaddr.IPv4 | typeof ipaddr.IPv6): Buffer {
  const text = words.join(' ');
  if (!family.isValid(text)) throw new Error('it is no address of that family');
  if (ipaddr.process(text).range() !== 'loopback') throw new Error('the lab hands out loopback addresses only');
  return Buffer.from(family.parse(text).toByteArray());
}

/** A string past 255 bytes is split, as DNS hosts do: its length depends on the domain that is filled in. */
function characterStrings(word: string): Buffer[] {
  const plain = bytesOfWord(word).toString('latin1');
  const parts = plain.match(new RegExp(`.{1,${LONGEST_STRING}}`, 'gs')) ?? [''];
  return parts.flatMap((part) => [Buffer.of(part.length), Buffer.from(part, 'latin1')]);
}

const ENCODERS: Record<string, (words: string[], origin: string) => Buffer[]> = {
  A: (words) => [loopbackAddress(words, ipaddr.IPv4)],
  AAAA: (words) => [loopbackAddress(words, ipaddr.IPv6)],
  CNAME: (words, origin) => [oneName(words, origin)],
  TXT: (words) => words.flatMap(characterStrings),
  SRV: (words, origin) => [leadingIntegers(words, 2, 2, 2), oneName(words.slice(3), origin)],
  TLSA: (words) => [leadingIntegers(words, 1, 1, 1), encodedBytes(words.slice(3), 'hex')],
  DNSKEY: (words) => [leadingIntegers(words, 2, 1, 1), encodedBytes(words.slice(3), 'base64')],
  DS: (words) => [leadingIntegers(words, 2, 1, 1), encodedBytes(words.slice(3), 'hex')],
};

export const RECORD_TYPES = Object.keys(ENCODERS);

const WORD = /"(?:[^"\\]|\\.)*"|(?:[^\s"\\]|\\.)+/gs;

/** The wire form of a record's data. It is also the canonical form: names are in lower case and not compressed. */
export function parseRdata(type: string, text: string, origin: string): Buffer {
  try {
    const words = text.match(WORD);
    if (text.replace(WORD, '').trim() !== '') throw new Error('a quote is not closed');
    if (!words) throw new Error('it is empty');
    return Buffer.concat(ENCODERS[type]?.(words, origin) ?? []);
  } catch (error) {
    throw new Error(`not a usable ${type} record: ${messageOf(error)}`);
  }
}
