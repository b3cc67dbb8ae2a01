import { type Html, html } from '../../render/html/markup.js';
import { cut } from '../../render/shown.js';
import { type FailureFigures, type PublisherVerdict, sum } from '../summary.js';
import { breakdown, inlineBar } from './charts.js';
import { counted, empty, figure, type Section, type Series, seriesLabel, share } from './figures.js';
import { listPageOf, type SiteData, searchLink } from './layout.js';

const FAILURE_TABLES = {
  required: { title: 'Required', fill: 'bad', mostRows: 10 },
  advised: { title: 'Advised: no effect on the verdict', fill: 'warn', mostRows: 5 },
} as const;

export const VERDICT_ROWS: Series<PublisherVerdict>[] = [
  { key: 'pass', label: 'Pass', fill: 'good' },
  { key: 'fail', label: 'Fail', fill: 'bad' },
  { key: 'inconclusive', label: 'Inconclusive', fill: 'unsure' },
];

export const VERDICT_LEGEND: Html[] = VERDICT_ROWS.map((row) => html`<span>${seriesLabel(row)}</span>`);

export function conformanceSection({ figures: { publishers, protocols, crawl } }: SiteData): Section {
  const columns = protocols.map(({ id, title, verdicts }) => ({ key: id, label: title, counts: verdicts }));
  return {
    id: 'conformance',
    title: 'Conformance',
    intro: html`From here on, figures cover the ${counted('publishers', sum(publishers), 'publisher')} that the crawl found, listed or not.
      One required check that fails is a fail. A check that could not be decided, as after a timeout, is neither a pass nor a fail.
      ${!crawl.settings.run.optIns.includes('endpoints') && "The agents' own endpoints were not tested."}`,
    body: breakdown(
      {
        name: 'verdicts',
        corner: 'Verdict',
        rows: VERDICT_ROWS,
        columns,
        total: 'Publishers',
        hrefOf: (protocol, verdict) => searchLink(listPageOf(1), { protocol, verdict }),
      },
      'Verdicts by protocol',
      'pass',
      () => ['pass'],
    ),
  };
}

function failureTable(name: keyof typeof FAILURE_TABLES, failures: FailureFigures[], most: number): Html {
  const { title, fill, mostRows } = FAILURE_TABLES[name];
  const { kept, more } = cut(failures, mostRows);
  const rows = failures.map(
    ({ check, title, publishers, of }) => html`<tr>
      <th scope="row"><a href="${searchLink(listPageOf(1), { check })}">${title}</a><code class="aside">${check}</code></th>
      <td class="bar-cell">${inlineBar(publishers, most, fill)}</td>
      <td class="number">${figure(`failures.${check}`, publishers)}
        <span class="aside">${share(`failures.${check}`, publishers, of)} of ${figure(`failures.${check}.of`, of)}</span></td></tr>`,
  );
  const table = (
    own: Html[],
  ): Html => html`<table class="ranked"><thead><tr><th scope="col">${title}</th><td class="bar-cell"></td>
    <th scope="col" class="number">Publishers</th></tr></thead><tbody>${own}</tbody></table>`;
  return html`<div class="card">${table(rows.slice(0, kept.length))}
    ${more > 0 && html`<details class="more"><summary>The rest of ${counted(`failures.${name}`, failures.length, 'broken rule')}</summary>${table(rows.slice(kept.length))}</details>`}</div>`;
}

export function failuresSection({ figures: { failures } }: SiteData): Section {
  const most = failures[0]?.publishers ?? 0;
  const required = failures.filter(({ level }) => level === 'must');
  const advised = failures.filter(({ level }) => level !== 'must');
  return {
    id: 'failures',
    title: 'Commonest failures',
    intro: `Each row is a rule, with the publishers that break it and their share of that protocol's publishers.
      One fault can keep later checks from running, so these are lower bounds.`,
    body: [
      required.length > 0 ? failureTable('required', required, most) : empty('No required check failed.'),
      advised.length > 0 && failureTable('advised', advised, most),
    ],
  };
}
