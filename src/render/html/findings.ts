import { plural } from '../../base/values.js';
import type { Outcome, Result } from '../../model/check.js';
import { namesOn } from '../../model/finding-names.js';
import { adviceLines } from '../advice.js';
import {
  citationText,
  ISSUE_HEADINGS,
  type Issue,
  type IssueKind,
  kindOf,
  type ProfileRows,
  type Statement,
  tallyText,
  unlisted,
  whySkipped,
} from '../outline.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html, link } from './markup.js';
import { andMore, disc, fields, heading, pill } from './parts.js';
import { toneOf } from './summary.js';
import type { View } from './view.js';

const MOST = { statementsOpen: 3, statements: 25, spots: 10 };

const INTROS: Record<IssueKind, string> = {
  failure: 'Each of these breaks a requirement, and fails the audit.',
  undecided: 'These could not be seen, which may be no fault of the publisher. They neither pass nor fail.',
  warning: 'Recommendations that are not met. They do not change the verdict.',
  suggestion: 'Optional improvements.',
};

const code = (text: string | undefined): Fragment => text && html`<code>${text}</code>`;

function statementBlock(statement: Statement, { evidence }: View): Html {
  const { message, found, expected, spots } = statement;
  const [trouble, next] = adviceLines(statement);
  const { kept, more } = cut(spots, MOST.spots);
  const [first, ...others] = kept.map((spot, index) => {
    const { entry, item } = namesOn(spot.finding);
    const values = fields({
      Entry: code(entry),
      Item: code(item),
      Where: code(spot.place),
      Found: code(spot.found ?? (index === 0 ? found : undefined)),
      ...(index === 0 && { Expected: code(expected), Trouble: trouble?.text, Next: next?.text }),
    });
    return html`<div class="spot">${values}${evidence?.behind(spot.finding)}</div>`;
  });
  const rest = html`<details class="fold prints"><summary>The same in ${plural(spots.length - 1, 'more place')}</summary>
    ${others}${andMore(more)}</details>`;
  return html`<div class="statement"><p>${message}</p>${first}${others.length > 0 && rest}</div>`;
}

function titleList(results: Result[]): Html {
  return html`<ul>${results.map(({ title }) => html`<li>${title}</li>`)}</ul>`;
}

function issueCard(issue: Issue, kind: IssueKind, view: View): Html {
  const { result, statements, blocked } = issue;
  const { check, title, level, fix, citation, omitted = 0 } = result;
  const { kept } = cut(statements, MOST.statements);
  const blocks = kept.map((statement) => statementBlock(statement, view));
  const open = cut(blocks, MOST.statementsOpen).kept;
  const folded = unlisted(issue, kept.slice(0, open.length)) - omitted;
  const rule = citation && link(citation.url, citationText(citation));
  const advice = fields({ Fix: kind !== 'undecided' && fix, Rule: rule }, 'advice');
  return html`<div class="card padded issue tone-${toneOf(kind)}${result.findings.length === 1 && ' brief'}" id="${view.id(check)}">
    <div class="issue-head">${disc(toneOf(kind))}<div><h3>${title}</h3>
      <span class="aside"><code>${check}</code> · ${level}${view.known.has(check) && ' · in the baseline'}</span></div></div>
    <div class="issue-body">${open}
      ${
        folded > 0 &&
        html`<details class="fold prints"><summary>${plural(folded, 'more finding')}</summary>
          ${blocks.slice(open.length)}${andMore(unlisted(issue, kept) - omitted)}</details>`
      }
      ${omitted > 0 && html`<p class="aside fold">${plural(omitted, 'further finding')} went past the limit for one check.</p>`}
      ${citation && advice}
      ${
        blocked.length > 0 &&
        html`<details class="fold"><summary>This blocks ${plural(blocked.length, 'other check')}</summary>
          ${titleList(blocked)}</details>`
      }
    </div></div>`;
}

export function issueSections(view: View): Fragment {
  return ISSUE_HEADINGS.map(([kind, title]) => {
    const issues = view.outline.issues[kind];
    if (issues.length === 0) return undefined;
    return html`<section>${heading(view.id(kind), title, issues.length)}<p class="intro">${INTROS[kind]}</p>
      ${issues.map((issue) => issueCard(issue, kind, view))}</section>`;
  });
}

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
  return html`<section>${heading(view.id('checks'), 'All checks', length)}${view.outline.groups.map(listing)}</section>`;
}
