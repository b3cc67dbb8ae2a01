import { grouped } from '../../base/values.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { heading } from '../../render/html/parts.js';
import { sum } from '../summary.js';

/** Rounding never turns some into none, or most into all. */
export function percent(part: number, whole: number): string {
  if (whole === 0) return '–';
  const value = (100 * part) / whole;
  if (value > 99.9 && part < whole) return '>99.9%';
  const digits = value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 1 };
  return `${value.toLocaleString('en-US', digits)}%`;
}

/** Each figure carries a name, under which the tests count it again from the export. */
export function figure(name: string, value: number): Html {
  return html`<data data-figure="${name}" value="${value}">${grouped(value)}</data>`;
}

export function counted(name: string, value: number, noun: string, nouns = `${noun}s`): Html {
  return html`${figure(name, value)} ${value === 1 ? noun : nouns}`;
}

export function share(name: string, part: number, whole: number): Html {
  return html`<data data-share="${name}" value="${part}/${whole}">${percent(part, whole)}</data>`;
}

/** The name of a `--fill-*` colour. */
export type Fill = 'accent' | 'light' | 'good' | 'bad' | 'warn' | 'unsure' | 'quiet' | 'faint';

export interface Series<Key extends string = string> {
  key: Key;
  label: string;
  fill?: Fill;
  note?: string;
}

export function seriesLabel({ label, fill, note }: Omit<Series, 'key'>): Html {
  const name = fill ? html`<span class="keyed"><span class="swatch fill-${fill}"></span>${label}</span>` : label;
  return html`${name}${note && html`<span class="aside">${note}</span>`}`;
}

export function headRow(first: string, numbers: Fragment[]): Html {
  return html`<thead><tr><th scope="col">${first}</th>
    ${numbers.map((label) => html`<th scope="col" class="number">${label}</th>`)}</tr></thead>`;
}

export function numberCell(name: string, value: number, href?: string): Html {
  const number = href && value > 0 ? html`<a href="${href}">${figure(name, value)}</a>` : figure(name, value);
  return html`<td class="number${value === 0 && ' zero'}">${number}</td>`;
}

interface Column<Key extends string> {
  key: string;
  label: string;
  counts: Record<Key, number>;
}

export interface Breakdown<Key extends string> {
  /** A cell's figure is called `name.column.row`, and a column's sum `name.column`. */
  name: string;
  corner: string;
  rows: Series<Key>[];
  columns: Column<Key>[];
  /** The label of a last row of sums. */
  total: string;
  /** Where those that a cell counts are listed. */
  hrefOf?(column: string, row: Key): string;
}

/** A table of counts. Its row headings are the legend of the chart beside it. */
export function breakdownTable<Key extends string>({
  name,
  corner,
  rows,
  columns,
  total,
  hrefOf,
}: Breakdown<Key>): Html {
  const body = rows.map(
    (row) => html`<tr><th scope="row">${seriesLabel(row)}</th>
      ${columns.map(({ key, counts }) => numberCell(`${name}.${key}.${row.key}`, counts[row.key], hrefOf?.(key, row.key)))}</tr>`,
  );
  const sums = columns.map(({ key, counts }) => numberCell(`${name}.${key}`, sum(rows.map((row) => counts[row.key]))));
  const labels = columns.map(({ label }) => label);
  return html`<table class="counts">${headRow(corner, labels)}<tbody>${body}</tbody><tfoot><tr><th scope="row">${total}</th>${sums}</tr></tfoot></table>`;
}

export interface Section {
  id: string;
  title: string;
  /** Shown beside the title. */
  total?: number;
  intro?: Fragment;
  body: Fragment;
}

export function section({ id, title, total, intro, body }: Section): Html {
  return html`<section>${heading(id, title, total)}${intro && html`<p class="intro">${intro}</p>`}${body}</section>`;
}

export function empty(text: string): Html {
  return html`<p class="card padded soft">${text}</p>`;
}

/** A sentence for each of a few names. */
export function glossary(meanings: [name: Fragment, meaning: string][]): Html {
  return html`<dl class="card meanings">${meanings.map(([name, meaning]) => html`<div><dt>${name}</dt><dd>${meaning}</dd></div>`)}</dl>`;
}
