import { type Html, html } from '../../render/html/markup.js';
import { changedBy } from '../changes.js';
import { titleOf } from '../publisher.js';
import { CHANGES, type CrawlFigures, sum } from '../summary.js';
import { CHANGE_LOOKS, CHANGE_MEANINGS, HOW_COMPARED } from './change-list.js';
import { columnChart, split } from './charts.js';
import { VERDICT_LEGEND, VERDICT_ROWS } from './conformance.js';
import { figure, headRow, numberCell, type Section, seriesLabel, share } from './figures.js';
import { PAGES, type SiteData, someNames } from './layout.js';

const MOST_NAMES = 3;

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
  const sought = ({ profiles }: CrawlFigures): string => profiles.toSorted().join();
  const compares = (crawl: CrawlFigures): boolean => sought(crawl) === sought(history.at(-1) ?? crawl);
  const stacks = history.filter(compares).map(({ id, publishers, finished, sameMethod }) => ({
    label: `#${id}`,
    isFaded: !finished || !sameMethod,
    parts: VERDICT_ROWS.map(({ key, fill }) => ({ value: publishers[key], fill })),
  }));
  const rows = history.map((crawl) => {
    const { id, listed, publishers, profiles } = crawl;
    if (!compares(crawl))
      return html`<tr><th scope="row">${crawlLabel(crawl)}</th>
        <td colspan="3" class="soft">Not compared: it looked for ${profiles.map(titleOf).join(', ')}.</td></tr>`;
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
  if (!change) return undefined;

  const rows = CHANGES.map((key) => {
    const href = `${PAGES.changes}#${key}`;
    return html`<tr><th scope="row">${seriesLabel({ label: CHANGE_LOOKS[key][1], note: CHANGE_MEANINGS[key] })}</th>
      <td class="examples">${someNames(site, changedBy(changes, key), MOST_NAMES, href)}</td>
      ${numberCell(`change.${key}`, change.publishers[key], href)}</tr>`;
  });
  const isAlike = history.find(({ id }) => id === change.since)?.sameMethod;
  return {
    id: 'change',
    title: 'Change across crawls',
    intro: html`Totals move with the list as well as with the world. ${HOW_COMPARED}
      ${!isAlike && `Crawl #${change.since} had other settings or another suite, which can itself change a verdict.`}`,
    body: html`${historyCard(history)}<div class="card"><table class="changes"><thead><tr><th scope="col">Since crawl #${change.since}</th>
      <th scope="col" class="examples">Who</th><th scope="col" class="number">Publishers</th></tr></thead><tbody>${rows}</tbody></table></div>`,
  };
}
