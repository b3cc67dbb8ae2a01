import { badgeImage, issuerLabel } from '../../badges/image.js';
import type { BadgeRecord, Ledger } from '../../badges/practice/ledger.js';
import { encodePath, stemsOf, urlIn } from '../../badges/practice/paths.js';
import { statusOf } from '../../badges/practice/standing.js';
import { protocolOf } from '../../protocols/index.js';
import { type Fragment, type Html, html, link, trusted } from '../../render/html/markup.js';
import { codeList, disc, fields, heading, timeOf } from '../../render/html/parts.js';
import { auditorOf, byStanding, dayOf, LOOKS, type Shown, sitePage } from './shell.js';

const ROOT = '../../../';

export const protocolTitle = (profile: string): string => protocolOf(profile)?.title ?? profile;

function standing({ badge, revocation }: BadgeRecord, auditor: Html, shown: Shown): Html {
  const { name, domain } = badge.credentialSubject;
  const [tone, word] = LOOKS[shown];
  const agent = html`<bdi>${name}</bdi> at ${domain}`;
  const [audited, end] = [dayOf(badge.evidence[0].observedAt), dayOf(badge.validUntil)];
  const sentence = {
    certified: html`${auditor} audited ${agent} on ${audited}, and it passed.`,
    staging: html`${auditor} audited ${agent} in a test set-up on ${audited}. This badge does not count in public.`,
    expired: html`The badge that ${auditor} gave to ${agent} ended on ${end}. Do not rely on it.`,
    revoked: html`${auditor} withdrew the badge of ${agent}${revocation?.at && html` on ${dayOf(revocation.at)}`}. Do not rely on it.`,
  }[shown];
  const lasts = shown === 'certified' || shown === 'staging';
  return html`<p class="verdict-head tone-${tone}">${disc(tone)}<span><strong>${word}${lasts && html` until ${end}`}</strong> ${sentence}</span></p>
    ${revocation?.reason && html`<p class="padded">The reason given: <bdi>${revocation.reason}</bdi></p>`}`;
}

function meaning({ badge }: BadgeRecord, hasEnded: boolean): Html {
  const { domain, profile } = badge.credentialSubject;
  const { required, houseRules } = badge.evidence[0];
  return html`${heading('meaning', hasEnded ? 'What this badge meant' : 'What this badge means')}<div class="pair">
    <div class="card padded"><h3 class="tone-good">${disc('good')}On the day of the audit</h3><ul>
      <li>${domain} listed this agent as its own, where other software could find it.</li>
      <li>The listing passed every required check of ${protocolTitle(profile)}, a set of rules for announcing AI agents.</li>
      ${!!required?.passed.length && html`<li>It also passed further checks that the auditor chose. They are listed below.</li>`}
      ${houseRules && html`<li>It met the auditor's house rules. For those, you have only the auditor's word.</li>`}
    </ul></div>
    <div class="card padded"><h3 class="tone-warn">${disc('warn')}It does not show</h3><ul>
      <li>That the agent is safe, accurate or lawful, or does what it says.</li>
      <li>Who owns ${domain}, or how they treat your data.</li>
      <li>That nothing has changed since. The badge covers the listing only as it was audited.</li>
    </ul></div></div>`;
}

function audit({ badge, auditPage }: BadgeRecord): Html {
  const { id, observedAt, suiteVersion, optIns, required, houseRules = [] } = badge.evidence[0];
  const page = auditPage && html`<a href="${ROOT}${encodePath(auditPage)}">Read the audit</a> · `;
  return html`${heading('audit', 'The audit behind it')}<div class="card padded">${fields({
    Report: html`${page}${link(id, 'Signed report, with its evidence (JSON)')}`,
    Audited: timeOf(observedAt),
    'Badge issued': timeOf(badge.validFrom),
    'End date': timeOf(badge.validUntil),
    Identity: html`<code>${badge.credentialSubject.identity}</code>`,
    Issuer: html`<code>${badge.issuer}</code>`,
    Rules: `${protocolTitle(badge.credentialSubject.profile)}, in version ${suiteVersion} of the agent-assay suite`,
    'Probes run': codeList(optIns),
    'Also passed': codeList(required?.passed ?? []),
    'Did not apply': codeList(required?.notApplicable ?? []),
    'House rules': codeList(houseRules),
  })}</div>`;
}

/** A URL's path may hold signs that a shell would act on. */
const shellWord = (text: string): string =>
  /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

function checking({ badge }: BadgeRecord, url: string): Html {
  const command = (target: string): Html =>
    html`<pre class="command">assay verify ${shellWord(target)} --auditor ${shellWord(badge.issuer)}</pre>`;
  return html`${heading('check', 'Check it yourself')}<div class="card padded">
    <p>Anyone can copy a page or a picture. This page is the auditor's own only at ${new URL(url).host}. The badge itself is
    ${link(url, 'a signed file')}, and the <code>assay</code> command of the agent-assay package checks its signature, its dates and the audit behind it:</p>
    ${command(url)}
    <p>This also checks that the agent is still listed as it was audited:</p>
    ${command(badge.credentialSubject.domain)}
    ${badge.staging && html`<p class="soft">A staging badge verifies only with the network flags of its test set-up.</p>`}
  </div>`;
}

function picture(record: BadgeRecord, ledger: Ledger, now: number): Fragment {
  const place = urlIn(ledger, stemsOf(record)[0]).replace(/[()]/g, (sign) => (sign === '(' ? '%28' : '%29'));
  const svg = Buffer.from(badgeImage(record.badge, { issuerName: ledger.auditor.name })).toString('base64');
  const section = html`${heading('show', 'For the publisher')}<div class="card padded">
    <img class="picture" src="data:image/svg+xml;base64,${trusted(svg)}" alt="The picture of this badge">
    <pre class="command">[![Audit badge](${place}.svg)](${place}.html)</pre>
    <p class="soft">Put that in a README. Link to the picture and do not copy it, since it changes with the badge.</p></div>`;
  return byStanding(record, now, (shown) => (shown === 'certified' || shown === 'staging') && section);
}

export function badgePage(record: BadgeRecord, ledger: Ledger, now: number): string {
  const { credentialSubject, issuer } = record.badge;
  const { name, domain, profile } = credentialSubject;
  const auditor = ledger.auditor.name ?? issuerLabel(issuer);
  const content = html`<p class="eyebrow">AI agent badge · ${protocolTitle(profile)}</p>
    <h1><bdi>${name}</bdi> <span class="soft">at</span> ${domain}</h1>
    <div class="card verdict">${byStanding(record, now, (shown) => standing(record, html`<bdi>${auditor}</bdi>`, shown))}</div>
    ${meaning(record, statusOf(record, now) !== 'valid')}
    ${audit(record)}
    ${checking(record, urlIn(ledger, `${stemsOf(record)[0]}.json`))}
    ${picture(record, ledger, now)}`;
  return sitePage(ledger, `${name} at ${domain} · a badge from ${auditorOf(ledger)}`, content, ROOT);
}
