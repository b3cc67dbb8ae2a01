import { messageOf } from '../../base/errors.js';
import { decodeRdata } from '../../net/dns-wire.js';
import { rdataOf } from '../../net/zone/rdata.js';
import { linesOf, typeOfWord, ZoneError, ZoneReader } from '../../net/zone/reader.js';
import { bytesOfWord, wordsOf } from '../../net/zone/words.js';
import { inZoneFile } from '../../net/zone/zone-file.js';

export interface WrittenRecord {
  strings: string[];
  line: number;
  /** The name at the start of a zone-file line, completed by `$ORIGIN`. */
  owner?: string;
}

function isZoneLine(text: string): boolean {
  const [, before = '', type = ''] = /^[^\s="]*\s+((?:(?:\d\w*|IN)\s+){0,2})(\S+)\s/i.exec(text) ?? [];
  return /^\$(?:ORIGIN|TTL)\s/i.test(text) || typeOfWord(type, /\bIN\b/i.test(before)) !== undefined;
}

function bareValue(text: string, line: number): WrittenRecord {
  try {
    return { strings: text.startsWith('"') ? wordsOf(text).map(bytesOfWord).map(String) : [text], line };
  } catch (error) {
    throw new ZoneError(line, messageOf(error));
  }
}

/** TXT values as people keep them: bare as in a DNS console, quoted as `dig` prints them, or as lines of a zone file. */
export function readTxtFile(file: string, text: string): WrittenRecord[] {
  return inZoneFile(file, () => {
    const reader = new ZoneReader();
    const records = linesOf(text).flatMap((whole, index): WrittenRecord[] => {
      const isNote = /^\s*(?:[;#]|\$(?!ORIGIN|TTL)|$)/i.test(whole);
      const inZone = reader.isInRecord || (!isNote && isZoneLine(whole));
      const record = reader.read(inZone ? whole : '');
      if (!inZone && !isNote) return [bareValue(whole.trim(), index + 1)];
      if (record?.type !== 'TXT') return [];
      const strings = (decodeRdata('TXT', rdataOf(record) as Buffer) as Buffer[]).map(String);
      return [{ strings, line: record.line, owner: record.name || '@' }];
    });
    reader.end();
    return records;
  });
}
