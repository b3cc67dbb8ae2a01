import { UsageError } from '../../base/errors.js';
import { isAtOrUnder } from '../../base/names.js';
import { ZoneError, ZoneReader, type ZoneRecord } from '../../net/zone/reader.js';
import { type Entries, type Entry, entryAt, type Reading } from './entry.js';

/** Longer than the reader lets a record be, so that it refuses a line that never ends. */
const LONGEST_LINE = 2 ** 20;

async function* linesIn(text: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = '';
  for await (const piece of text) {
    // A CR at the very end may be half of a CRLF.
    const lines = (rest + piece).split(/\r\n|\n|\r(?!$)/);
    rest = (lines.at(-1) ?? '').length > LONGEST_LINE ? '' : (lines.pop() ?? '');
    yield lines;
  }
  yield [rest];
}

/** The names that a zone delegates: the owners of NS records below its apex. Glue and NSEC3 hashes are no domains. */
export async function* zoneEntries(text: AsyncIterable<string>, reading: Reading): Entries {
  const reader = new ZoneReader();
  let apex: string | undefined;
  let latest: string | undefined;
  const delegatedBy = ({ name, type, words, origin, line }: ZoneRecord): Entry[] => {
    if (words.length === 0) throw new ZoneError(line, 'the record has no data');
    if (type === 'SOA') apex ??= name;
    if (apex === '')
      throw new ZoneError(line, 'the zone has no name; start the file with a line such as "$ORIGIN com."');
    const top = apex ?? origin;
    if (type !== 'NS' || name === latest || name === top || !isAtOrUnder(name, top)) return [];
    // An excerpt may have the top-level domain's own NS records, and no SOA.
    if (apex === undefined && words[0]?.endsWith('.') && origin === '' && !name.includes('.')) return [];
    latest = name;
    return [entryAt(`line ${line}`, name)];
  };
  try {
    for await (const lines of linesIn(text)) {
      yield lines.flatMap((line) => {
        const record = reader.read(line);
        return record ? delegatedBy(record) : [];
      });
    }
    reader.end();
    reading.mayBeEmpty = apex !== undefined;
  } catch (error) {
    throw error instanceof ZoneError ? new UsageError(`${reading.label}, line ${error.line}: ${error.message}`) : error;
  }
}
