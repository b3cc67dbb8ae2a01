import { plural } from '../../base/values.js';
import type { Report } from '../../model/report.js';
import { type Gated, gate } from '../gate/gate.js';
import { type IssueKind, outlineOf, tallyText } from '../outline.js';
import { agentsSection } from './agents.js';
import { checksSection, skippedSection } from './checks.js';
import { htmlDocument } from './document.js';
import { EvidenceView } from './evidence.js';
import { issueSections } from './findings.js';
import { type Fragment, type Html, html } from './markup.js';
import { lookOf, masthead } from './masthead.js';
import { codeList, fields, heading, pill, timeOf } from './parts.js';
import { absenceSection, profilesSection, recordsSection } from './summary.js';
import type { View } from './view.js';

interface ArticleOptions {
  /** Show no DNS answer or HTTP exchange. */
  withholdEvidence?: boolean;
  /** For element ids, when a page holds several reports. */
  idPrefix?: string;
  /** What a pipeline made of the report. */
  gated?: Gated;
  /** When the page is read, in milliseconds. Default: the time of the audit. */
  now?: number;
  /** Sections of the caller's own, placed after the findings. */
  extra?: Fragment;
}

function aboutSection({ report: { tool, suite, run, kind }, evidence, id }: View): Html {
  return html`<section>${heading(id('about'), 'About this report')}<div class="card padded">
    ${fields({
      Time: timeOf(run.observedAt),
      Tool: `${tool.name} ${tool.version}`,
      Suite: html`${suite.version} <code class="soft">${suite.digest}</code>`,
      Profiles: codeList(run.profiles),
      Probes: kind === 'audit' && codeList(run.optIns),
      Auditors: codeList(run.auditors),
      Evidence: kind === 'audit' && !evidence && 'Withheld from this page',
    })}</div>
    <p class="colophon">This page shows conformance at one moment. It does not say that an agent is safe or does what it
    describes. The page is not signed: to rely on it, ask for the signed JSON report and run <code>assay verify</code>.</p>
  </section>`;
}

/** One report, from its `h1` on, to go inside a page's `main`. */
export function reportArticle(report: Report, options: ArticleOptions = {}): Html {
  const { withholdEvidence, idPrefix = '', gated = gate(report), now = 0, extra } = options;
  const { verdict, run } = report;
  const decides = (kind: IssueKind): boolean =>
    kind === 'failure' || (kind === 'undecided' && verdict === 'inconclusive');
  const view: View = {
    report,
    outline: outlineOf(report),
    evidence: withholdEvidence ? undefined : new EvidenceView(report),
    gated,
    now: Math.max(now, Date.parse(run.at ?? run.observedAt)),
    id: (name) => idPrefix + name,
  };
  return html`<article class="audit" id="${view.id('report')}">${[
    masthead(view),
    issueSections(view, decides),
    agentsSection(view),
    profilesSection(view),
    issueSections(view, (kind) => !decides(kind)),
    recordsSection(view),
    skippedSection(view),
    absenceSection(view),
    extra,
    checksSection(view),
    view.evidence?.log(view.id('evidence')),
    aboutSection(view),
  ]}</article>`;
}

/** One self-contained page, with no scripts. */
export function renderHtml(report: Report, options: ArticleOptions = {}): string {
  const title = `${report.target}: ${lookOf(options.gated ?? gate(report))[1]} · agent discovery ${report.run.preview ? 'preview' : report.kind}`;
  return htmlDocument({ title, body: html`<main>${reportArticle(report, options)}</main>` });
}

/** Several reports follow a table of them all. */
export function renderHtmlRuns(runs: Gated[]): string {
  const [only] = runs;
  const now = Date.now();
  if (only && runs.length === 1) return renderHtml(only.report, { gated: only, now });
  const title = plural(runs.length, 'target');
  const rows = runs.map(
    (gated, index) =>
      html`<tr><th scope="row"><a href="#t${index}-report">${gated.report.target}</a>
        <span class="aside">${tallyText(gated.report.results)}</span></th><td class="tight">${pill(...lookOf(gated))}</td></tr>`,
  );
  const body = html`<main><div class="overview"><p class="eyebrow">Agent discovery</p><h1>${title}</h1>
    <div class="card verdict"><table><thead><tr><th scope="col">Target</th><th scope="col">Verdict</th></tr></thead>
    <tbody>${rows}</tbody></table></div></div>
    ${runs.map((gated, index) => reportArticle(gated.report, { gated, now, idPrefix: `t${index}-` }))}</main>`;
  return htmlDocument({ title: `${title} · agent discovery`, body });
}
