import { SUMMARY_FILE } from '../../badges/summary-files.js';
import { grouped, plural } from '../../base/values.js';
import { type Fragment, html } from '../../render/html/markup.js';
import { codeList, fields, timeOf } from '../../render/html/parts.js';
import type { Cap } from '../../store/model.js';
import type { Download } from '../summary.js';
import { counted, type Section } from './figures.js';
import type { SiteData } from './layout.js';

function capNotes({ figures: { caps, crawl } }: SiteData): Fragment {
  const { depth, maxPeers, maxHosts } = crawl.settings;
  const limits: [Cap, string][] = [
    ['depth', `${plural(depth, 'link')} from the list`],
    ['max-peers', `${plural(maxPeers, 'link')} from one publisher`],
    ['max-hosts', `${plural(maxHosts, 'discovered host')} under one domain`],
  ];
  const items = limits.map(
    ([cap, limit]) =>
      html`<li>At most ${limit}: ${caps[cap] > 0 ? html`<strong>cut in at ${counted(`caps.${cap}`, caps[cap], 'publisher')}</strong>` : 'cut nothing'}.</li>`,
  );
  return html`<ul class="bare" id="caps">${items}</ul>`;
}

export function methodSection(site: SiteData): Section {
  const { crawl, protocols } = site.figures;
  const { run } = crawl.settings;

  const asked =
    crawl.method === 'dns-only'
      ? 'Each listed domain was asked for discovery records in DNS, and nothing else unless it had one.'
      : 'Each listed domain was asked for discovery records in DNS and, failing that, for the well-known documents over HTTPS.';
  const leftOut =
    crawl.repeatedLines + crawl.unusableLines > 0
      ? `Left out: ${plural(crawl.repeatedLines, 'repeated line')} and ${plural(crawl.unusableLines, 'unusable line')}.`
      : '';
  const body = html`<div class="card padded">${fields({
    Procedure: `${asked} Whatever published was audited, and its links to peers and subdomains were followed.`,
    List: `The author of the crawl chose it, and the rates describe that list alone. ${leftOut}
      A URL with no DNS behind it counts as a domain of its own, and as a publisher only if it serves a document.`,
    Time: html`${timeOf(crawl.startedAt)} to ${crawl.finishedAt ? timeOf(crawl.finishedAt) : 'an end not yet reached'}`,
    Protocols: protocols.map(({ title }) => title).join(', '),
    Suite: html`${crawl.suite.version}, run by version ${crawl.toolVersion} of the tool <code class="aside">${crawl.suite.digest}</code>`,
    Probes: codeList(run.optIns) || 'None beyond discovery.',
    Only: codeList(run.only),
    Skipped: codeList(run.skip),
    Added: codeList(run.customChecks.added),
    Replaced: codeList(run.customChecks.replaced),
    Auditors: codeList(run.auditors) || 'None recognised, so no badge counted.',
    Caps: capNotes(site),
  })}</div>`;
  return { id: 'method', title: 'Method', body };
}

const CONTENTS: [RegExp, string][] = [
  [/domains\.csv/, 'A row for each domain checked, with its standing, for spreadsheets'],
  [/domains\.jsonl/, 'The same in full. The figures of this crawl can be counted from it'],
  [/changes\.csv/, 'A row for each protocol of each publisher that changed'],
  [/entries\.csv/, 'A row for each agent or other record'],
];

function size(bytes: number): string {
  return bytes < 1e6 ? `${grouped(Math.ceil(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function dataSection(downloads: Download[]): Section {
  const items = downloads.map(
    ({ file, rows, bytes, sha256 }) => html`<li><a href="${file}" download>${file.replace('data/', '')}</a>
      <span class="soft">${counted(`rows.${file}`, rows, 'row')}, ${size(bytes)}</span>
      <span class="aside">${CONTENTS.find(([pattern]) => pattern.test(file))?.[1]}.</span>
      <code class="aside digest">SHA-256 ${sha256}</code></li>`,
  );
  const body = html`<ul class="card rows">${items}<li><a href="${SUMMARY_FILE}">${SUMMARY_FILE}</a>
    <span class="aside">The figures and the digests above. These pages are not signed: to rely on them, ask their author for a
    signed summary and run <code>assay verify</code>.</span></li></ul>`;
  return { id: 'data', title: 'Data', body };
}
