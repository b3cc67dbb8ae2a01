import { distinct } from '../../base/values.js';
import { overclaims } from '../../model/tiers.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { pill, timeOf } from '../../render/html/parts.js';
import { otherAnnouncements, stateLookOf } from '../../render/search-output.js';
import { clipped, cut, shown } from '../../render/shown.js';
import type { FoundAgent } from '../../store/search/search.js';
import { titleOf } from '../publisher.js';
import type { IndexLayout } from '../search/terms.js';
import type { Ranking } from '../summary.js';
import { choice, finder, optionGroup, options, provenMeter, SLOT, searchBox, TIER_CHOICE } from './finder.js';
import { listPageOf, nameLink, PAGES, type SiteData, searchLink, sitePage } from './layout.js';
import { crawlNotices } from './overview.js';

const MOST = { open: 12, capabilities: 500, characters: 80 };

/** Each leads to the agents that have it, unless its name had to be cut. */
export function capabilityList(names: string[], hrefOf: (capability: string) => string): Fragment {
  const chips = (some: string[]): Html =>
    html`<ul class="chips">${some.map((name) => {
      const label = html`<bdi>${clipped(name, MOST.characters)}</bdi>`;
      return html`<li>${shown(name).length > MOST.characters ? label : html`<a href="${hrefOf(shown(name))}">${label}</a>`}</li>`;
    })}</ul>`;
  const all = cut(distinct(names).filter(Boolean), MOST.capabilities);
  const { kept, more } = cut(all.kept, MOST.open);
  return [
    kept.length > 0 && chips(kept),
    more > 0 &&
      html`<details class="aside"><summary>${more + all.more} more</summary>${chips(all.kept.slice(kept.length))}
        ${all.more > 0 && 'The rest are in the download of entries.'}</details>`,
  ];
}

export function agentRow(site: SiteData, agent: FoundAgent, publisher: string): Html {
  const { name, title, type, profile, protocols, capabilities, description, endpoint, state, status } = agent;
  const about = [...distinct([type, ...protocols]), `through ${titleOf(profile)}`].filter(Boolean).join(' · ');
  const announcements = agent.announcements?.map((way) => ({ ...way, profile: titleOf(way.profile) }));
  const cautions = [
    state !== 'verified' && pill(state === 'failed' ? 'bad' : 'warn', stateLookOf(agent)[0]),
    overclaims(agent) && pill('warn', `claims ${agent.claimedTier}`),
    status && status !== 'active' && pill('warn', `status: ${clipped(status, 20)}`),
  ];
  return html`<li><p class="headline"><strong><bdi>${clipped(title || name || '(no name)', 120)}</bdi></strong>
      ${nameLink(site, publisher)}<span class="trust">${cautions}${provenMeter(agent.provenTier)}</span></p>
    ${description && html`<p><bdi>${clipped(description, 300)}</bdi></p>`}
    ${capabilityList(capabilities, (capability) => searchLink(PAGES.agents, { capability }))}
    <p class="aside"><bdi>${clipped(about, 200)}</bdi>${endpoint && html` · <bdi>${clipped(endpoint, 300)}</bdi>`}</p>
    ${otherAnnouncements({ ...agent, announcements }).map((words) => html`<p class="aside also">Also announced through <bdi>${words}</bdi></p>`)}</li>`;
}

/** The names of a ranking that are whole, and so can be searched for. */
export const wholeNames = ({ top }: Ranking): string[] =>
  top.map(({ name }) => name).filter((name) => name && !name.endsWith('…'));

export function agentsPage(site: SiteData, index: IndexLayout): string {
  const { protocols, types, capabilities, crawl, expiries } = site.figures;
  const pairsOf = (ranking: Ranking): string[][] => wholeNames(ranking).map((name) => [name]);
  const spoken = pairsOf(site.spoken).filter(([name]) => !protocols.some(({ id }) => id === name));
  const profiles = protocols.map(({ id, title }) => [id, title]);
  const fields = html`${searchBox('Search agents', 'What should it do?')}
    <label>Capability<input name="capability" list="capabilities" placeholder="Any" autocomplete="off" autocapitalize="none"></label>
    <datalist id="capabilities">${options(pairsOf(capabilities))}</datalist>
    ${choice('protocol', 'Protocol', [optionGroup('Speaks', spoken), optionGroup('Found through', profiles)])}
    ${TIER_CHOICE}${choice('type', 'Type', options(pairsOf(types)))}
    <label>Domain<input name="domain" placeholder="Any" autocomplete="off" autocapitalize="none" spellcheck="false"></label>
    <label class="tick"><input type="checkbox" name="failed" value="1">Include publishers that failed or vanished</label>`;
  const amongPublishers = html`<a href="${listPageOf(1)}" data-same-words>Look it up among the publishers</a>`;
  const main = html`<div class="masthead list-head"><h1>Agents</h1>
    <p class="soft">The highest proven tier comes first, as of ${timeOf(expiries.from)}. Nothing tests that an agent can do what it lists.</p>
    ${crawlNotices(crawl)}</div>
    ${finder({
      noun: 'agent',
      index,
      fields,
      notes: {
        failed: html`Left out: ${SLOT} of publishers that failed or vanished.`,
        domain: html`Is ${SLOT} a domain? ${amongPublishers}.`,
        none: html`Words match whole. Is “${SLOT}” part of a domain's name? ${amongPublishers}.`,
      },
      listing: html`<ol class="listing found rows"></ol>`,
      withoutScripts: html`Each <a href="${listPageOf(1)}">publisher's page</a> lists its agents, and
        <a href="index.html#data">the downloads</a> have them all.`,
    })}`;
  return sitePage(site, { title: `Agents · ${site.title}`, main, hasSearch: true });
}
