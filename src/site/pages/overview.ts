import { grouped } from '../../base/values.js';
import { protocolOf, RECORDLESS } from '../../protocols/index.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { timeOf } from '../../render/html/parts.js';
import type { CrawlSummary } from '../../store/model.js';
import type { TargetStanding } from '../../store/publishers.js';
import { titleOf } from '../publisher.js';
import { GROUPS, type SourceGroup, spotCheckIn, sum } from '../summary.js';
import { type Bar, barChart, split } from './charts.js';
import {
  breakdownTable,
  counted,
  type Fill,
  figure,
  glossary,
  headRow,
  numberCell,
  percent,
  type Section,
  type Series,
  share,
} from './figures.js';
import { searchBox } from './finder.js';
import { listPageOf, PAGES, type SiteData } from './layout.js';

const STANDING_ROWS: Series<TargetStanding>[] = [
  { key: 'publishing', label: 'Publishing', note: 'Whether or not it conforms' },
  { key: 'absent', label: 'Absent', note: 'Publishes nothing' },
  { key: 'unreachable', label: 'Unreachable', note: 'No record, no web answer' },
  { key: 'inconclusive', label: 'Inconclusive', note: 'Could not be decided' },
  { key: 'excluded', label: 'Excluded', note: 'Opt-out or robots.txt' },
];

export const GROUP_LABELS: Record<SourceGroup, string> = {
  listed: 'Listed',
  discovered: 'Discovered',
  earlier: 'Rechecked',
};

const notice = (title: string, text: Fragment): Html =>
  html`<p class="notice tone-warn"><strong>${title}</strong> ${text}</p>`;

/** What every page must say about how the crawl was made. */
export function crawlNotices({ finishedAt, method, targets, done, settings: { run } }: CrawlSummary): Fragment {
  const { added, replaced } = run.customChecks;
  const flags = run.staging.map((flag, index) => html`${index > 0 && ', '}<code>${flag}</code>`);
  const unseen = run.profiles.filter((id) => RECORDLESS.includes(id)).map(titleOf);
  const notices: Record<string, Fragment> = {
    'Unfinished crawl.':
      !finishedAt &&
      `Of ${grouped(targets)} targets, ${grouped(targets - done)} had no result yet and are in no figure. The rest are not a random sample.`,
    'DNS-only crawl.':
      method === 'dns-only' &&
      `A listed domain that serves a document but has no DNS record counts as absent, so adoption is understated.
      ${unseen.length > 0 ? `It could not see what has no DNS record at all, except where another protocol led to an audit: ${unseen.join(', ')}.` : ''}`,
    'Staging crawl.': flags.length > 0 && html`It does not show what the public sees, as it ran with ${flags}.`,
    'Only some checks ran.':
      run.only.length + run.skip.length > 0 && 'A pass here means less than a pass of the whole suite.',
    'Changed suite.':
      added.length + replaced.length > 0 && 'Verdicts include checks that the author of the crawl added or replaced.',
    'Another date.': run.at && `Expiry was judged at ${run.at}, not at the time of the crawl.`,
  };
  return Object.entries(notices).map(([title, text]) => text && notice(title, text));
}

function tile(value: Html, label: string, detail: Html): Html {
  return html`<li class="card"><strong>${value}</strong> <span>${label}</span> <span class="aside">${detail}</span></li>`;
}

export function masthead({ title, figures }: SiteData): Html {
  const { crawl, population, publishers, tiers, caps } = figures;
  const { listed } = population;
  const [checked, all] = [sum(listed), sum(publishers)];
  const entries = sum(Object.values(tiers).map(sum));
  const proven = sum(Object.values(tiers).map((row) => sum(row) - row['self-declared']));
  const others = all - listed.publishing;
  const spotCheck = spotCheckIn(figures);
  const survey = spotCheck?.survey;
  const spotLede = html`This crawl is a spot check of ${counted('population.listed', checked, 'name')}, which is too few for a rate of adoption.
    With links and what earlier crawls found, it audited ${counted('publishers', all, 'publisher')}.`;
  const lede = html`Of ${counted('population.listed', checked, 'listed domain')},
    ${counted('population.listed.publishing', listed.publishing, 'publishes', 'publish')} agent discovery records.
    ${others > 0 && html`The crawl audited ${counted('publishers.unlisted', others, 'more publisher')} from outside the list.`}`;
  const tiles = [
    !spotCheck &&
      tile(
        share('adoption', listed.publishing, checked),
        'of listed domains publish',
        html`${figure('population.listed.publishing', listed.publishing)} of ${figure('population.listed', checked)}`,
      ),
    survey &&
      tile(
        share(`history.${survey.id}.adoption`, survey.listed.publishing, sum(survey.listed)),
        `of listed domains published in crawl #${survey.id}`,
        html`of ${figure(`history.${survey.id}.listed`, sum(survey.listed))}, on ${survey.startedAt.slice(0, 10)}`,
      ),
    tile(
      figure('publishers', all),
      all === 1 ? 'publisher in all' : 'publishers in all',
      html`with ${counted('entries', entries, 'entry', 'entries')}`,
    ),
    tile(
      share('conformance', publishers.pass, all),
      'of publishers pass',
      html`${figure('publishers.pass', publishers.pass)}&nbsp;pass, ${figure('publishers.fail', publishers.fail)}&nbsp;fail,
        ${figure('publishers.inconclusive', publishers.inconclusive)}&nbsp;inconclusive`,
    ),
    tile(
      share('proven', proven, entries),
      'of entries prove a tier',
      html`${figure('entries.proven', proven)} org-verified or audited`,
    ),
  ];
  return html`<div class="masthead"><p class="eyebrow">Ecosystem report · ${timeOf(crawl.startedAt)}</p><h1>${title}</h1>
    <p class="lede">${crawl.done > 0 ? (spotCheck ? spotLede : lede) : 'This crawl has no results.'}</p>
    <form role="search" class="ask controls screen-only" data-agents="${PAGES.agents}" data-publishers="${listPageOf(1)}" hidden>
      ${searchBox('Find an agent, or look up a domain', 'translate, or example.com')}<button>Search</button></form>
    ${crawlNotices(crawl)}
    ${sum(caps) > 0 && notice('Some links were not followed.', html`There may be more publishers behind <a href="#caps">the crawl's caps</a>.`)}
    ${all > 0 && html`<ul class="tiles">${tiles}</ul>`}</div>`;
}

export function adoptionSection({ figures: { population, protocols, crawl } }: SiteData): Section {
  const { listed } = population;
  const checked = sum(listed);
  const answered = listed.publishing + listed.absent;
  const groups = GROUPS.filter((group) => group === 'listed' || sum(population[group]) > 0);
  // Against the whole list, a rate of a fraction of a percent would draw nothing.
  const isMagnified = listed.publishing > 0 && listed.publishing < checked / 10;
  const barOf = (label: string, value: number, fill: Fill): Bar => ({
    label,
    note: `${percent(value, checked)} of ${grouped(checked)}`,
    parts: [{ size: value && value / (isMagnified ? listed.publishing : checked), fill }],
  });
  const bars = [
    barOf('Any protocol', listed.publishing, 'accent'),
    ...protocols.map(({ id, title, publishers }) =>
      crawl.method === 'dns-only' && RECORDLESS.includes(id)
        ? { label: title, note: 'DNS cannot see it', parts: [] }
        : barOf(title, publishers.listed, 'light'),
    ),
  ];
  const byProtocol = protocols.map(
    ({ id, title, publishers }) => html`<tr><th scope="row">${title}</th>
      ${groups.map((group) => numberCell(`protocols.${id}.${group}`, publishers[group]))}</tr>`,
  );
  const labels = groups.map((group) => GROUP_LABELS[group]);
  const caption = 'Listed domains that publish';
  const description = `${caption}. ${bars.map(({ label, note }) => `${label}: ${note}`).join('. ')}.`;
  const drawing = html`${barChart(description, bars, { hasTrack: !isMagnified })}
    <p class="aside">${isMagnified && 'Bars are scaled to the longest.'} A domain may publish several protocols.</p>
    <table class="counts inset">${headRow('Publishers', labels)}<tbody>${byProtocol}</tbody></table>`;
  const columns = groups.map((key) => ({ key, label: GROUP_LABELS[key], counts: population[key] }));
  const table = breakdownTable({
    name: 'population',
    corner: 'Domains',
    rows: STANDING_ROWS,
    columns,
    total: 'Checked',
  });
  const intro = html`Rates are over the ${counted('population.listed', checked, 'listed domain')} that the crawl checked.
    ${
      answered < checked &&
      answered > 0 &&
      html`Among the ${figure('answered', answered)} that gave a definite answer, ${share('adoption.answered', listed.publishing, answered)} publish.`
    }
    ${groups.includes('discovered') && "Discovered domains were reached through a publisher's links, so they are counted apart and are in no adoption rate."}
    ${groups.includes('earlier') && 'Rechecked ones were found only by an earlier crawl.'}`;
  const meanings = glossary(protocols.map(({ id, title }) => [title, protocolOf(id)?.summary ?? '']));
  return { id: 'adoption', title: 'Adoption', intro, body: [split(caption, drawing, table), meanings] };
}
