import { messageOf, UsageError } from '../errors.js';
import { bytesOfWord } from '../zone-text.js';

export interface WrittenRecord {
  strings: string[];
  line: number;
  /** The name at the start of a zone-file line. */
  owner?: string;
}

const WORD = /"(?:[^"\\]|\\.)*"|;.*|(?:[^\s"();\\]|\\.)+|[()"]/g;
const ZONE_LINE = /^(\S*)\s+(?:(?:\d+[smhdw]?|IN)\s+){0,2}(TXT|SRV|A|AAAA|CNAME|NS|MX|SOA|CAA|TLSA|DS)\s+(.*)$/i;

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

/** TXT values as people keep them: bare as in a DNS console, quoted as `dig` prints them, or as lines of a zone file. */
export function readTxtFile(file: string, text: string): WrittenRecord[] {
  const lines = text.split(/\r\n?|\n/);
  const records: WrittenRecord[] = [];
  let owner: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const whole = lines[index] as string;
    const line = index + 1;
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
      owner = name === '' ? owner : name;
      if (type.toUpperCase() === 'TXT')
        records.push({ strings: words.map((word) => String(bytesOfWord(word))), line, owner });
    } catch (error) {
      throw new UsageError(`${file}:${line}: ${messageOf(error)}`);
    }
  }
  return records;
}
