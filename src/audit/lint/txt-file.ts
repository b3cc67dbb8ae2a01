import { messageOf, UsageError } from '../../base/errors.js';
import { bytesOfWord } from '../../base/zone-text.js';

export interface WrittenRecord {
  strings: string[];
  line: number;
  /** The name at the start of a zone-file line, completed by `$ORIGIN`. */
  owner?: string;
}

const STRING_BYTES = 255;
const WORD = /"(?:[^"\\]|\\.)*"|;.*|(?:[^\s"();\\]|\\.)+|[()"]/g;
/** Only a known type tells a zone-file line from a bare value, unless the class stands before it. */
const TYPES = 'TXT|SRV|A|AAAA|CNAME|DNAME|NS|MX|SOA|PTR|CAA|TLSA|SSHFP|HTTPS|SVCB|C?DS|C?DNSKEY|RRSIG|NSEC3?';
const ZONE_LINE = new RegExp(
  String.raw`^(\S*)\s+(?:(?:\d[\dsmhdw]*|IN)\s+){0,2}(${TYPES}|(?<=\sIN\s+)[A-Z]\w*)\s+(.*)$`,
  'i',
);

/** The words of a record in zone-file form. Parentheses let it run on over the lines that follow. */
function wordsFrom(first: string, following: string[]): { words: string[]; extraLines: number } {
  const wordsIn = (text: string): string[] => (text.match(WORD) ?? []).filter((word) => !word.startsWith(';'));
  const words = wordsIn(first);
  let extraLines = 0;
  while (words.includes('(') && !words.includes(')')) {
    const next = following[extraLines++];
    if (next === undefined) throw new Error('a parenthesis is not closed');
    words.push(...wordsIn(next));
  }
  if (words.includes('"')) throw new Error('a quote is not closed');
  return { words: words.filter((word) => word !== '(' && word !== ')'), extraLines };
}

function nameUnder(origin: string | undefined, name: string | undefined): string | undefined {
  if (origin === undefined || name === undefined || name.endsWith('.')) return name;
  return name === '@' ? origin : `${name}.${origin.replace(/^\./, '')}`;
}

/** TXT values as people keep them: bare as in a DNS console, quoted as `dig` prints them, or as lines of a zone file. */
export function readTxtFile(file: string, text: string): WrittenRecord[] {
  const lines = text.split(/\r\n?|\n/);
  const records: WrittenRecord[] = [];
  let owner: string | undefined;
  let origin: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const whole = lines[index] as string;
    const line = index + 1;
    origin = /^\$ORIGIN\s+([^\s;]+)/i.exec(whole)?.[1] ?? origin;
    if (/^\s*(?:[;#$]|$)/.test(whole)) continue;
    const [, name, type = 'TXT', data = whole.trim()] =
      (whole.split(/\s/)[0]?.includes('=') ? null : ZONE_LINE.exec(whole)) ?? [];
    if (name === undefined && !data.startsWith('"')) {
      records.push({ strings: [data], line });
      continue;
    }
    try {
      const { words, extraLines } = wordsFrom(data, data.includes('(') ? lines.slice(line) : []);
      index += extraLines;
      owner = name === '' ? owner : nameUnder(origin, name);
      if (type.toUpperCase() !== 'TXT') continue;
      const strings = words.map(bytesOfWord);
      // A DNS console splits a long value by itself, but a name server refuses the zone.
      if (name !== undefined && strings.some(({ length }) => length > STRING_BYTES)) {
        throw new Error(`a string holds ${STRING_BYTES} bytes at most; split this one into several, each in quotes`);
      }
      records.push({ strings: strings.map(String), line, owner });
    } catch (error) {
      throw new UsageError(`${file}:${line}: ${messageOf(error)}`);
    }
  }
  return records;
}
