import { plural } from '../../base/values.js';
import { zoneLinesFor } from '../../protocols/kit/needed-records.js';
import { type Fragment, type Html, html, trusted } from '../../render/html/markup.js';
import { disc, fields, pill, type Tone, timeOf, VERDICT_LOOKS } from '../../render/html/parts.js';
import type { Article } from '../jobs.js';
import { type Known, pageOf, type Service } from '../service.js';
import { answerCard, checkForm, type Page } from './layout.js';
import { standingLook } from './picture.js';

const masthead = (name: string): Html => html`<p class="eyebrow">Agent discovery audit</p><h1>${name}</h1>`;

export function unknownPage(name: string): Page {
  const form = html`<div class="padded">${checkForm(name)}</div>`;
  return {
    title: name,
    main: [masthead(name), answerCard('quiet', 'Not checked yet', 'Nobody has submitted it here.', form)],
  };
}

export function progressPage({ name, report }: Known, progress: NonNullable<Known['progress']>): Page {
  const isQueued = progress.stage === 'queued';
  const steps: [Tone, string][] = [
    ['good', 'Stored'],
    isQueued ? ['unsure', `Waiting, behind ${plural(progress.ahead, 'other domain')}`] : ['good', 'Waited its turn'],
    [isQueued ? 'quiet' : 'unsure', 'Asking DNS, reading its documents and checking their proofs'],
    ['quiet', 'Report'],
  ];
  const list = html`<ol class="rows steps">${steps.map(([tone, step]) => html`<li class="tone-${tone}">${disc(tone)}${step}</li>`)}</ol>`;
  const meaning = html`This page reloads until the report is ready, and <a href="${pageOf(name)}">its link</a> stays the same.
    ${report && html`<a href="/report/${report}">The last report</a> can be read meanwhile.`}`;
  return {
    title: `${name}: checking`,
    main: [masthead(name), answerCard('unsure', isQueued ? 'Queued' : 'Checking', meaning, list)],
  };
}

const lacksRecord = ({ name, latest }: Known): boolean => latest?.verdict === 'absent' && !name.includes('/');

/** Whether the domain is listed, which its report cannot say. */
function standingBar(known: Known): Html {
  const { name, standing } = known;
  const { tone, word, meaning } = standingLook(standing);
  const entries =
    !!standing?.entries &&
    html`<a href="/search?q=${standing.domain}">${plural(standing.entries, 'entry', 'entries')}</a> in the index.`;
  return html`<form class="card standing screen-only" method="post" action="/check">
    <p>${pill(tone, word)} ${meaning} ${entries}
      ${lacksRecord(known) && html`<a href="#publish">See what to publish</a>.`}</p>
    <button name="domain" value="${name}">Check again</button></form>`;
}

function recordsToAdd({ protocols }: Service, domain: string): Html {
  const cards = protocols.flatMap((protocol) => {
    const path = protocol.paths[0]?.path ?? '';
    const lines = zoneLinesFor([protocol], domain, new Map([[path, undefined]]));
    if (lines.length === 0) return [];
    return html`<div class="card padded"><h3>${protocol.title}</h3>
      <p>Serve <code>https://${domain + path}</code>, and add to DNS:</p><pre class="copy">${lines.join('\n')}</pre></div>`;
  });
  return html`<section><h2 id="publish">What to publish</h2>
    <p class="intro">Any one of these is enough. <code>assay init</code> writes the documents.</p>${cards}</section>`;
}

/** What goes into a report, after its findings. */
export function aboutReport(service: Service, id: string, known?: Known): Fragment {
  const { origin } = service;
  const domain = known?.standing?.domain;
  const page = domain && origin + pageOf(domain);
  const picture = html`<img src="${pageOf(domain ?? '')}/status.svg" alt="Its status picture" height="20">
    <pre class="copy">[![Agent discovery](${page}/status.svg)](${page})</pre>`;
  const rows = {
    'This report': html`<a href="/report/${id}">${origin}/report/${id}</a>`,
    Evidence: html`<a href="/api/v1/reports/${id}" download="report.json">The report as JSON</a>. To see that
      its verdicts follow from its evidence, which is withheld only if it holds a secret, replay it:
      <pre class="copy">assay verify --unsigned report.json</pre>`,
    'For a README': domain && picture,
  };
  return [
    known && lacksRecord(known) && recordsToAdd(service, known.name),
    html`<section class="screen-only"><h2>Share and check it</h2><div class="card padded">${fields(rows, 'wide')}</div></section>`,
  ];
}

/** With no `known`, the report is shown by its id, and may be an old one. */
export function reportPage({ target, verdict, markup }: Article, known?: Known): Page {
  const bar = known
    ? standingBar(known)
    : html`<div class="card standing screen-only"><p>This is one report, and does not change.
        <a href="${pageOf(target)}">See how the domain stands now</a>.</p></div>`;
  return { title: `${target}: ${VERDICT_LOOKS[verdict][1]}`, main: [bar, trusted(markup)] };
}

/** A check that found nothing to audit, or could not look, leaves no report. */
export function reportlessPage(service: Service, known: Known): Page {
  const { name, standing, latest } = known;
  const { verdict = 'inconclusive', reason, checkedAt } = latest ?? standing ?? {};
  const [tone, word] = verdict === 'excluded' ? (['quiet', 'Not checked'] as const) : VERDICT_LOOKS[verdict];
  const earlier = standing?.report && html`<a href="/report/${standing.report}">An earlier report</a> is kept.`;
  const meaning = html`The latest check${checkedAt && html`, at ${timeOf(checkedAt)},`} left no report${reason && html` (<code>${reason}</code>)`}. ${earlier}`;
  return {
    title: `${name}: ${word}`,
    main: [
      standingBar(known),
      masthead(name),
      answerCard(tone, word, meaning),
      lacksRecord(known) && recordsToAdd(service, name),
    ],
  };
}
