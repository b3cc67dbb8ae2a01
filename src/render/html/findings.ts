import { describeLimit } from '../../base/limits.js';
import { distinct, plural } from '../../base/values.js';
import type { Result } from '../../model/check.js';
import { namesOn } from '../../model/finding-names.js';
import { adviceLines } from '../advice.js';
import { BLOCKED_MEANING } from '../meanings.js';
import { citationText, ISSUE_HEADINGS, type Issue, type IssueKind, type Statement, unlisted } from '../outline.js';
import { cut } from '../shown.js';
import { type Fragment, type Html, html, link } from './markup.js';
import { andMore, disc, fields, heading, titleList, toneOf, withCode } from './parts.js';
import type { View } from './view.js';

const MOST = { statementsOpen: 3, statements: 25, spots: 10, withEvidence: 25 };

const INTROS: Record<IssueKind, string> = {
  failure: 'Each of these breaks a requirement, and fails the audit.',
  undecided: 'These could not be seen, which may be no fault of the publisher. They neither pass nor fail.',
  warning: 'Recommendations that are not met. They do not change the verdict.',
  suggestion: 'Optional improvements.',
};

const code = (text: string | undefined): Fragment => text && html`<code>${text}</code>`;

/** Every finding of a `must` is listed, and so can be linked to. */
const listsAll = ({ level }: Result): boolean => level === 'must';
const mostOf = (result: Result, most: number): number => (listsAll(result) ? Number.POSITIVE_INFINITY : most);

export function findingAnchor(result: Result, index: number): string {
  return listsAll(result) ? `${result.check}/${index}` : result.check;
}

function statementBlock(statement: Statement, result: Result, { evidence, id }: View): Html {
  const { message, found, expected, spots } = statement;
  const [trouble] = adviceLines(statement);
  const { kept, more } = cut(spots, mostOf(result, MOST.spots));
  const [first, ...others] = kept.map((spot, index) => {
    const { entry, item } = namesOn(spot.finding);
    const values = fields({
      Entry: code(entry),
      Item: code(item),
      Where: code(spot.place),
      Found: code(spot.found ?? (index === 0 ? found : undefined)),
      ...(index === 0 && { Expected: code(expected), Trouble: trouble?.text }),
    });
    const anchor = listsAll(result) && html` id="${id(findingAnchor(result, spot.index))}"`;
    return html`<div class="spot"${anchor}>${values}${spot.index < MOST.withEvidence && evidence?.behind(spot.finding)}</div>`;
  });
  const rest = html`<details class="fold prints"><summary>The same in ${plural(spots.length - 1, 'more place')}</summary>
    ${others}${andMore(more)}</details>`;
  return html`<div class="statement"><p>${message}</p>${first}${others.length > 0 && rest}</div>`;
}

function adviceBox({ result: { fix, citation }, statements }: Issue, kind: IssueKind): Fragment {
  const steps = distinct(statements.flatMap(({ nextStep }) => nextStep ?? []));
  const advice = {
    Fix: kind !== 'undecided' && withCode(fix),
    Next: steps.length > 0 && steps.map((step) => html`<p>${withCode(step)}</p>`),
    Rule: citation && link(citation.url, citationText(citation)),
  };
  return Object.values(advice).some(Boolean) && fields(advice, 'advice');
}

function issueCard(issue: Issue, kind: IssueKind, view: View): Html {
  const { result, statements, blocked } = issue;
  const { check, title, level, omitted = 0, undecided } = result;
  const { kept } = cut(statements, mostOf(result, MOST.statements));
  const blocks = kept.map((statement) => statementBlock(statement, result, view));
  const open = cut(blocks, MOST.statementsOpen).kept;
  const folded = unlisted(issue, kept.slice(0, open.length)) - omitted;
  const tags = [
    level,
    view.report.run.required?.includes(check) && 'named by --require',
    view.gated.known.has(check) && 'in the baseline',
  ];
  const remarks = [
    omitted > 0 &&
      `${plural(omitted, 'further finding')} went past ${describeLimit('findingsPerCheck')}. Fix these, and audit again.`,
    undecided && `${plural(undecided, 'more place')} could not be seen.`,
  ];
  return html`<div class="card padded issue tone-${toneOf(kind)}${result.findings.length === 1 && ' brief'}" id="${view.id(check)}">
    <div class="issue-head">${disc(toneOf(kind))}<div><h3>${title}</h3>
      <span class="aside"><code>${check}</code> · ${tags.filter(Boolean).join(' · ')}</span></div></div>
    <div class="issue-body">${open}
      ${
        folded > 0 &&
        html`<details class="fold prints"><summary>${plural(folded, 'more finding')}</summary>
          ${blocks.slice(open.length)}${andMore(unlisted(issue, kept) - omitted)}</details>`
      }
      ${remarks.map((remark) => !!remark && html`<p class="aside fold">${remark}</p>`)}
      ${adviceBox(issue, kind)}
      ${
        blocked.length > 0 &&
        html`<details class="fold"><summary>This blocks ${plural(blocked.length, 'other check')}</summary>
          <p class="aside">${BLOCKED_MEANING}</p>${titleList(blocked)}</details>`
      }
    </div></div>`;
}

export function issueSections(view: View, isWanted: (kind: IssueKind) => boolean): Fragment {
  return ISSUE_HEADINGS.map(([kind, title]) => {
    const issues = view.outline.issues[kind];
    if (issues.length === 0 || !isWanted(kind)) return undefined;
    return html`<section>${heading(view.id(kind), title, issues.length)}<p class="intro">${INTROS[kind]}</p>
      ${issues.map((issue) => issueCard(issue, kind, view))}</section>`;
  });
}
