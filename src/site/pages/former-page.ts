import type { Agent } from '../../model/report.js';
import { html } from '../../render/html/markup.js';
import { NO_FAILURE } from '../../render/meanings.js';
import { clipped } from '../../render/shown.js';
import type { FormerPublisher } from '../changes.js';
import { titleOf } from '../publisher.js';
import { section } from './figures.js';
import { type SiteData, sitePage } from './layout.js';
import { type CrawlStatus, historyCards, listCard, ROOT } from './publisher-page.js';

const MOST_AGENTS = 200;

interface FormerPage extends FormerPublisher {
  name: string;
  agents: Agent[];
  history: CrawlStatus[];
}

/** Links to a publisher outlive it. Its last audit is left out, so that an old pass is not taken for today's. */
export function formerPage(site: SiteData, { name, crawl, hasStopped, agents, history }: FormerPage): string {
  const status = hasStopped ? 'Stopped publishing' : 'Not seen in this crawl';
  const entries = agents.map(
    (agent) => html`<li><bdi>${clipped(agent.title || agent.name || '(no name)', 120)}</bdi>
      <span class="soft">${titleOf(agent.profile)}</span></li>`,
  );
  const main = html`<div class="masthead"><p class="eyebrow">Former publisher</p><h1><bdi>${name}</bdi></h1>
    <p class="lede"><strong>${status}.</strong> It was last seen in crawl #${crawl.id}, on ${crawl.startedAt.slice(0, 10)}.
      ${hasStopped ? NO_FAILURE : 'It was not checked, or gave no answer, so it may still publish.'}</p></div>
    ${section({
      id: 'ecosystem',
      title: 'History',
      body: [historyCards(site, name, history), listCard('What it last published', entries, MOST_AGENTS)],
    })}`;
  return sitePage(site, { title: `${name}: ${status} · ${site.title}`, root: ROOT, main });
}
