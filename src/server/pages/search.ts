import { distinct, plural } from '../../base/values.js';
import { overclaims, TIERS } from '../../model/tiers.js';
import { protocolOf } from '../../protocols/index.js';
import { type Html, html } from '../../render/html/markup.js';
import { pill, tierMeter } from '../../render/html/parts.js';
import { otherAnnouncements, stateLookOf } from '../../render/search-output.js';
import { clipped } from '../../render/shown.js';
import type { FoundAgent, SearchPage } from '../../store/search/search.js';
import type { SearchInput } from '../inputs.js';
import { pageOf } from '../service.js';
import { type Page, textField } from './layout.js';

function result(agent: FoundAgent): Html {
  const { name, title, domain, type, profile, protocols, capabilities, description, endpoint, provenTier, state } =
    agent;
  const about = [type, protocols.join(', '), protocolOf(profile)?.title ?? profile].filter(Boolean);
  const cautions = [
    overclaims(agent) && `claims ${agent.claimedTier}`,
    state !== 'verified' && stateLookOf(agent)[0],
    agent.status && agent.status !== 'active' && `status: ${clipped(agent.status, 30)}`,
  ];
  return html`<li><h3><strong><bdi>${clipped(title || name || '(no name)', 120)}</bdi></strong>
      <a href="${pageOf(domain)}">${domain}</a>${tierMeter(provenTier, provenTier === 'self-declared' ? 'quiet' : 'good')}</h3>
    ${description && html`<p><bdi>${clipped(description, 400)}</bdi></p>`}
    <p class="aside"><bdi>${clipped(distinct(about).join(' · '), 200)}</bdi>
      ${capabilities.length > 0 && html` · can <bdi>${clipped(capabilities.join(', '), 300)}</bdi>`}</p>
    ${endpoint && html`<p class="aside"><code>${clipped(endpoint, 300)}</code></p>`}
    ${otherAnnouncements(agent).map((words) => html`<p class="aside">Also by <bdi>${words}</bdi></p>`)}
    ${cautions.some(Boolean) && html`<p>${cautions.map((caution) => caution && html`${pill('warn', caution)} `)}</p>`}</li>`;
}

export function searchPage(input: SearchInput, { agents, next }: SearchPage): Page {
  const { q, capability, protocol, min_tier: least, cursor } = input;
  const tiers = TIERS.map(
    (tier, rank) => html`<option value="${tier}" ${tier === least && 'selected'}>${rank === 0 ? 'any' : tier}</option>`,
  );
  const onward = Object.entries({ ...input, cursor: next }).flatMap(([name, value]): [string, string][] =>
    value ? [[name, `${value}`]] : [],
  );
  const count = next || cursor ? `Showing ${agents.length} of the matches` : plural(agents.length, 'match', 'matches');
  const main = html`<h1>Find an agent</h1>
    <form class="ask" action="/search" role="search">${textField('Words', 'q', q, html`type="search"`)}
      ${textField('Capability', 'capability', capability)}
      ${textField('Protocol', 'protocol', protocol, html`placeholder="mcp, a2a…"`)}
      <label>Lowest proven tier<select name="min_tier">${tiers}</select></label><button>Search</button></form>
    <h2>${agents.length > 0 ? count : 'No agent matches'}</h2>
    ${
      agents.length > 0
        ? html`<p class="intro">The highest proven tier comes first.</p><ol class="card rows results">${agents.map(result)}</ol>`
        : html`<p class="intro">Try fewer words or filters. A domain is listed once it passes <a href="/">its test</a>.</p>`
    }
    ${next && html`<p class="spaced"><a rel="next" href="/search?${new URLSearchParams(onward).toString()}">More results</a></p>`}`;
  return { title: q ? `Search: ${clipped(q, 60)}` : 'Search', main };
}
