import { STYLESHEET } from '../../render/html/document.js';
import { NAVIGATION_STYLES } from '../../render/html/styles.js';

export const REGISTRY_STYLESHEET = `${STYLESHEET}
${NAVIGATION_STYLES}
.lede { max-width: 44rem; margin-top: 0.625rem; color: var(--soft); font-size: 1.0625rem; }
.tasks { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0.75rem; margin-top: 1.75rem; }
.tasks .card + .card { margin: 0; }
.tasks h2, .card > h2 { margin: 0 0 0.25rem; }
.tasks p { color: var(--soft); font-size: 0.875rem; }

.ask { display: flex; flex-wrap: wrap; align-items: end; gap: 0.625rem; margin-top: 1rem; }
.ask label { flex: 1 1 8rem; min-width: 0; color: var(--soft); font-size: 0.8125rem; }
.ask label:first-child { flex: 3 1 12rem; }
input, select, button { height: 2.625rem; border-radius: 0.5rem; font: 1rem var(--sans); }
input, select { display: block; width: 100%; margin-top: 0.25rem; padding: 0 0.75rem; border: 1px solid var(--soft); background: var(--card); color: var(--ink); }
button { padding: 0 1.125rem; border: 1px solid var(--link); background: var(--link); color: var(--card); font-size: 0.9375rem; font-weight: 600; cursor: pointer; white-space: nowrap; }

.standing { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 0.75rem; margin-bottom: 1.75rem; padding: 0.625rem 1rem; font-size: 0.875rem; }
.standing p { flex: 1 1 16rem; }
.standing .pill { margin-right: 0.375rem; }
.standing button { height: 2.125rem; background: none; color: var(--link); font-size: 0.875rem; }
.steps li { display: flex; align-items: center; gap: 0.75rem; }
.steps .disc { font-size: 0.6875rem; }
.steps .icon { stroke-width: 3.5; }
.copy { margin-top: 0.5rem; padding: 0.625rem 0.75rem; border-radius: 0.5rem; background: var(--sunk); user-select: all; }
.spaced { margin-top: 1.25rem; }
.spaced > * + *, .padded > p + p, .copy + * { margin-top: 0.75rem; }
.wide { grid-template-columns: 9rem minmax(0, 1fr); row-gap: 0.625rem; }

.results > li { padding: 0.875rem 1.25rem; }
.results h3 { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.125rem 0.75rem; font-weight: 400; }
.results h3 a { font-size: 0.875rem; }
.results .tier { margin-left: auto; font-size: 0.875rem; }
.results p { margin-top: 0.125rem; }

@media screen and (max-width: 40rem) {
  .tasks, .wide { grid-template-columns: minmax(0, 1fr); }
  .wide { row-gap: 0; }
  .results > li { padding: 0.875rem; }
  .results .tier { flex-basis: 100%; }
}
`;
