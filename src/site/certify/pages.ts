import type { BadgeRecord, Ledger } from '../../badges/practice/ledger.js';
import { encodePath, INDEX_PAGE, stemsOf } from '../../badges/practice/paths.js';
import { currentOf, inListOrder } from '../../badges/practice/standing.js';
import { type Html, html } from '../../render/html/markup.js';
import { heading, pill } from '../../render/html/parts.js';
import { badgePage, protocolTitle } from './badge-page.js';
import { auditorOf, byStanding, dayOf, LOOKS, sitePage } from './shell.js';

function row(record: BadgeRecord, now: number): Html {
  const { credentialSubject, validUntil } = record.badge;
  const { name, domain, profile } = credentialSubject;
  const [end = validUntil] = [record.revocation?.at ?? validUntil, validUntil].sort();
  const isKnown = !record.revocation || record.revocation.at;
  return html`<tr>
    <th scope="row"><a href="${encodePath(stemsOf(record)[0])}.html"><bdi>${name}</bdi> at ${domain}</a>
      <span class="aside">${protocolTitle(profile)}</span></th>
    <td class="tight" data-label="Status">${byStanding(record, now, (shown) => pill(...LOOKS[shown]))}</td>
    <td class="tight" data-label="End date">${isKnown && dayOf(end)}</td></tr>`;
}

function indexPage(ledger: Ledger, current: BadgeRecord[], now: number): string {
  const auditor = auditorOf(ledger);
  const content = html`<p class="eyebrow">AI agent badges</p><h1>Agents that <bdi>${auditor}</bdi> has audited</h1>
    <p class="soft">A badge says that a domain listed an agent correctly on the day of an audit. It does not say that the agent
    is safe, or does what it says. An agent that is not on this list has no badge from this site.</p>
    ${ledger.staging && html`<p class="notice tone-warn">These are staging badges, from audits in a test set-up. They do not count in public.</p>`}
    <div class="card badges"><table class="stacks">
      <thead><tr><th scope="col">Agent</th><th scope="col">Status</th><th scope="col">End date</th></tr></thead>
      <tbody>${inListOrder(current).map((record) => row(record, now))}</tbody></table></div>
    ${heading('issuer', 'Who signs these badges')}<div class="card padded">
      <p>Software knows this auditor by the name below. Each badge's page has the command that checks it against that name.</p>
      <pre class="command">${ledger.issuer}</pre></div>`;
  return sitePage(ledger, `AI agent badges from ${auditor}`, content);
}

/** A page beside each current badge, and then the index. */
export function* sitePages(ledger: Ledger, now: number): Iterable<[path: string, text: string]> {
  const current = currentOf(ledger.records);
  for (const record of current) {
    const page = badgePage(record, ledger, now);
    for (const stem of stemsOf(record)) yield [`${stem}.html`, page];
  }
  yield [INDEX_PAGE, indexPage(ledger, current, now)];
}
