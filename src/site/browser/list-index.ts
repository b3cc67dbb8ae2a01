import {
  type IndexLayout,
  partFile,
  ROWS_PER_PART,
  type Shard,
  SPOTS_PER_ROW,
  shardFile,
  shardOf,
  spotOf,
  type Term,
  term,
} from '../search/terms.js';

/** A `phrase` is stems that follow each other. */
export type Query = Term | { all: Query[] } | { any: Query[] } | { phrase: string[] };

const loads = new Map<string, Promise<unknown>>();
const loaded = new Map<string, unknown>();
Object.assign(globalThis, { assayLoaded: (file: string, data: unknown) => loaded.set(file, data) });

/** A file that failed is asked for again by the next search. */
function load<T>(file: string): Promise<T> {
  const loading =
    loads.get(file) ??
    new Promise((onload, onerror) => {
      document.head.append(Object.assign(document.createElement('script'), { src: file, onload, onerror }));
    }).then(() => loaded.get(file) ?? Promise.reject());
  loads.set(file, loading);
  loading.catch(() => loads.delete(file));
  return loading as Promise<T>;
}

/** Reads what `writeIndex` wrote. Rows are known by their numbers. */
export class ListIndex {
  constructor(private readonly layout: IndexLayout) {}

  async find(query: Query): Promise<Set<number>> {
    if (typeof query === 'string') {
      const shard = await load<Shard>(shardFile(this.layout, shardOf(this.layout, query)));
      const rows = new Set<number>();
      let row = 0;
      for (const gap of shard[query] ?? []) {
        row += gap;
        rows.add(row);
      }
      return rows;
    }
    if ('phrase' in query) return this.withPhrase(query.phrase);
    const found = await Promise.all(('all' in query ? query.all : query.any).map((part) => this.find(part)));
    if ('any' in query) return new Set(found.flatMap((rows) => [...rows]));
    const [fewest = [], ...others] = found.sort((a, b) => a.size - b.size);
    return new Set([...fewest].filter((row) => others.every((rows) => rows.has(row))));
  }

  private async withPhrase(stems: string[]): Promise<Set<number>> {
    const [starts = [], ...later] = await Promise.all(stems.map((stem) => this.find(term('spot', stem))));
    const rowOf = (spot: number): number => Math.floor(spot / SPOTS_PER_ROW);
    const goesOn = (start: number): boolean =>
      later.every((spots, index) => spots.has(spotOf(rowOf(start), start + index + 1)));
    return new Set([...starts].filter(goesOn).map(rowOf));
  }

  /** By the sum of the points that each row has, the most first. */
  async sorted(rows: Iterable<number>, points: [Query, number][]): Promise<number[]> {
    const sets = await Promise.all(points.map(([query]) => this.find(query)));
    const scored = [...rows].map((row) => ({
      row,
      score: points.reduce((sum, [, worth], index) => sum + (sets[index]?.has(row) ? worth : 0), 0),
    }));
    return scored.sort((a, b) => b.score - a.score || a.row - b.row).map(({ row }) => row);
  }

  /** The build has escaped it, as it does the pages. */
  async markupOf(row: number): Promise<string> {
    return (await load<string[]>(partFile(this.layout, row)))[row % ROWS_PER_PART] ?? '';
  }
}
