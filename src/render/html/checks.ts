import { plural } from '../../base/values.js';
import type { Outcome, Result } from '../../model/check.js';
import { type IssueKind, kindOf, type ProfileRows, tallyText, whySkipped } from '../outline.js';
import { type Fragment, type Html, html } from './markup.js';
import { heading, pill, titleList, toneOf } from './parts.js';
import type { View } from './view.js';

export function skippedSection({ outline: { skipped }, id }: View): Fragment {
  if (skipped.length === 0) return undefined;
  const rows = skipped.map(
    ({ why, results }) =>
      html`<li>${why}<details class="fold prints"><summary>${plural(results.length, 'check')}</summary>${titleList(results)}</details></li>`,
  );
  return html`<section>${heading(id('skipped'), 'Skipped', skipped.flatMap(({ results }) => results).length)}
    <p class="intro">These did not run, so the verdict says nothing about them.</p>
    <ul class="card rows skipped">${rows}</ul></section>`;
}

const OUTCOME_LABELS: Partial<Record<IssueKind | Outcome, string>> = { failure: 'fail', 'not-applicable': 'n/a' };

function checkRow(result: Result, { id }: View): Html {
  const issue = kindOf(result);
  const kind = issue ?? result.outcome;
  const { check, title, level, outcome, examined, cause } = result;
  const remark = cause ? `needs ${cause.check}` : outcome === 'skipped' ? whySkipped(result) : undefined;
  return html`<tr><th scope="row">${issue ? html`<a href="#${id(check)}">${title}</a>` : title}
      <span class="aside"><code>${check}</code>${remark && ` · ${remark}`}</span></th>
    <td class="tight" data-label="Level">${level}</td><td class="tight number" data-label="Examined">${examined}</td>
    <td class="tight" data-label="Outcome">${pill(toneOf(kind), OUTCOME_LABELS[kind] ?? kind)}</td></tr>`;
}

export function checksSection(view: View): Fragment {
  const listing = ({ title, results }: ProfileRows): Fragment =>
    results.length > 0 &&
    html`<details class="card listing"><summary><strong>${title}</strong> <span class="soft">${tallyText(results)}</span></summary>
      <table class="stacks"><thead><tr>
      ${['Check', 'Level', 'Examined', 'Outcome'].map((label) => html`<th scope="col">${label}</th>`)}</tr></thead>
      <tbody>${results.map((result) => checkRow(result, view))}</tbody></table></details>`;
  const { length } = view.report.results;
  if (length === 0) return undefined;
  return html`<section>${heading(view.id('checks'), 'All checks', length)}
    <p class="intro">A <b>must</b> decides the verdict, a <b>should</b> gives a warning, and a <b>may</b> a suggestion.</p>
    ${view.outline.groups.map(listing)}</section>`;
}
