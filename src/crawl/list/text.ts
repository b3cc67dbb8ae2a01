import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { UsageError } from '../../base/errors.js';
import { type Entries, type Entry, type Reading, readEntry, tidy } from './entry.js';
import { csvOptions, describeColumn, findLayout, isComment, type Layout, PLAIN, swallowsRows } from './layout.js';

const SAMPLE_LENGTH = 2 ** 16;
const BATCH = 2000;

/** Read as a table, these would give name servers or a part of the names. A registry's zone is often `com.txt.gz`. */
const OTHER_FORMATS: [sign: RegExp, what: string, format: string][] = [
  [/^[^#\n]*[ \t]in[ \t]+soa[ \t]|^\$(?:origin|ttl)[ \t]/im, 'a zone file', 'zone'],
  [/^\s*(?:\[\s*)?\{\s*"/, 'JSON', 'json'],
];

function entryIn(row: string[], layout: Layout): string | UsageError | undefined {
  if (isComment(row, layout)) return undefined;
  if (row[0]?.startsWith('sep=')) return undefined;
  const cell = row[layout.column] ?? '';
  const text = tidy(cell);
  if (cell.includes('\ufffd')) return new UsageError('this line is not UTF-8 text; save the list as UTF-8');
  if (text !== '') return readEntry(text);
  const isBlank = row.every((other) => tidy(other) === '');
  return isBlank ? undefined : new UsageError(`column ${layout.column + 1} is empty`);
}

async function* entriesOf(rows: AsyncIterable<string[]>, layout: Layout, label: string): Entries {
  const batch: Entry[] = [];
  let line = 1;
  let index = 0;
  try {
    for await (const row of rows) {
      if (row.some((cell) => swallowsRows(cell, layout))) {
        throw new UsageError(`${label}, line ${line}: a quote is not closed`);
      }
      const entry = index++ < layout.preamble ? undefined : entryIn(row, layout);
      if (entry) batch.push(typeof entry === 'string' ? entry : { place: `line ${line}`, why: entry.message });
      if (batch.length === BATCH) yield batch.splice(0);
      line++;
      if (layout.delimiter) for (const cell of row) if (cell.includes('\n')) line += cell.split('\n').length - 1;
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause = error.code === 'CSV_MAX_RECORD_SIZE' ? 'a row is over 1 MiB long, or ' : '';
    throw new UsageError(`${label}, line ${Math.max(line, Number(error.records) + 1)}: ${cause}a quote is not closed`);
  }
  yield batch;
}

/** What a program hands over, each as if it were a line. */
export function givenEntries(given: Iterable<string> | AsyncIterable<string>, label: string): Entries {
  async function* rows(): AsyncGenerator<string[]> {
    for await (const entry of given) yield [entry];
  }
  return entriesOf(rows(), PLAIN, label);
}

/** One name a line, or a table, as people save them. */
export async function* textEntries(text: AsyncGenerator<string, undefined>, reading: Reading): Entries {
  const { label, column, notify } = reading;
  let start = '';
  let isWhole = false;
  while (start.length < SAMPLE_LENGTH && !isWhole) {
    const { value = '', done = false } = await text.next();
    start += value;
    isWhole = done;
  }
  const [, what, format] = OTHER_FORMATS.find(([sign]) => sign.test(start.slice(0, 4096))) ?? [];
  if (format) throw new UsageError(`${label} is ${what}; give --list-format ${format}`);
  const lastBreak = Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r'));
  const layout = findLayout(isWhole ? start : start.slice(0, lastBreak + 1), label, column);
  if (layout.heading && layout.delimiter) notify(`${label}: reading column ${describeColumn(layout)}`);
  const parser = parse(csvOptions(layout.delimiter));
  parser.write(start);
  yield* entriesOf(
    pipeline(text, parser, () => {}),
    layout,
    label,
  );
}
