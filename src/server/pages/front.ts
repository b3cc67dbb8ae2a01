import { plural } from '../../base/values.js';
import { html } from '../../render/html/markup.js';
import { fields } from '../../render/html/parts.js';
import { TIER_MEANINGS } from '../../render/meanings.js';
import { OWN_PATHS } from '../own.js';
import type { Service } from '../service.js';
import { checkForm, type Page, textField } from './layout.js';

export function frontPage({ index, origin }: Service): Page {
  const { domains, entries } = index.counts();
  const total = entries.reduce((sum, { state, count }) => sum + (state === 'failed' ? 0 : count), 0);
  const main = html`<h1>AI agents, listed once they pass an audit</h1>
    <p class="lede">Every entry here was audited, with evidence that anyone can download and replay. Search ranks by what
      a publisher proves, and not by what it claims.</p>
    <div class="tasks">
      <section class="card padded"><h2>Test a domain</h2>
        <p>See whether its agents can be discovered, and what to fix. The report is public.</p>${checkForm()}</section>
      <section class="card padded"><h2>Find an agent</h2>
        <p>The index has ${plural(total, 'entry', 'entries')} and ${plural(domains.verified, 'verified domain')}.
          <a href="/search">Browse them</a>, or filter by capability and tier.</p>
        <form class="ask" action="/search" role="search">
          ${textField('Words', 'q', '', html`type="search" placeholder="translate"`)}<button>Search</button></form></section>
    </div>
    <section><h2>Tiers</h2><div class="card padded">${fields(
      { ...TIER_MEANINGS, audited: html`${TIER_MEANINGS.audited} <a href="/verify">Verify a badge</a>.` },
      'wide',
    )}</div></section>
    <section><h2>For programs</h2><div class="card padded">${fields(
      {
        HTTP: html`<code>${origin}/api/v1/search?q=translate</code>, and <a href="/openapi.json">the rest of the API</a>`,
        MCP: html`<code>${origin + OWN_PATHS.mcp}</code>`,
        A2A: html`<code>${origin + OWN_PATHS.card}</code>`,
        "AgentRoot's client": html`<code>agent-root config set api-url ${origin}</code>`,
      },
      'wide',
    )}</div></section>`;
  return { main };
}
