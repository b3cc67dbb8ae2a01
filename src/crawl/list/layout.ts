import type { Options } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { UsageError } from '../../base/errors.js';
import { quote } from '../../base/secrets.js';
import { namesTarget, readEntry, tidy } from './entry.js';

/** Where the domains are in a list. */
export interface Layout {
  /** Not set when each line is one entry. */
  delimiter?: string;
  /** Counts from 0. */
  column: number;
  /** How many rows of titles and headers come first. */
  preamble: number;
  heading?: string;
  hasHashRanks?: boolean;
}

/** What is assumed when no domain has been seen. */
export const PLAIN: Layout = { column: 0, preamble: 0 };

type Row = string[];

const DELIMITERS = [',', ';', '\t', '|', ' '];
const SAMPLE_ROWS = 300;
const MOST_COLUMNS = 500;
const LONGEST_PREAMBLE = 30;
const LONGEST_ROW = 2 ** 20;
const DOMAIN_HEADING = /^domains?(?: ?names?)?$/;
const HEADING = /^(?:[a-z]+ )?(?:domain|host|site|website|url|origin|fqdn|name|target|address)s?(?: ?names?)?$/;

/** A run of spaces is one divider, and the words of a closing comment are no cells. */
function wordsOf(row: Row): Row {
  const words = row.filter((cell) => cell !== '');
  const comment = words.findIndex((word, index) => index > 0 && word.startsWith('#'));
  return comment < 0 ? words : words.slice(0, comment);
}

export function csvOptions(delimiter: string | undefined): Options {
  return {
    // In a plain list, a stray quote must not swallow the lines that follow.
    ...(delimiter === undefined
      ? { delimiter: '\0', quote: false }
      : { delimiter, ltrim: delimiter !== '\t' && delimiter !== ' ' }),
    ...(delimiter === ' ' && { on_record: wordsOf }),
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: LONGEST_ROW,
  };
}

/** A spreadsheet's `#N/A` is a cell like any other. So is `#1`, in a table whose ranks are all written so. */
export function isComment([first = '', ...rest]: Row, { hasHashRanks }: Pick<Layout, 'hasHashRanks'>): boolean {
  if (!/^\s*(?:#|\/\/\s)/.test(first)) return false;
  return rest.length === 0 || !(/^#(?:N\/A|[A-Z/0]+[!?]|##+)$/.test(first) || (hasHashRanks && /^#\d+$/.test(first)));
}

/**
 * Whether a stray quote has run on to another, taking in the rows between. The parser forgives a closing quote in
 * mid-cell, and then leaves the opening one in place.
 */
export function swallowsRows(cell: string, { delimiter, column }: Layout): boolean {
  if (delimiter === undefined || !cell.startsWith('"')) return false;
  const rows = cell.split(/[\r\n]+/).map((line) => line.split(delimiter));
  return rows.slice(1).some((row) => namesTarget((delimiter === ' ' ? wordsOf(row) : row)[column]));
}

function headingOf(cell = ''): string {
  return tidy(cell.replace(/^#/, ''))
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');
}

interface TableGuess {
  delimiter?: string;
  rows: Row[];
  hasHashRanks: boolean;
  /** For each column, how many rows name a target there. */
  scores: number[];
  best: number;
}

function readAs(sample: string, delimiter?: string): TableGuess {
  const rows: Row[] = parse(sample, { ...csvOptions(delimiter), skip_records_with_error: true });
  const hasHashRanks = !rows.some(([first = '']) => /^\d+$/.test(first));
  const data = rows
    .filter((row) => !isComment(row, { hasHashRanks }) && row.some((cell) => cell.trim()))
    .slice(0, SAMPLE_ROWS);
  const width = Math.min(MOST_COLUMNS, Math.max(0, ...data.map((row) => row.length)));
  const isTable = delimiter === undefined || width > 1;
  const hits = Array.from({ length: isTable ? width : 0 }, (_, column) =>
    data.filter((row) => namesTarget(row[column])),
  );
  // A separator on a few lines is a slip in a plain list. Those lines are then shown as unusable, not cut short.
  const isSplit = (found: Row[]): boolean =>
    !delimiter || found.filter((row) => row.length > 1).length * 2 > found.length;
  const scores = hits.map((found) => (isSplit(found) ? found.length : 0));
  return { delimiter, rows, hasHashRanks, scores, best: Math.max(0, ...scores) };
}

/** The reading that finds the most domains in one column. */
function bestReading(sample: string): TableGuess {
  const plain = readAs(sample);
  // A URL can take in a comma and what follows, so a tie goes to the table. Spaces have to do better.
  const tables = DELIMITERS.filter((delimiter) => sample.includes(delimiter))
    .map((delimiter) => readAs(sample, delimiter))
    .filter(({ delimiter, best }) => best > 0 && best >= plain.best + Number(delimiter === ' '));
  return tables.sort((left, right) => right.best - left.best)[0] ?? plain;
}

/** The index of the header row, or -1. */
function headerIndex({ rows, delimiter, hasHashRanks }: TableGuess, column: number): number {
  const firstData = rows.findIndex((row) => !isComment(row, { hasHashRanks }) && namesTarget(row[column]));
  const isWords = (row: Row): boolean =>
    delimiter !== undefined &&
    row.filter((cell) => cell.trim()).length > 1 &&
    row.every((cell) => !/^[\d.,\s]+$/.test(cell.trim()) && !namesTarget(cell));
  const top = rows.slice(0, LONGEST_PREAMBLE);
  // Notes above a table may mention a domain, so its header can come after the first one.
  const named = top.findIndex(
    (row, index) =>
      (index < firstData && HEADING.test(headingOf(row[column]))) ||
      (isWords(row) &&
        DOMAIN_HEADING.test(headingOf(row[column])) &&
        index < firstData + 5 &&
        !top.slice(0, firstData).some(isWords)),
  );
  if (named >= 0) return named;
  return top.findLastIndex((row, index) => index < firstData && isWords(row) && /^[^.]+$/.test(row[column] ?? ''));
}

function layoutAt(reading: TableGuess, column: number, header = headerIndex(reading, column)): Layout {
  return {
    delimiter: reading.delimiter,
    hasHashRanks: reading.hasHashRanks,
    column,
    preamble: header + 1,
    heading: reading.rows[header]?.[column]?.trim(),
  };
}

export function describeColumn({ column, heading }: Layout): string {
  return heading ? `${column + 1} (${quote(heading)})` : `${column + 1}`;
}

function askedLayout(reading: TableGuess, asked: string, label: string): Layout {
  if (/^[1-9]\d*$/.test(asked)) {
    if (reading.scores[Number(asked) - 1]) return layoutAt(reading, Number(asked) - 1);
    throw new UsageError(`--column ${asked}: ${label} has no domains in that column`);
  }
  const isAsked = (cell: string): boolean => headingOf(cell) === headingOf(asked);
  const header = reading.rows.slice(0, LONGEST_PREAMBLE).findIndex((row) => row.some(isAsked));
  const row = reading.rows[header];
  if (!row) throw new UsageError(`--column: ${label} has no column ${quote(asked)}; give a header, or a number from 1`);
  if (row.filter(isAsked).length === 1) return layoutAt(reading, row.findIndex(isAsked), header);
  throw new UsageError(`--column: ${label} has several columns named ${quote(asked)}; give the number of one`);
}

/** Works out the layout from the first lines. Where they leave the column open, it is not guessed. */
export function findLayout(sample: string, label: string, asked?: string): Layout {
  const reading = bestReading(sample);
  if (asked !== undefined) return askedLayout(reading, asked.trim(), label);
  const filled = reading.scores.flatMap((score, column) => (score > 0 ? layoutAt(reading, column) : []));
  const named = filled.filter(({ heading }) => DOMAIN_HEADING.test(headingOf(heading)));
  const likely =
    named.length > 0 ? named : filled.filter(({ column }) => (reading.scores[column] ?? 0) * 2 >= reading.best);
  const [first = PLAIN, ...others] = likely;

  const targetsIn = ({ column }: Layout): string =>
    String(
      reading.rows.slice(0, SAMPLE_ROWS).map((row) => namesTarget(row[column]) && readEntry(tidy(row[column] ?? ''))),
    );
  if (others.every((other) => targetsIn(other) === targetsIn(first))) return first;
  const columns = likely.slice(0, 6).map(describeColumn).join(' and ');
  throw new UsageError(`${label} has domains in columns ${columns}; choose one with --column`);
}
