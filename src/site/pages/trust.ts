import { meetsTier, TIERS, type Tier } from '../../model/tiers.js';
import { html } from '../../render/html/markup.js';
import { timeOf } from '../../render/html/parts.js';
import { TIER_MEANINGS } from '../../render/meanings.js';
import { clipped, cut } from '../../render/shown.js';
import { type DNSSEC_STATES, EXPIRY_KINDS, type Horizon, sum } from '../summary.js';
import { breakdown } from './charts.js';
import { breakdownTable, counted, empty, figure, glossary, type Section, type Series } from './figures.js';
import { provenMeter } from './finder.js';
import { nameLink, type SiteData } from './layout.js';

const MOST_EXPIRIES = 5;

const TIER_ROWS: Series<Tier>[] = [
  { key: 'audited', label: 'audited', fill: 'accent' },
  { key: 'org-verified', label: 'org-verified', fill: 'light' },
  { key: 'self-declared', label: 'self-declared', fill: 'quiet' },
];

export function tiersSection({ figures: { tiers, crawl } }: SiteData): Section {
  const reaching = (claimed: Tier): Tier[] => TIERS.filter((proven) => meetsTier(proven, claimed));
  const columns = TIERS.map((key) => ({ key, label: `Claims ${key}`, counts: tiers[key] }));
  const raised = TIERS.slice(1);
  const claims = sum(raised.map((claimed) => sum(tiers[claimed])));
  const short = claims - sum(raised.flatMap((claimed) => reaching(claimed).map((proven) => tiers[claimed][proven])));
  const finding =
    claims === 0
      ? 'No entry claims more than self-declared.'
      : html`Of ${counted('entries.claiming', claims, 'entry that claims', 'entries that claim')} more than self-declared,
        ${counted('entries.short', short, 'proves', 'prove')} less than claimed.`;
  return {
    id: 'tiers',
    title: 'Claimed and proven trust',
    intro: html`An entry is one agent, tool or other record. Its claimed tier is the publisher's word, and its proven tier
      is what the audit could verify. ${finding}
      ${crawl.settings.run.auditors.length === 0 && 'This crawl recognised no auditor, so no entry could prove audited.'}`,
    body: [
      glossary(TIERS.map((tier) => [provenMeter(tier), TIER_MEANINGS[tier]])),
      breakdown(
        { name: 'tiers', corner: 'Proves', rows: TIER_ROWS, columns, total: 'Entries' },
        'What each claim proves',
        'hold',
        (claimed) => reaching(claimed as Tier),
      ),
    ],
  };
}

const DNSSEC_ROWS: Series<(typeof DNSSEC_STATES)[number]>[] = [
  { key: 'secure', label: 'Secure', fill: 'good' },
  { key: 'insecure', label: 'Unsigned', fill: 'quiet' },
  { key: 'bogus', label: 'Bogus', fill: 'bad' },
  { key: 'undecided', label: 'Undecided', fill: 'unsure' },
  { key: 'none', label: 'No record', fill: 'faint' },
];

export function dnssecSection({ figures: { protocols } }: SiteData): Section {
  const columns = protocols.map(({ id, title, dnssec }) => ({ key: id, label: title, counts: dnssec }));
  return {
    id: 'dnssec',
    title: 'DNSSEC',
    intro: `Whether the discovery records validate up to the root. Bogus ones should be signed but do not validate.
      A publisher with no usable record was found through its document alone.`,
    body: breakdown(
      { name: 'dnssec', corner: 'Records', rows: DNSSEC_ROWS, columns, total: 'Publishers' },
      'DNSSEC by protocol',
      'secure',
      () => ['secure'],
    ),
  };
}

const HORIZON_ROWS: Series<Horizon>[] = [
  { key: 'expired', label: 'Expired' },
  { key: 'week', label: 'Within 7 days' },
  { key: 'month', label: '7 to 30 days' },
  { key: 'quarter', label: '30 to 90 days' },
  { key: 'later', label: 'Later' },
];

const KIND_LABELS = {
  certificate: 'TLS certs',
  attestation: 'Attest\u00adations',
  badge: 'Badges',
  resource: 'Re\u00adsources',
};

export function expirySection(site: SiteData): Section {
  const { from, kinds } = site.figures.expiries;
  const seen = EXPIRY_KINDS.filter((key) => sum(kinds[key]) > 0);
  const columns = seen.map((key) => ({ key, label: KIND_LABELS[key], counts: kinds[key] }));
  const { kept, more } = cut(site.nearExpiries, MOST_EXPIRIES);
  const soonest = kept.map(
    ({ publisher, kind, subject, at }) => html`<li>${nameLink(site, publisher)}
      <span class="aside">${timeOf(at)} · ${kind} for <bdi>${clipped(subject, 100)}</bdi></span></li>`,
  );
  const body = html`<div class="card split"><figure><figcaption>Next to expire</figcaption>
      ${kept.length > 0 ? html`<ul class="names">${soonest}</ul>` : html`<p class="soft">Nothing is due within 30 days.</p>`}
      ${more > 0 && html`<p class="aside">In all, ${figure('expiring', site.nearExpiries.length)} publishers have something due within 30 days.</p>`}
    </figure><div>${breakdownTable({ name: 'expiries', corner: 'Time left', rows: HORIZON_ROWS, columns, total: 'All' })}</div></div>`;
  return {
    id: 'expiry',
    title: 'What expires soon',
    intro: html`Time left on ${timeOf(from)}. Certificates that renew themselves are often within weeks of their end.
      An expired certificate stops the audit, and counts as a failure instead.`,
    body: columns.length > 0 ? body : empty('The crawl saw nothing with an expiry date.'),
  };
}
