/** Colours, type and the parts that every page shares. A `tone-*` class sets `--tone` and `--tint` for what is in it. */
export const BASE_STYLES = `
:root {
  --page: #f7f7f5; --card: #fff; --sunk: #f2f2ef; --line: #dfdfda; --ink: #1b1d21; --soft: #585d66; --link: #1a56b8;
  --good: #17703c; --good-tint: #e6f4ea; --bad: #b3261e; --bad-tint: #fcebe9; --warn: #845400; --warn-tint: #fdf2d8;
  --unsure: #6240b5; --unsure-tint: #f0ebfc;
  --sans: system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", "Liberation Sans", sans-serif;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #121417; --card: #1a1d21; --sunk: #22262b; --line: #343941; --ink: #e8eaed; --soft: #a5acb6; --link: #8ab8ff;
    --good: #6fd394; --good-tint: #162d20; --bad: #ff958c; --bad-tint: #3a1d1b; --warn: #efc065; --warn-tint: #332912;
    --unsure: #c0a9ff; --unsure-tint: #292242;
  }
}
.tone-good { --tone: var(--good); --tint: var(--good-tint); }
.tone-bad { --tone: var(--bad); --tint: var(--bad-tint); }
.tone-warn { --tone: var(--warn); --tint: var(--warn-tint); }
.tone-unsure { --tone: var(--unsure); --tint: var(--unsure-tint); }
.tone-quiet { --tone: var(--soft); --tint: var(--sunk); }

*, ::before, ::after { box-sizing: border-box; }
html { -webkit-text-size-adjust: 100%; }
body { margin: 0; background: var(--page); color: var(--ink); font: 0.9375rem/1.55 var(--sans); overflow-wrap: anywhere; }
main, .wrap { max-width: 62rem; margin: 0 auto; padding: 2.5rem 1.5rem; }
h1, h2, h3, h4, p, ul, ol, dl, dd, pre, figure { margin: 0; }
h1 { font-size: clamp(1.5rem, 4.5vw, 2.25rem); line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 2.75rem 0 0.75rem; font-size: 1.1875rem; line-height: 1.3; letter-spacing: -0.01em; }
h3 { font-size: 1rem; line-height: 1.4; }
h2 small { margin-left: 0.25rem; color: var(--soft); font-size: inherit; font-weight: 400; }
a { color: var(--link); text-underline-offset: 0.15em; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
code, pre { font: 0.8125rem/1.55 var(--mono); unicode-bidi: isolate; }
pre { white-space: pre-wrap; tab-size: 2; }
time { white-space: nowrap; }
summary { cursor: pointer; }
summary::marker { color: var(--soft); }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.625rem 1rem; text-align: left; vertical-align: top; font-weight: 400; }
thead th { color: var(--soft); font-size: 0.8125rem; font-weight: 600; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.tight { width: 1%; white-space: nowrap; }

.eyebrow { color: var(--soft); font-size: 0.75rem; font-weight: 600; letter-spacing: 0.08em; text-transform: uppercase; }
.soft { color: var(--soft); }
.aside { display: block; color: var(--soft); font-size: 0.8125rem; }
.intro { max-width: 46rem; margin: -0.375rem 0 0.875rem; color: var(--soft); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 0.625rem; }
.card + .card { margin-top: 0.75rem; }
.padded { padding: 1rem 1.25rem; }
.icon { width: 1em; height: 1em; flex: none; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.pill { display: inline-flex; align-items: center; gap: 0.3em; padding: 0.05rem 0.55rem; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: 0.8125rem; font-weight: 600; white-space: nowrap; }
.notice { margin-top: 0.75rem; padding: 0.625rem 1rem; border-radius: 0.5rem; background: var(--tint); color: var(--tone); font-size: 0.875rem; }
.fields { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); gap: 0.25rem 1rem; align-items: baseline; }
.fields dt { color: var(--soft); font-size: 0.8125rem; }
.rows { padding: 0; list-style: none; }
.rows > * { padding: 0.625rem 1rem; }
.rows > * + * { border-top: 1px solid var(--line); }
.tier { white-space: nowrap; }
.tier svg { width: 1.1em; height: 0.9em; margin-right: 0.45em; fill: var(--line); }
.tier .on { fill: var(--tone); }

@media screen and (max-width: 40rem) {
  main, .wrap { padding: 1.5rem 0.875rem; }
  .padded { padding: 0.875rem; }
  th, td { padding: 0.5rem 0.625rem; }
  .fields { grid-template-columns: minmax(0, 1fr); gap: 0; }
  .fields dd + dt { margin-top: 0.5rem; }
  .stacks thead { position: absolute; clip-path: inset(50%); width: 1px; height: 1px; overflow: hidden; }
  .stacks tbody tr { display: flex; flex-wrap: wrap; gap: 0.375rem 1.5rem; padding: 0.75rem 0.875rem; }
  .stacks tbody tr:first-child { border-top: 0; }
  .stacks tbody :is(th, td) { width: auto; padding: 0; }
  .stacks tbody th { flex-basis: 100%; }
  .stacks [data-label]::before { content: attr(data-label); display: block; color: var(--soft); font-size: 0.75rem; }
}
@page { margin: 16mm 14mm; }
@media print {
  :root { --page: #fff; font-size: 13px; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
  main, .wrap { max-width: none; padding: 0; }
  h2, h3, summary, .intro { break-after: avoid; }
  tr, .rows > li { break-inside: avoid; }
  .screen-only { display: none !important; }
}
`;

/** The bar at the top of a site's pages, and their footer. */
export const NAVIGATION_STYLES = `.top { border-bottom: 1px solid var(--line); background: var(--card); font-size: 0.875rem; }
.top .wrap { display: flex; flex-wrap: wrap; gap: 0 1.25rem; padding-block: 0.375rem; }
.top a { padding: 0.375rem 0; color: var(--soft); text-decoration: none; }
.top a:hover { color: var(--link); text-decoration: underline; }
.top .home { margin-right: auto; color: var(--ink); font-weight: 600; }
footer.wrap { padding-top: 0; color: var(--soft); font-size: 0.8125rem; }`;
