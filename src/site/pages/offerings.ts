import { type Html, html } from '../../render/html/markup.js';
import { cut } from '../../render/shown.js';
import type { Ranking } from '../summary.js';
import { inlineBar } from './charts.js';
import { counted, empty, headRow, numberCell, type Section } from './figures.js';
import type { SiteData } from './layout.js';

const MOST_ROWS = 10;

function rankingTable(key: string, title: string, { top, distinct }: Ranking): Html {
  const { kept } = cut(top, MOST_ROWS);
  const rows = kept.map(
    ({ name, publishers, entries }) => html`<tr>
      <th scope="row"><bdi>${name || '(none)'}</bdi>${inlineBar(publishers, top[0]?.publishers ?? 0, 'light')}</th>
      ${numberCell(`${key}.publishers.${name}`, publishers)}${numberCell(`${key}.entries.${name}`, entries)}</tr>`,
  );
  return html`<div class="card"><table class="ranked">${headRow(title, ['Publishers', 'Entries'])}
    <tbody>${rows}</tbody></table>
    ${distinct > kept.length && html`<p class="rest">The commonest of ${counted(key, distinct, 'name')}.</p>`}</div>`;
}

export function offeringsSection({ figures: { types, capabilities } }: SiteData): Section {
  const tables = html`<div class="pair">${rankingTable('types', 'Record type', types)}
    ${capabilities.distinct > 0 ? rankingTable('capabilities', 'Capability', capabilities) : empty('No entry names a capability.')}</div>`;
  return {
    id: 'offerings',
    title: 'What is published',
    intro: `Record types and capabilities in the publishers' own words, without regard to case. Nothing tests that an agent
      can do what it lists.`,
    body: types.distinct > 0 ? tables : empty('No publisher has an entry that could be read.'),
  };
}
