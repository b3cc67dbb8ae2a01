import { remember } from '../../base/values.js';
import type { Html } from '../../render/html/markup.js';
import type { SiteFolder } from '../folder.js';
import { type IndexLayout, partFile, ROWS_PER_PART, shardFile, shardOf, spotOf, type Term, term } from './terms.js';

export interface IndexedRow {
  markup: Html;
  terms: Term[];
  /** Those in which a phrase can be found, in order. No phrase spans an empty one. */
  stems?: string[];
}

const BYTES_PER_SHARD = 40_000;

/** A script and not JSON, since a page opened from a file may not fetch. It is ASCII, whatever charset a host names. */
function scriptOf(file: string, data: unknown): string {
  const spelt = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `assayLoaded(${JSON.stringify(file)}, ${JSON.stringify(data).replace(/[\u007f-\uffff]/g, spelt)});\n`;
}

/** Writes a list in small files, so that a search loads only its own terms and the rows that it shows. */
export async function writeIndex(folder: SiteFolder, path: string, rows: Iterable<IndexedRow>): Promise<IndexLayout> {
  const rowsWith = new Map<Term, number[]>();
  const part: string[] = [];
  let [count, bytes] = [0, 0];
  const endPart = (): Promise<void> => {
    const file = partFile({ path }, count - 1);
    return folder.write(file, scriptOf(file, part.splice(0)));
  };
  const add = (term: Term, entry: number, size: number): void => {
    bytes += remember(rowsWith, term, () => []).push(entry) === 1 ? term.length + 10 : size;
  };
  for (const { markup, terms, stems = [] } of rows) {
    for (const term of new Set(terms)) add(term, count, 3);
    for (const [place, stem] of stems.entries()) if (stem) add(term('spot', stem), spotOf(count, place), 7);
    count++;
    if (part.push(String(markup)) === ROWS_PER_PART) await endPart();
  }
  if (part.length > 0) await endPart();

  const layout = { path, shards: Math.floor(bytes / BYTES_PER_SHARD) + 1 };
  const shards = Array.from({ length: layout.shards }, (): [Term, number[]][] => []);
  for (const [term, own] of rowsWith) shards[shardOf(layout, term)]?.push([term, own]);
  for (const [number, terms] of shards.entries()) {
    const file = shardFile(layout, number);
    const gaps = terms.map(([term, own]) => [term, own.map((row, at) => row - (own[at - 1] ?? 0))]);
    await folder.write(file, scriptOf(file, Object.fromEntries(gaps)));
  }
  return layout;
}
