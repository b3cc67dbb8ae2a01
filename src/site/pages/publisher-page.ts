import { parseHttpsUrl } from '../../base/names.js';
import { distinct, grouped } from '../../base/values.js';
import type { Report } from '../../model/report.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { reportArticle } from '../../render/html/page.js';
import { pill, type Tone, VERDICT_LOOKS } from '../../render/html/parts.js';
import { cut, shown } from '../../render/shown.js';
import type { CrawlVerdict } from '../../store/model.js';
import type { FederationLink } from '../federation.js';
import type { SitePublisher } from '../publisher.js';
import type { CrawlFigures, LinkState, SourceGroup } from '../summary.js';
import { capabilityList } from './agent-list.js';
import { crawlLabel } from './change.js';
import { CHANGE_LOOKS, changeLine } from './change-list.js';
import { LINK_WORDS } from './federation.js';
import { section } from './figures.js';
import { nameLink, PAGES, type SiteData, searchLink, sitePage } from './layout.js';

export interface CrawlStatus {
  crawl: CrawlFigures;
  /** Not set when that crawl has no result for the name. */
  status?: CrawlVerdict | 'unreachable';
}

interface PublisherPage {
  publisher: SitePublisher;
  report: Report;
  history: CrawlStatus[];
  /** From it and to it. */
  links: FederationLink[];
  withholdEvidence: boolean;
}

export const ROOT = '../';
const MOST = { links: 200, documents: 20 };

const LINK_TONES: Partial<Record<LinkState, Tone>> = {
  mutual: 'good',
  subdomain: 'good',
  dead: 'bad',
  undecided: 'unsure',
};

const ORIGINS: Record<SourceGroup, string> = {
  listed: "It is on the crawl's list.",
  discovered: "The crawl reached it through another publisher's link.",
  earlier: 'An earlier crawl found it, and this one checked it again.',
};

export function listCard(title: string, items: Html[], most: number): Fragment {
  const { kept, more } = cut(items, most);
  return (
    kept.length > 0 &&
    html`<div class="card"><h3 class="card-title">${title}</h3><ul class="rows spread">${kept}</ul>
      ${more > 0 && html`<p class="rest">And ${grouped(more)} more.</p>`}</div>`
  );
}

/** A link only for an HTTPS URL from which nothing had to be masked. */
function documentLink(url: string): Html {
  const href = shown(url) === url && parseHttpsUrl(url)?.href;
  return href ? html`<a href="${href}" rel="nofollow noreferrer ugc">${url}</a>` : html`<bdi>${url}</bdi>`;
}

const STATUS_LOOKS: Record<NonNullable<CrawlStatus['status']>, [Tone, string]> = {
  ...VERDICT_LOOKS,
  unreachable: ['quiet', 'No record, no web answer'],
  excluded: ['quiet', 'Excluded'],
};

function sightingOf({ crawl, status }: CrawlStatus): Html {
  return html`<li><span>${crawlLabel(crawl)}</span>${status ? pill(...STATUS_LOOKS[status]) : pill('quiet', 'Not checked')}</li>`;
}

export function historyCards(site: SiteData, name: string, history: CrawlStatus[]): Fragment {
  const changes = (site.changes.get(name) ?? []).map(
    (change) => html`<li><span>${changeLine(change)}</span>${pill(...CHANGE_LOOKS[change.kind])}</li>`,
  );
  return [
    listCard('What changed', changes, changes.length),
    history.length > 1 && listCard('Across crawls', history.toReversed().map(sightingOf), history.length),
  ];
}

function capabilitiesSection({ agents }: Report): Fragment {
  const chips = capabilityList(
    agents.flatMap(({ capabilities }) => capabilities),
    (capability) => ROOT + searchLink(PAGES.agents, { capability }),
  );
  return (
    agents.some(({ capabilities }) => capabilities.length > 0) &&
    section({
      id: 'capabilities',
      title: 'Capabilities',
      intro: 'What its agents say that they can do. Each leads to all the agents that say the same.',
      body: html`<div class="card padded">${chips}</div>`,
    })
  );
}

function ecosystemSection(site: SiteData, { publisher: { name, group }, report, history, links }: PublisherPage): Html {
  const linkTo = (other: string, state: LinkState): Html =>
    html`<li>${nameLink(site, other, ROOT)}${pill(LINK_TONES[state] ?? 'quiet', LINK_WORDS[state][0])}</li>`;
  const documents = distinct(report.profiles.flatMap((profile) => profile.documents));
  const served = documents.map((url) => html`<li>${documentLink(url)}</li>`);
  const outward = links.filter(({ from }) => from === name).map(({ to, state }) => linkTo(to, state));
  const inward = links.filter(({ to }) => to === name).map(({ from, state }) => linkTo(from, state));
  return section({
    id: 'ecosystem',
    title: 'In the ecosystem',
    intro: ORIGINS[group],
    body: [
      listCard('Documents', served, MOST.documents),
      listCard('Links to', outward, MOST.links),
      listCard('Linked from', inward, MOST.links),
      historyCards(site, name, history),
    ],
  });
}

export function publisherPage(site: SiteData, page: PublisherPage): string {
  const { report, withholdEvidence } = page;
  return sitePage(site, {
    title: `${report.target}: ${VERDICT_LOOKS[report.verdict][1]} · ${site.title}`,
    root: ROOT,
    main: reportArticle(report, {
      withholdEvidence,
      extra: [capabilitiesSection(report), ecosystemSection(site, page)],
    }),
  });
}
