import { type Html, html } from '../../render/html/markup.js';
import { cut } from '../../render/shown.js';
import type { Ranking } from '../summary.js';
import { wholeNames } from './agent-list.js';
import { inlineBar } from './charts.js';
import { counted, empty, headRow, numberCell, type Section } from './figures.js';
import { PAGES, type SiteData, searchLink } from './layout.js';

const MOST_ROWS = 10;

function rankingTable(key: string, filter: string, title: string, ranking: Ranking): Html {
  const { top, distinct } = ranking;
  // These counts include publishers that fail, so the search must too.
  const label = (name: string): Html =>
    wholeNames(ranking).includes(name)
      ? html`<a href="${searchLink(PAGES.agents, { [filter]: name, failed: '1' })}"><bdi>${name}</bdi></a>`
      : html`<bdi>${name || '(none)'}</bdi>`;
  const { kept } = cut(top, MOST_ROWS);
  const rows = kept.map(
    ({ name, publishers, entries }) => html`<tr>
      <th scope="row">${label(name)}${inlineBar(publishers, top[0]?.publishers ?? 0, 'light')}</th>
      ${numberCell(`${key}.publishers.${name}`, publishers)}${numberCell(`${key}.entries.${name}`, entries)}</tr>`,
  );
  return html`<div class="card"><table class="ranked">${headRow(title, ['Publishers', 'Entries'])}
    <tbody>${rows}</tbody></table>
    ${distinct > kept.length && html`<p class="rest">The commonest of ${counted(key, distinct, 'name')}.</p>`}</div>`;
}

export function offeringsSection({ figures: { types, capabilities } }: SiteData): Section {
  const tables = html`<div class="pair">${rankingTable('types', 'type', 'Record type', types)}
    ${capabilities.distinct > 0 ? rankingTable('capabilities', 'capability', 'Capability', capabilities) : empty('No entry names a capability.')}</div>`;
  return {
    id: 'offerings',
    title: 'What is published',
    intro: `Record types and capabilities in the publishers' own words, without regard to case. Nothing tests that an agent
      can do what it lists. Each name leads to its agents, whose number can differ: several entries may be one agent, and
      the search also has publishers that this crawl did not see.`,
    body: types.distinct > 0 ? tables : empty('No publisher has an entry that could be read.'),
  };
}
