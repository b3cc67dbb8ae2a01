import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { UsageError } from '../../base/errors.js';
import { digestOfFile, fileError } from '../../base/files.js';
import { maskSecrets } from '../../base/secrets.js';
import { plural } from '../../base/values.js';
import { readEntry, tidy } from './entry.js';
import { csvOptions, describeColumn, findLayout, isComment, type Layout, PLAIN, swallowsRows } from './layout.js';

/** The path of a list file (`-` for standard input), or the entries themselves. */
export type ListSource = string | Iterable<string> | AsyncIterable<string>;

const SAMPLE_LENGTH = 2 ** 16;
const BATCH = 2000;
const UNUSABLE_SHOWN = 20;

async function* textOf(path: string, label: string): AsyncGenerator<string, undefined> {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of path === '-' ? process.stdin : createReadStream(path)) {
      if (bytes.includes(0)) throw new Error('it is not UTF-8 text; unpack it, or save it as "CSV UTF-8"');
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    throw fileError('read', label, error);
  }
}

async function* rowsOf(entries: Exclude<ListSource, string>): AsyncGenerator<string[]> {
  for await (const entry of entries) yield [entry];
}

/** A list as people save them, read once and never held whole. */
export class TargetList {
  usable = 0;
  unusable = 0;
  /** Set when the start of it already shows that it holds no domain. */
  isEmpty = false;
  /** Tells whether a file is one that was read before. A stream has none. */
  digest?: string;

  private constructor(
    readonly label: string,
    private readonly layout: Layout,
    private readonly rows: () => AsyncIterable<string[]>,
    /** Lets go of the file, whether or not it was read. */
    readonly close: () => unknown = () => {},
  ) {}

  /** Reads as far as it takes to refuse a missing, binary or ambiguous file. */
  static async open(source: ListSource, column?: string): Promise<TargetList> {
    if (typeof source !== 'string') return new TargetList('the list', PLAIN, () => rowsOf(source));
    const label = source === '-' ? 'standard input' : source;
    const list = await TargetList.ofText(label, textOf(source, label), column);
    if (source !== '-' && statSync(source).isFile())
      list.digest = await digestOfFile(source, JSON.stringify(list.layout));
    return list;
  }

  static async ofText(label: string, text: AsyncGenerator<string, undefined>, column?: string): Promise<TargetList> {
    const close = () => text.return(undefined);
    try {
      let start = '';
      let isWhole = false;
      while (start.length < SAMPLE_LENGTH && !isWhole) {
        const { value = '', done = false } = await text.next();
        start += value;
        isWhole = done;
      }
      const lastBreak = Math.max(start.lastIndexOf('\n'), start.lastIndexOf('\r'));
      const layout = findLayout(isWhole ? start : start.slice(0, lastBreak + 1), label, column);
      const rows = (): AsyncIterable<string[]> => {
        const parser = parse(csvOptions(layout.delimiter));
        parser.write(start);
        return pipeline(text, parser, () => {});
      };
      const isUsable = (line: string): boolean => typeof readEntry(tidy(line)) === 'string';
      const isEmpty = isWhole && layout === PLAIN && !start.split(/[\r\n]/).some(isUsable);
      return Object.assign(new TargetList(label, layout, rows, close), { isEmpty });
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** The names of its targets, in order and in batches, repeats included. */
  async *names(onNotice: (message: string) => void): AsyncGenerator<string[]> {
    const { label, layout } = this;
    if (layout.heading && layout.delimiter) onNotice(`${label}: reading column ${describeColumn(layout)}`);
    const batch: string[] = [];
    let line = 1;
    let index = 0;
    try {
      for await (const row of this.rows()) {
        if (row.some((cell) => swallowsRows(cell, layout))) {
          throw new UsageError(`${label}, line ${line}: a quote is not closed`);
        }
        const entry = index++ < layout.preamble ? undefined : this.entryIn(row);
        if (typeof entry === 'string') {
          this.usable++;
          if (batch.push(entry) === BATCH) yield batch.splice(0);
        } else if (entry && ++this.unusable <= UNUSABLE_SHOWN) {
          onNotice(`${label}, line ${line}: ${maskSecrets(entry.message)}`);
        }
        line++;
        if (layout.delimiter) for (const cell of row) if (cell.includes('\n')) line += cell.split('\n').length - 1;
      }
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      const cause = error.code === 'CSV_MAX_RECORD_SIZE' ? 'a row is over 1 MiB long, or ' : '';
      throw new UsageError(
        `${label}, line ${Math.max(line, Number(error.records) + 1)}: ${cause}a quote is not closed`,
      );
    }
    yield batch;
    const rest = this.unusable > UNUSABLE_SHOWN ? `; the first ${UNUSABLE_SHOWN} are shown` : '';
    if (this.unusable > 0) onNotice(`${label}: ${plural(this.unusable, 'unusable line')} skipped${rest}`);
  }

  private entryIn(row: string[]): string | UsageError | undefined {
    if (isComment(row, this.layout)) return undefined;
    if (row[0]?.startsWith('sep=')) return undefined;
    const cell = row[this.layout.column] ?? '';
    const text = tidy(cell);
    if (cell.includes('\ufffd')) return new UsageError('this line is not UTF-8 text; save the list as UTF-8');
    if (text !== '') return readEntry(text);
    const isBlank = row.every((other) => tidy(other) === '');
    return isBlank ? undefined : new UsageError(`column ${this.layout.column + 1} is empty`);
  }
}
