import { messageOf } from '../../base/errors.js';
import { isAtOrUnder } from '../../base/names.js';
import { rdataOf } from '../../net/zone/rdata.js';
import { linesOf, typeOfWord, ZoneError, ZoneReader } from '../../net/zone/reader.js';
import { bytesOfWord, wordsOf } from '../../net/zone/words.js';
import { inZoneFile, type LoadedRecord, withoutRepeats } from '../../net/zone/zone-file.js';

export interface RecordFile {
  /** TXT values that stand alone on a line, with no name. */
  values: { strings: string[]; line: number }[];
  records: LoadedRecord[];
  /** The name of its SOA record, if the file is a whole zone. */
  apex?: string;
}

/** The types that lint reads. A fault in any other is the business of a name server. */
const READ = ['TXT', 'SRV', 'A', 'AAAA', 'CNAME'];
const NOTE = /^\s*(?:[;#]|$)/;
/** `$INCLUDE` and `$GENERATE`, which add records that we do not see. */
const OTHER_DIRECTIVE = /^\s*\$(?!ORIGIN|TTL)/i;

function isZoneLine(text: string): boolean {
  const [, before = '', type = ''] = /^[^\s="]*\s+((?:(?:\d\w*|IN)\s+){0,2})(\S+)\s/i.exec(text) ?? [];
  return /^\s*\$/.test(text) || typeOfWord(type, /\bIN\b/i.test(before)) !== undefined;
}

function bareValue(text: string, line: number): RecordFile['values'][number] {
  try {
    return { strings: text.startsWith('"') ? wordsOf(text).map(bytesOfWord).map(String) : [text], line };
  } catch (error) {
    throw new ZoneError(line, messageOf(error));
  }
}

/** A console lists records under their full names, with no final dot. Nothing else in such a list marks a zone file. */
function isPasted(lines: string[], records: LoadedRecord[], origin: string): boolean {
  const isInFull = ({ name, type }: LoadedRecord): boolean =>
    type !== 'SOA' && isAtOrUnder(name, `${origin}.${origin}`);
  return records.every(isInFull) && !lines.some((line) => /^\s*\$/.test(line));
}

/** DNS records as people keep them: TXT values bare as in a console or quoted as `dig` prints them, or a zone file. */
export function readRecordFile(file: string, text: string, origin?: string): RecordFile {
  const lines = linesOf(text);
  const { values, records }: RecordFile = { values: [], records: [] };
  inZoneFile(file, () => {
    const reader = new ZoneReader(origin);
    for (const [index, line] of lines.entries()) {
      const isPassedOver = NOTE.test(line) || OTHER_DIRECTIVE.test(line);
      const isInZone = reader.isInRecord || (!isPassedOver && isZoneLine(line));
      // The reader counts lines, so it gets a blank for each that is not its own.
      const record = reader.read(isInZone ? line : '');
      if (record) records.push({ ...record, rdata: READ.includes(record.type) ? rdataOf(record) : undefined });
      else if (!isInZone && !isPassedOver) values.push(bareValue(line.trim(), index + 1));
    }
    reader.end();
  });
  if (origin && isPasted(lines, records, origin)) return readRecordFile(file, text);
  const isPart = lines.some((line) => OTHER_DIRECTIVE.test(line));
  const apex = isPart ? undefined : records.find(({ type }) => type === 'SOA')?.name || undefined;
  return { values, records: withoutRepeats(records), apex };
}
