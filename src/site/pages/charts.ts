import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { grouped } from '../../base/values.js';
import { type Html, html, trusted } from '../../render/html/markup.js';
import { sum } from '../summary.js';
import { type Breakdown, breakdownTable, type Fill, percent } from './figures.js';

const { document } = parseHTML('<!doctype html><html><body></body></html>');

/** Narrow enough to be read on a phone. No publisher's text goes into these charts. */
const WIDTH = 400;
const ROW = 54;

const colourOf = ({ fill = 'accent' }: { fill?: Fill }): string => `var(--fill-${fill})`;

function draw(options: Plot.PlotOptions, attributes: Record<string, string>): Html {
  const svg = Plot.plot({ document, width: WIDTH, margin: 0, ...options });
  // The pages allow no inline style, and ARIA allows no label on a plain group.
  svg.querySelector('style')?.remove();
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, value);
  return trusted(svg.outerHTML);
}

function chart(description: string, options: Plot.PlotOptions): Html {
  return draw(options, { class: 'chart', role: 'img', 'aria-label': description });
}

export interface Bar {
  label: string;
  /** Written at the right, above the bar. */
  note: string;
  /** As fractions of the full width. */
  parts: { size: number; fill?: Fill }[];
}

export function barChart(description: string, bars: Bar[], { hasTrack = true } = {}): Html {
  const parts = bars.flatMap(({ label, parts }) =>
    parts.filter(({ size }) => size > 0).map((part) => ({ label, ...part })),
  );
  const thin = { y: 'label', insetTop: 23, insetBottom: 13 };
  const above = { y: 'label', dy: -15 };
  return chart(description, {
    height: bars.length * ROW,
    x: { axis: null, domain: [0, 1] },
    y: { axis: null, domain: bars.map(({ label }) => label), padding: 0 },
    color: { type: 'identity' },
    marks: [
      Plot.barX(hasTrack ? bars : [], { ...thin, x1: 0, x2: 1, fill: 'var(--sunk)' }),
      Plot.barX(parts, { ...thin, x: 'size', fill: colourOf, stroke: 'var(--card)', strokeWidth: 0.75 }),
      Plot.text(bars, { ...above, text: 'label', frameAnchor: 'left', fontWeight: 600 }),
      Plot.text(bars, { ...above, text: 'note', frameAnchor: 'right', fill: 'var(--soft)' }),
    ],
  });
}

/** A bar for each column of a table, beside the table. The share of `rowsOf` a column is written on its bar, as in "80% of 5 pass". */
export function breakdown<Key extends string>(
  table: Breakdown<Key>,
  caption: string,
  word: string,
  rowsOf: (column: string) => Key[],
): Html {
  const bars = table.columns.map(({ key, label, counts }): Bar => {
    const total = sum(counts);
    const part = sum(rowsOf(key).map((row) => counts[row]));
    return {
      label,
      note: total > 0 ? `${percent(part, total)} of ${grouped(total)} ${word}` : 'none',
      parts: table.rows.map((row) => ({ size: total && counts[row.key] / total, fill: row.fill })),
    };
  });
  return split(caption, barChart(`${caption}. The table gives the counts.`, bars), breakdownTable(table));
}

/** With many protocols the table scrolls within its box, which therefore takes focus. */
export function split(caption: string, drawing: Html, table: Html): Html {
  return html`<div class="card split"><figure><figcaption>${caption}</figcaption>${drawing}</figure>
    <div role="group" aria-label="${caption}" tabindex="0">${table}</div></div>`;
}

/** Stretches to its table cell, which also has the number. */
export function inlineBar(value: number, most: number, fill: Fill): Html {
  const marks = [Plot.barX([value], { fill: colourOf({ fill }) })];
  return draw(
    { height: 8, x: { axis: null, domain: [0, most] }, marks },
    { class: 'bar', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
  );
}

interface Stack {
  label: string;
  isFaded: boolean;
  parts: { value: number; fill?: Fill }[];
}

export function columnChart(description: string, stacks: Stack[]): Html {
  const parts = stacks.flatMap(({ parts, ...stack }) => parts.map((part) => ({ ...stack, ...part })));
  const totals = stacks.map(({ label, parts }) => ({ label, total: sum(parts.map(({ value }) => value)) }));
  const labels = stacks.map(({ label }) => label);
  const step = Math.ceil(stacks.length / 8);
  const labelled = totals.filter((_, index) => (totals.length - 1 - index) % step === 0);
  return chart(description, {
    height: 220,
    marginTop: 22,
    marginBottom: 24,
    x: { type: 'band', domain: labels, padding: stacks.length < 4 ? 0.55 : 0.25, axis: null },
    y: { axis: null, domain: [0, Math.max(1, ...totals.map(({ total }) => total))] },
    color: { type: 'identity' },
    opacity: { type: 'identity' },
    marks: [
      Plot.barY(parts, {
        x: 'label',
        y: 'value',
        fill: colourOf,
        fillOpacity: ({ isFaded }) => (isFaded ? 0.4 : 1),
        stroke: 'var(--card)',
      }),
      Plot.ruleY([0], { stroke: 'var(--soft)' }),
      Plot.text(labelled, { x: 'label', y: 'total', text: ({ total }) => grouped(total), dy: -11, fontWeight: 600 }),
      Plot.text(labelled, { x: 'label', y: 0, text: 'label', dy: 14, fill: 'var(--soft)' }),
    ],
  });
}
