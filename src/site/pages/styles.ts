import { STYLESHEET } from '../../render/html/document.js';
import { NAVIGATION_STYLES } from '../../render/html/styles.js';

const FILLS = ['accent', 'light', 'good', 'bad', 'warn', 'unsure', 'quiet', 'faint'];

/** The audit report's styles, and the site's own after them. */
export const SITE_STYLESHEET = `${STYLESHEET}
:root {
  --fill-accent: #1f55ad; --fill-light: #6f9fe6; --fill-good: #1f8a63; --fill-bad: #e2664b; --fill-warn: #dda63a;
  --fill-unsure: #a98fe6; --fill-quiet: #a4a9b1; --fill-faint: #d9dbde;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --fill-accent: #9cc3ff; --fill-light: #4a7fd0; --fill-good: #35a67c; --fill-bad: #f08a72; --fill-warn: #d3a548;
    --fill-unsure: #9478db; --fill-quiet: #6c737e; --fill-faint: #3f454e;
  }
}
${FILLS.map((name) => `.fill-${name} { --fill: var(--fill-${name}); }`).join('\n')}
[hidden] { display: none !important; }

${NAVIGATION_STYLES}
.contents a:hover { color: var(--link); text-decoration: underline; }

.masthead h1 { margin: 0.375rem 0 0.625rem; }
.front h1 { font-size: clamp(1.75rem, 5.5vw, 2.75rem); }
.front h2 { margin-top: 3.5rem; font-size: 1.375rem; scroll-margin-top: 1rem; }
.masthead .intro { margin-top: 0; }
.list-head { margin-bottom: 1.25rem; }
.lede { max-width: 46rem; margin-bottom: 1.25rem; font-size: 1.1875rem; line-height: 1.45; }
.lede data { font-weight: 700; }
.intro data { color: var(--ink); font-weight: 600; }
.notice a { color: inherit; }
.masthead .notice code { white-space: nowrap; }
data { white-space: nowrap; }
.tiles { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 0.75rem; margin-top: 1.5rem; padding: 0; list-style: none; }
.tiles .card { margin: 0; padding: 1rem; }
.tiles strong { display: block; font-size: 2rem; line-height: 1.2; letter-spacing: -0.02em; }
.tiles .aside { margin-top: 0.25rem; }
.contents { display: flex; flex-wrap: wrap; gap: 0 1.125rem; margin-top: 1.25rem; font-size: 0.8125rem; }
.contents a { padding: 0.25rem 0; color: var(--soft); text-decoration-color: var(--line); }

.split { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 7fr); }
.split > :first-child { padding: 0.75rem 1.25rem 1rem; }
.split > [tabindex] { overflow-x: auto; }
.split > :last-child { border-left: 1px solid var(--line); }
.split:has(> div th:nth-child(7)) { grid-template-columns: minmax(0, 1fr); }
.split:has(> div th:nth-child(7)) > div { border-top: 1px solid var(--line); border-left: 0; }
figcaption, .notables h3, .card-title { margin-bottom: 0.75rem; color: var(--soft); font-size: 0.8125rem; font-weight: 600; }
figcaption .aside { font-weight: 400; }
.card-title { margin: 0; padding: 0.625rem 1rem; border-bottom: 1px solid var(--line); }
.notables h3 { margin-bottom: 0.375rem; }
.notables * + h3 { margin-top: 1.25rem; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0.75rem; align-items: start; }
.pair > .card { margin: 0; }
.chart { display: block; width: 100%; max-width: 27rem; height: auto; overflow: visible; font: 13px var(--sans); }
.bar { display: block; width: 100%; height: 0.5rem; }
th > .bar { height: 0.3125rem; margin-top: 0.1875rem; }
.keyed { white-space: nowrap; }
.swatch { display: inline-block; width: 0.7em; height: 0.7em; margin-right: 0.5em; border-radius: 0.15em; background: var(--fill); }
.swatch.hollow { border: 1.5px solid var(--soft); background: none; }
.legend { display: flex; flex-wrap: wrap; gap: 0.125rem 1.125rem; margin-block: 0.5rem; color: var(--soft); font-size: 0.8125rem; }
.rest { margin: 0; padding: 0.625rem 1rem; border-top: 1px solid var(--line); color: var(--soft); font-size: 0.8125rem; }
.names, .bare { padding: 0; list-style: none; }
.names { font-size: 0.875rem; }
.names > * + *, .names + p { margin-top: 0.5rem; }
.spread > li { display: flex; flex-wrap: wrap; justify-content: space-between; align-items: baseline; gap: 0 1rem; }
.digest { font-size: 0.6875rem; }

.counts { font-size: 0.875rem; overflow-wrap: normal; }
.counts :is(th, td) { padding: 0.5rem; }
.counts tr > :first-child { padding-left: 1rem; }
.counts tr > :last-child { padding-right: 1rem; }
.counts thead th { padding-top: 0.75rem; vertical-align: bottom; white-space: normal; }
.counts tfoot { border-top: 1px solid var(--soft); }
.counts tfoot :is(th, td) { font-weight: 600; }
.counts .aside { font-size: 0.75rem; }
.inset { margin-top: 0.5rem; }
.inset tr > :first-child { padding-left: 0; }
.inset tr > :last-child { padding-right: 0; }
td.number { white-space: nowrap; }
.zero { color: var(--soft); }
.ranked :is(th, td) { padding-block: 0.5rem; }
.ranked thead th:first-child { white-space: normal; }
.ranked .number { width: 1%; }
.ranked code { font-size: 0.75rem; }
.bar-cell { width: 30%; vertical-align: middle; }
.bar-cell + .number { width: 9rem; }
.changes tbody th { width: 34%; }
td.examples { color: var(--soft); font-size: 0.875rem; }

.drawings { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); margin: -1px 0 0 -1px; }
.drawings figure { padding: 0.75rem 1.25rem; border: 0 solid var(--line); border-width: 1px 0 0 1px; }
.card:has(> .drawings) { overflow: hidden; }
.drawings .across { grid-column: 1 / -1; }
.drawings figcaption { margin: 0; }
.graph { display: block; width: 100%; max-width: 27rem; margin: 0 auto; font: 11.5px var(--sans); }
.large .graph { max-width: none; }
.graph circle { fill: var(--fill); stroke: var(--card); }
.graph circle.hollow { fill: var(--card); stroke: var(--soft); }
.graph circle.halo { fill: transparent; stroke: none; }
.graph a { outline: none; }
.graph a:is(:hover, :focus) .halo { stroke: var(--link); stroke-width: 2; }
.narrow { display: none; }
.graph text { pointer-events: none; fill: var(--ink); stroke: var(--card); stroke-width: 3; stroke-linejoin: round; paint-order: stroke; text-anchor: middle; }
.sample { width: 1.75rem; height: 0.5rem; margin-right: 0.5rem; }
[class^="link-"] { color: var(--fill-quiet); fill: currentColor; }
[class^="link-"] path { stroke: currentColor; stroke-width: 1.1; }
.link-mutual { color: var(--fill-accent); }
.link-mutual path { stroke-width: 1.6; }
.link-subdomain { color: var(--fill-warn); }
.link-dead { color: var(--fill-bad); }
.link-undecided { color: var(--fill-unsure); }
.link-dead path, .link-undecided path { stroke-dasharray: 4 3; }
.link-notCrawled path { stroke-dasharray: 1.5 3; }

.members { columns: 11rem; margin-block: 0.5rem; padding: 0; font-size: 0.875rem; list-style: none; }
.members li { padding-block: 0.125rem; break-inside: avoid; }
.meanings { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr)); gap: 0.75rem 1.75rem; padding: 0.875rem 1.25rem; font-size: 0.875rem; }
.meanings dt { font-weight: 600; }
.meanings dd { color: var(--soft); }

form.controls { display: flex; flex-wrap: wrap; align-items: end; gap: 0.625rem 0.75rem; }
.controls label { display: grid; grid-template-columns: minmax(0, 1fr); flex: 1 1 7rem; gap: 0.125rem; min-width: 0; color: var(--soft); font-size: 0.8125rem; }
.controls :is(input, select, button) { height: 2.375rem; padding: 0 0.625rem; border: 1px solid var(--fill-quiet); border-radius: 0.375rem; background: var(--card); color: var(--ink); font: 1rem var(--sans); text-overflow: ellipsis; }
.controls ::placeholder { color: var(--soft); }
.controls button { padding-inline: 1rem; font-size: 0.875rem; font-weight: 600; cursor: pointer; }
.controls .tick { display: flex; flex-basis: 100%; align-items: center; gap: 0.5rem; }
.controls .tick input { flex: none; width: 1.125rem; height: 1.125rem; margin: 0; }
.ask { max-width: 36rem; margin-bottom: 1.25rem; }
.ask button { border-color: var(--link); background: var(--link); color: var(--card); }
#finder { scroll-margin-top: 0.5rem; }
#finder form { padding: 0.875rem 1rem 1rem; border-bottom: 1px solid var(--line); }
#finder .words { flex-basis: 100%; }
#finder [role=status] p:not(:empty) { padding: 0.625rem 1rem; font-size: 0.875rem; }
#finder [role=status] [data-note]:not(:empty) { max-width: 48rem; padding-top: 0; color: var(--soft); }
#finder .count, [data-note] strong { color: var(--ink); font-weight: 600; }
ol.found { border-top: 1px solid var(--line); }
ol.found > li { padding-block: 0.875rem; }
ol.found > li > * + * { margin-top: 0.25rem; }
.headline, .headline .trust { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.125rem 0.625rem; }
.headline strong { font-size: 1rem; }
.headline .trust { margin-left: auto; font-size: 0.875rem; }
.broken a { color: var(--bad); text-decoration-color: var(--line); }
.chips { display: flex; flex-wrap: wrap; gap: 0.375rem; padding: 0.125rem 0; font-size: 0.8125rem; list-style: none; }
.chips li > * { display: block; padding: 0.125rem 0.5rem; border-radius: 0.375rem; background: var(--sunk); text-decoration: none; }
.chips a:hover { text-decoration: underline; }
.chips + details { margin-top: 0.375rem; }
.pager { display: flex; flex-wrap: wrap; gap: 0.25rem; }
.pager a { min-width: 2rem; padding: 0.375rem; border-radius: 0.375rem; text-align: center; text-decoration: none; }
.pager [aria-current] { background: var(--ink); color: var(--card); }

@media screen and (max-width: 52rem) {
  .split, .pair, .drawings { grid-template-columns: minmax(0, 1fr); }
  .split > :last-child { border-top: 1px solid var(--line); border-left: 0; }
  .tiles { grid-template-columns: repeat(2, minmax(0, 1fr)); }
}
@media screen and (max-width: 40rem) {
  .top .home { flex-basis: 100%; padding-bottom: 0; }
  .lede { font-size: 1.0625rem; }
  .tiles .card, .split > :first-child, .drawings figure { padding: 0.75rem; }
  .tiles strong { font-size: 1.625rem; }
  .chart { font-size: 16px; }
  .graph { font-size: 13px; }
  .wide { display: none; }
  .narrow { display: block; }
  .narrow .graph { max-width: 27rem; font-size: 12px; }
  .meanings { padding: 0.75rem; }
  .headline .trust { flex-basis: 100%; }
  .counts { font-size: 0.8125rem; }
  .counts thead th { font-size: 0.6875rem; }
  .counts :is(th, td) { padding-inline: 0.1875rem; }
  .counts:not(.inset) tr > :first-child { padding-left: 0.75rem; }
  .counts:not(.inset) tr > :last-child { padding-right: 0.75rem; }
  .bar-cell, th.examples, td.examples:empty { display: none; }
  .bar-cell + .number, .changes tbody th { width: auto; }
  .changes tr { display: grid; grid-template-columns: minmax(0, 1fr) auto; }
  td.examples { order: 1; grid-column: 1 / -1; padding-top: 0; }
  .members { columns: 8.5rem; }
  #finder label:not(.words, .tick) { flex-basis: 5.75rem; }
  #finder .stacks td:empty { display: none; }
  #finder .stacks .number { text-align: left; }
  #finder .stacks tbody tr { column-gap: 1rem; }
}
@media screen and (max-width: 22rem) {
  .counts { font-size: 0.75rem; }
  .counts thead th { font-size: 0.625rem; font-weight: 400; }
  .top .wrap { column-gap: 0.75rem; }
}
@media print {
  .tiles, .split, .pair, .drawings figure { break-inside: avoid; }
  .split + .card, .front h2 { margin-top: 1.5rem; }
  .front a { color: inherit; text-decoration: none; }
  footer.wrap { margin-top: 1.5rem; }
}
`;
