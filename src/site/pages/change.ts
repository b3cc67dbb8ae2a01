import { type Html, html } from '../../render/html/markup.js';
import { CHANGES, type CrawlFigures, type PublisherChange, sum } from '../summary.js';
import { columnChart, split } from './charts.js';
import { VERDICT_LEGEND, VERDICT_ROWS } from './conformance.js';
import { figure, headRow, numberCell, type Section, seriesLabel, share } from './figures.js';
import { type SiteData, someNames } from './layout.js';

const MOST_NAMES = 3;

const CHANGE_WORDS: Record<PublisherChange, [label: string, meaning: string]> = {
  started: ['Started', 'Absent before, publishing now'],
  stopped: ['Stopped', 'Publishing before, absent now'],
  fixed: ['Fixed', 'Failed before, passes now'],
  regressed: ['Regressed', 'Passed before, fails now'],
  firstSeen: ['Newly seen', 'Not checked before, or gave no answer'],
  notSeen: ['Not seen', 'Not checked now, or gave no answer'],
};

/** The day on which a crawl started, and what sets it apart. */
export function crawlLabel({ id, startedAt, finished, method, staging, sameMethod, spotCheck }: CrawlFigures): Html {
  const marks = [
    !finished && 'unfinished',
    method === 'dns-only' && 'DNS-only',
    spotCheck && 'spot check',
    staging && 'staging',
    !sameMethod && 'other method',
  ];
  return html`#${id} <time datetime="${startedAt}">${startedAt.slice(0, 10)}</time>
    <span class="aside">${marks.filter(Boolean).join(', ')}</span>`;
}

function historyCard(history: CrawlFigures[]): Html {
  const stacks = history.map(({ id, publishers, finished, sameMethod }) => ({
    label: `#${id}`,
    isFaded: !finished || !sameMethod,
    parts: VERDICT_ROWS.map(({ key, fill }) => ({ value: publishers[key], fill })),
  }));
  const rows = history.map((crawl) => {
    const { id, listed, publishers } = crawl;
    return html`<tr><th scope="row">${crawlLabel(crawl)}</th>
      <td class="number">${crawl.spotCheck ? figure(`history.${id}.listed.publishing`, listed.publishing) : share(`history.${id}.adoption`, listed.publishing, sum(listed))}
        <span class="aside">of ${figure(`history.${id}.listed`, sum(listed))}</span></td>
      ${numberCell(`history.${id}.publishers`, sum(publishers))}${numberCell(`history.${id}.pass`, publishers.pass)}</tr>`;
  });
  const drawing = html`${columnChart('Publishers in each crawl, by verdict. The table gives the counts.', stacks)}
    <p class="legend">${VERDICT_LEGEND}</p>
    ${stacks.some(({ isFaded }) => isFaded) && html`<p class="aside">A faded crawl is unfinished, or had other settings or another suite, so it does not compare directly.</p>`}`;
  const table = html`<table class="counts">${headRow('Crawl', ['Adoption', 'Publishers', 'Pass'])}<tbody>${rows}</tbody></table>`;
  return split('Publishers in each crawl', drawing, table);
}

export function changeSection(site: SiteData): Section | undefined {
  const { changes, figures } = site;
  const { history, change } = figures;
  if (!changes || !change) return undefined;

  const rows = CHANGES.map((key) => {
    const [label, note] = CHANGE_WORDS[key];
    return html`<tr><th scope="row">${seriesLabel({ label, note })}</th>
      <td class="examples">${someNames(site, changes[key], MOST_NAMES)}</td>${numberCell(`change.${key}`, change.publishers[key])}</tr>`;
  });
  const isAlike = history.find(({ id }) => id === change.since)?.sameMethod;
  return {
    id: 'change',
    title: 'Change across crawls',
    intro: html`Totals move with the list as well as with the world. A start or a stop is counted only where both crawls got an answer.
      ${!isAlike && `Crawl #${change.since} had other settings or another suite, which can itself change a verdict.`}`,
    body: html`${historyCard(history)}<div class="card"><table class="changes"><thead><tr><th scope="col">Since crawl #${change.since}</th>
      <th scope="col" class="examples">Who</th><th scope="col" class="number">Publishers</th></tr></thead><tbody>${rows}</tbody></table></div>`,
  };
}
