import { createHash } from 'node:crypto';
import { issuerLabel } from '../../badges/image.js';
import type { BadgeRecord, Ledger } from '../../badges/practice/ledger.js';
import { statusOf } from '../../badges/practice/standing.js';
import { htmlDocument, STYLESHEET } from '../../render/html/document.js';
import { type Fragment, type Html, html, trusted } from '../../render/html/markup.js';
import type { Tone } from '../../render/html/parts.js';

const STYLES = `${STYLESHEET}
main, .wrap { max-width: 50rem; }
main { padding-top: 2rem; }
h1 { margin: 0.25rem 0 0.375rem; }
.issuer { border-bottom: 1px solid var(--line); background: var(--card); }
.issuer .wrap { display: flex; align-items: center; gap: 0.75rem; padding-block: 0.875rem; font-weight: 600; }
.issuer img { height: 2rem; max-width: 40%; object-fit: contain; }
.issuer a { color: inherit; text-decoration: none; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr)); gap: 0.75rem; }
.pair .card { margin: 0; }
.pair h3 { display: flex; align-items: center; gap: 0.5rem; }
.pair .disc { font-size: 0.6875rem; }
.pair ul { margin-top: 0.5rem; padding-left: 1.125rem; }
.pair li + li { margin-top: 0.375rem; }
.command { margin-block: 0.5rem; padding: 0.75rem 1rem; border-radius: 0.5rem; background: var(--sunk); user-select: all; }
.command + p { margin-top: 0.75rem; }
.picture { display: block; max-width: 100%; }
.badges { margin-top: 1.5rem; }
.badges td { white-space: nowrap; }
@media (min-width: 40.01rem) { .fields { grid-template-columns: 8rem minmax(0, 1fr); } }
`;

/** A static page outlives its badge if no run rewrites it. With scripts off it still gives only the end date. */
const SCRIPT = `for (const part of document.querySelectorAll('[data-until]')) {
if (Date.parse(part.dataset.until) <= Date.now()) part.replaceChildren(part.querySelector('template').content);
}`;

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const POLICY = `default-src 'none'; style-src ${hashOf(STYLES)}; script-src ${hashOf(SCRIPT)}; img-src data:; base-uri 'none'; form-action 'none'`;

export const auditorOf = ({ auditor, issuer }: Ledger): string => auditor.name ?? issuerLabel(issuer);

/** `root` leads from the page to the top of the site, and is not given for the index. */
export function sitePage(ledger: Ledger, title: string, content: Fragment, root?: string): string {
  const { logo } = ledger.auditor;
  const name = html`<bdi>${auditorOf(ledger)}</bdi>`;
  const head = html`<meta http-equiv="Content-Security-Policy" content="${POLICY}"><style>${trusted(STYLES)}</style>`;
  // Encoded data can look like a secret, and would be masked as text.
  const body = html`<header class="issuer"><div class="wrap">${logo && trusted(`<img src="${encodeURI(logo)}" alt="">`)}
    ${root ? html`<a href="${root}index.html">${name}</a>` : name}</div></header>
    <main>${content}</main><script>${trusted(SCRIPT)}</script>`;
  return htmlDocument({ title, head, body });
}

export type Shown = 'certified' | 'staging' | 'expired' | 'revoked';

export const LOOKS: Record<Shown, [Tone, string]> = {
  certified: ['good', 'Certified'],
  staging: ['warn', 'Staging badge'],
  expired: ['quiet', 'Expired'],
  revoked: ['bad', 'Revoked'],
};

/** A part of a page that says how a badge stands, and that the reader's browser changes once the badge has ended. */
export function byStanding(record: BadgeRecord, now: number, part: (shown: Shown) => Fragment): Html {
  const status = statusOf(record, now);
  if (status !== 'valid') return html`${part(status)}`;
  const { staging, validUntil } = record.badge;
  return html`<div data-until="${validUntil}">${part(staging ? 'staging' : 'certified')}<template>${part('expired')}</template></div>`;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** In UTC. */
export function dayOf(time: string): Html {
  const date = new Date(time);
  return html`<time datetime="${time}">${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}</time>`;
}
