import { grouped, plural } from '../../base/values.js';
import { namesOn } from '../../model/finding-names.js';
import type { Agent } from '../../model/report.js';
import { overclaims } from '../../model/tiers.js';
import { counts, type Gated } from '../gate/gate.js';
import { exitNote, gateNotes } from '../gate-notes.js';
import { BLOCKED_MEANING, NO_FAILURE } from '../meanings.js';
import { caveatsOf, type Issue, type IssueKind, meaningOf, startCommand, tallyOf } from '../outline.js';
import { whyUnproven } from './agents.js';
import { type Fragment, type Html, html } from './markup.js';
import { capitalised, disc, pill, type Tone, timeOf, toneOf, VERDICT_LOOKS, withCode } from './parts.js';
import type { View } from './view.js';

/** A pass that a flag such as `--min-tier` does not accept must not be shown in green. */
export function lookOf({ report: { verdict }, status }: Gated): [Tone, string] {
  if (verdict !== 'pass' || status === 'pass') return VERDICT_LOOKS[verdict];
  return [VERDICT_LOOKS[status][0], status === 'fail' ? 'Conditions not met' : 'Conditions undecided'];
}

function tally({ report: { results, agents, kind }, outline, id }: View): Fragment {
  const item = (tone: Tone, total: number, words: string, section?: string): Html => {
    const label = html`<b>${grouped(total)}</b> <span>${words}</span>`;
    return html`<li class="tone-${tone}">${section ? html`<a href="#${id(section)}">${label}</a>` : label}</li>`;
  };
  const parts = tallyOf(results);
  if (parts.length === 0) return undefined;
  const unproven = kind === 'audit' ? agents.filter(overclaims).length : 0;
  const items = parts.map(({ kind, total, words }) =>
    item(toneOf(kind), total, words, kind in outline.issues || kind === 'skipped' ? kind : undefined),
  );
  const issues = parts.filter(({ kind }) => kind in outline.issues).length;
  return html`<div class="tally"><ul>
    ${items.slice(0, issues)}${unproven > 0 && item('warn', unproven, unproven === 1 ? 'claim not proven' : 'claims not proven', 'agents')}
    ${items.slice(issues)}</ul>
    ${parts.some(({ kind }) => kind === 'blocked') && html`<p>${BLOCKED_MEANING}</p>`}</div>`;
}

function step(label: string, title: Fragment, ...lines: Fragment[]): Html {
  return html`<div class="first-step"><p class="eyebrow">${label}</p><p class="headline">${title}</p>${lines}</div>`;
}

const remedy = (label: string, text: Fragment): Fragment => text && html`<p class="remedy"><b>${label}</b> ${text}</p>`;

function issueStep({ result, statements: [first] }: Issue, kind: IssueKind, { id }: View): Html {
  const [spot] = first?.spots ?? [];
  const { entry } = spot ? namesOn(spot.finding) : {};
  const total = result.findings.length + (result.omitted ?? 0);
  const isOpen = kind === 'undecided';
  return step(
    isOpen ? 'Settle this first' : 'Fix this first',
    html`${entry && html`<bdi>${entry}</bdi>: `}${entry ? first?.message : capitalised(first?.message ?? '')}`,
    html`<p class="aside">${isOpen ? 'Undecided' : 'Failed'} check: <a href="#${id(result.check)}">${result.title}</a>
      ${total > 1 && `(${plural(total, 'finding')})`}</p>`,
    isOpen ? remedy('Next', withCode(first?.nextStep)) : remedy('Fix', withCode(result.fix)),
  );
}

function claimStep(agent: Agent, { id }: View): Html {
  const title = html`<a href="#${id('agents')}"><bdi>${agent.name}</bdi> claims ${agent.claimedTier}, and proves ${agent.provenTier}</a>`;
  return step('Prove this first', title, html`<p>${whyUnproven(agent)}</p>`);
}

function startStep({ report, id }: View): Fragment {
  const command = startCommand(report);
  const hasNearMiss = report.profiles.some(({ notes }) => notes.length > 0);
  return (
    command &&
    step(
      'What now',
      NO_FAILURE,
      html`<p>If something should be here, see <a href="#${id('absent')}">${hasNearMiss ? 'the near misses' : 'what was tried'}</a>.</p>`,
      remedy('To start', html`<code>${command}</code> writes the documents, and prints the DNS records to add.`),
    )
  );
}

function deployStep({ report: { run, target }, id }: View): Fragment {
  const records = !!run.preview?.records?.length && html`, and publish <a href="#${id('records')}">its DNS records</a>`;
  const next = html`<code>assay check ${target}</code> then tests what a preview cannot, such as TLS and DNSSEC.`;
  return run.preview && step('What now', html`Deploy it${records}`, remedy('Next', next));
}

/** The one thing that stands most in the way of a pass, or else what to do next. */
function firstStep(view: View): Fragment {
  const { report, outline, gated } = view;
  if (report.verdict === 'absent') return startStep(view);
  const counting = (['failure', 'warning', 'suggestion', 'undecided'] as const).flatMap((kind) =>
    outline.issues[kind].filter(({ result }) => counts(result, report, gated.failOn)).map((issue) => ({ issue, kind })),
  );
  const first = counting.find(({ issue }) => !gated.known.has(issue.result.check));
  if (first) return issueStep(first.issue, first.kind, view);
  if (gated.unproven[0]) return claimStep(gated.unproven[0].agent, view);
  if (counting[0]) return issueStep(counting[0].issue, counting[0].kind, view);
  if (report.verdict === 'pass') return deployStep(view);
  return step(
    'What now',
    'Nothing was examined',
    remedy('Next', html`Let more checks run: <a href="#${view.id('checks')}">the list</a> says why each did not.`),
  );
}

/** The verdict, and what to do about it. */
export function masthead(view: View): Html {
  const { report, gated } = view;
  const [tone, word] = lookOf(gated);
  const exit = exitNote([gated]);
  const notices = [...caveatsOf(report), ...gateNotes(gated).filter((note) => note !== exit)];
  return html`<header>
    <p class="eyebrow">Agent discovery ${report.run.preview ? 'preview' : report.kind}</p>
    <h1>${report.target}</h1>
    <p class="soft">${report.kind === 'lint' ? 'Checked' : 'Observed'} ${timeOf(report.run.observedAt)}</p>
    <div class="card verdict">
      <p class="verdict-head tone-${tone}">${disc(tone)}<span>
        <strong>${word}${report.run.preview && [' ', pill('warn', 'Preview, not deployed')]}</strong> ${meaningOf(report)} ${withCode(exit)}</span></p>
      ${firstStep(view)}${tally(view)}
    </div>
    ${notices.map((notice) => html`<p class="notice tone-warn">${notice}</p>`)}
  </header>`;
}
