import { domainToUnicode } from 'node:url';
import { grouped } from '../../base/values.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { pill, verdictPill } from '../../render/html/parts.js';
import { cut } from '../../render/shown.js';
import type { FormerPublisher } from '../changes.js';
import type { SitePublisher } from '../publisher.js';
import { titleOf } from '../publisher.js';
import type { IndexLayout } from '../search/terms.js';
import type { Download } from '../summary.js';
import { VERDICT_ROWS } from './conformance.js';
import { counted, figure } from './figures.js';
import { choice, finder, optionGroup, options, provenMeter, SLOT, searchBox, TIER_CHOICE } from './finder.js';
import { listPageOf, nameLink, PAGES, pageOf, type SiteData, sitePage } from './layout.js';
import { crawlNotices, GROUP_LABELS } from './overview.js';

const MOST = { rows: 200, failures: 2 };

function row(head: Fragment, verdict: Fragment, tier: Fragment, entries: Fragment): Html {
  return html`<tr><th scope="row">${head}</th><td class="tight" data-label="Verdict">${verdict}</td>
    <td class="tight" data-label="Best proven tier">${tier}</td><td class="tight number" data-label="Entries">${entries}</td></tr>`;
}

export function publisherRow(site: SiteData, publisher: SitePublisher): Html {
  const { name, group, verdict, profiles, tier, entries, failed } = publisher;
  const differ = profiles.some((profile) => profile.verdict !== verdict);
  const notes = [
    ...(/^[^/]*xn--[^/]*$/.test(name) ? [domainToUnicode(name)] : []),
    profiles.map((one) => titleOf(one.id) + (differ ? `: ${one.verdict}` : '')).join(', '),
    ...(group === 'listed' ? [] : [GROUP_LABELS[group].toLowerCase()]),
  ];
  const required = site.figures.failures.filter(({ check, level }) => level === 'must' && failed.includes(check));
  const { kept, more } = cut(required, MOST.failures);
  const failures = kept.map(
    ({ check, title }) =>
      html`<span class="aside broken">Fails “<a href="${pageOf(name)}#${check}">${title}</a>”</span>`,
  );
  const head = html`${nameLink(site, name)}<span class="aside">${notes.join(' · ')}</span>${failures}
    ${more > 0 && html`<span class="aside">and ${more} more</span>`}`;
  return row(head, verdictPill(verdict), tier && provenMeter(tier), figure(`publisher.${pageOf(name)}`, entries));
}

export function formerRow(site: SiteData, name: string, { crawl, hasStopped }: FormerPublisher): Html {
  const head = html`${nameLink(site, name)}<span class="aside">Last seen in crawl #${crawl.id}, on ${crawl.startedAt.slice(0, 10)}</span>`;
  return row(head, pill('quiet', hasStopped ? 'Stopped' : 'Not seen'), '', '');
}

function fields({ figures: { protocols, failures } }: SiteData): Html {
  const checks = (isRequired: boolean): string[][] =>
    failures.filter(({ level }) => (level === 'must') === isRequired).map(({ check, title }) => [check, title]);
  return html`${searchBox('Search publishers', 'A domain, a URL or a failed check')}
    ${choice('protocol', 'Protocol', options(protocols.map(({ id, title }) => [id, title])))}
    ${choice('verdict', 'Verdict', options(VERDICT_ROWS.map(({ key, label }) => [key, label])))}
    ${TIER_CHOICE}${choice('check', 'Fails the check', [optionGroup('Required', checks(true)), optionGroup('Advised', checks(false))])}`;
}

function notes([domains]: Download[]): Record<string, Html> {
  return {
    unknown: html`<strong>${SLOT} is not among this crawl's publishers.</strong> It may be one of the domains that publish nothing,
      which is no failure. Or it gave no answer, or was not on the list. Look it up in
      <a href="${domains?.file}" download>${domains?.file.replace('data/', '')}</a>, which has every domain that was checked, or run
      <code>assay check ${SLOT}</code>.`,
    filtered: html`${SLOT} is here, but a filter leaves it out.`,
    checks: html`With those that fail ${SLOT}.`,
    none: html`Is “${SLOT}” something that an agent does? <a href="${PAGES.agents}" data-same-words>Search the agents</a>.`,
  };
}

function pager(current: number, pages: number): Fragment {
  const numbers = Array.from({ length: pages }, (_, index) => index + 1);
  const links = numbers.map(
    (number) => html`<a href="${listPageOf(number)}"${number === current && html` aria-current="page"`}>${number}</a>`,
  );
  return pages > 1 && html`<nav class="rest pager screen-only" aria-label="Pages">${links}</nav>`;
}

/** The file and the text of each page of the full list. */
export function* listPages(site: SiteData, index: IndexLayout, downloads: Download[]): Generator<[string, string]> {
  const all = [...site.publishers.values()];
  const pages = Math.max(1, Math.ceil(all.length / MOST.rows));
  for (let number = 1; number <= pages; number++) {
    const rows = all.slice((number - 1) * MOST.rows, number * MOST.rows).map((one) => publisherRow(site, one));
    const place = pages > 1 ? `, page ${grouped(number)} of ${grouped(pages)}` : '';
    const listing = html`<table class="listing stacks"><thead><tr><th scope="col">Publisher</th><th scope="col">Verdict</th>
      <th scope="col">Best proven tier</th><th scope="col" class="number">Entries</th></tr></thead><tbody class="found">${rows}</tbody></table>`;
    const main = html`<div class="masthead list-head"><h1>Publishers</h1>
      <p class="soft">${counted('publishers', all.length, 'publisher')} by name${place}. With a protocol chosen, the verdict
        filter goes by that protocol alone.</p>${crawlNotices(site.figures.crawl)}</div>
      ${finder({
        noun: 'publisher',
        index,
        fields: fields(site),
        notes: notes(downloads),
        listing,
        footer: pager(number, pages),
        withoutScripts: 'The pages of this list hold every publisher, by name.',
      })}`;
    yield [listPageOf(number), sitePage(site, { title: `Publishers${place} · ${site.title}`, main, hasSearch: true })];
  }
}
