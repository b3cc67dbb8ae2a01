import { grouped } from '../../base/values.js';
import { TIERS, type Tier } from '../../model/tiers.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { tierMeter, verdictPill } from '../../render/html/parts.js';
import { shown } from '../../render/shown.js';
import type { SitePublisher } from '../publisher.js';
import { VERDICT_ROWS } from './conformance.js';
import { counted, empty, figure, type Section } from './figures.js';
import { ASSETS, listPageOf, nameLink, pageOf, type SiteData, sitePage } from './layout.js';
import { crawlNotices, GROUP_LABELS } from './overview.js';

const ROWS = { front: 10, page: 200 };

function provenMeter(tier: Tier): Html {
  return tierMeter(tier, tier === 'self-declared' ? 'quiet' : 'good');
}

function noteOn({ figures }: SiteData, { profiles, group }: SitePublisher): string {
  const titles = figures.protocols.filter(({ id }) => profiles.includes(id)).map(({ title }) => title);
  return [titles.join(', '), ...(group === 'listed' ? [] : [GROUP_LABELS[group].toLowerCase()])].join(' · ');
}

function row(name: Fragment, note: Fragment, verdict: Fragment, tier: Fragment, entries: Fragment): Html {
  return html`<tr><th scope="row">${name}<span class="aside">${note}</span></th><td class="tight" data-label="Verdict">${verdict}</td>
    <td class="tight" data-label="Best proven tier">${tier}</td><td class="tight number" data-label="Entries">${entries}</td></tr>`;
}

function choice(name: string, label: string, options: string[][]): Html {
  return html`<label>${label}<select name="${name}"><option value="">Any</option>
    ${options.map(([value, text]) => html`<option value="${value}">${text}</option>`)}</select></label>`;
}

/** The rows given, and a form that the script uses to put matches from all publishers in their place. */
function finder(site: SiteData, publishers: SitePublisher[], footer: Fragment, step: number): Html {
  const rows = publishers.map((publisher) => {
    const { name, verdict, tier, entries } = publisher;
    const total = figure(`publisher.${pageOf(name)}`, entries);
    return row(nameLink(site, name), noteOn(site, publisher), verdictPill(verdict), tier && provenMeter(tier), total);
  });
  const verdicts = VERDICT_ROWS.map(({ key, label }) => [key, label]);
  const protocols = site.figures.protocols.map(({ id, title }) => [id, title]);
  const tiers = TIERS.slice(1).map((tier) => [tier, tier]);
  return html`<div id="finder" class="card" data-source="${ASSETS.data}" data-step="${step}">
    <form role="search" class="screen-only" hidden>
      <label class="words">Search<input type="search" name="q" placeholder="Domain, agent or capability" autocomplete="off" spellcheck="false"></label>
      ${choice('verdict', 'Verdict', verdicts)}
      ${choice('protocol', 'Protocol', protocols)}
      ${choice('tier', 'Proves at least', tiers)}</form>
    <noscript><p class="soft padded screen-only">Search needs scripts. The pages of this list hold every publisher, by name.</p></noscript>
    <p role="status"></p>
    <table class="stacks"><thead><tr><th scope="col">Publisher</th><th scope="col">Verdict</th><th scope="col">Best proven tier</th>
      <th scope="col" class="number">Entries</th></tr></thead><tbody>${rows}</tbody></table>
    <div class="browse">${footer}</div><p class="rest" hidden><button type="button">Show more</button></p>
    <template data-name="row">${row(html`<a></a>`, '', '', '', '')}</template>
    ${VERDICT_ROWS.map(({ key }) => html`<template data-name="${key}">${verdictPill(key)}</template>`)}
    ${TIERS.map((tier) => html`<template data-name="${tier}">${provenMeter(tier)}</template>`)}</div>`;
}

export function publishersSection(site: SiteData): Section {
  const all = [...site.publishers.values()];
  const footer =
    all.length > ROWS.front &&
    html`<p class="rest"><a href="${listPageOf(1)}">All ${counted('publishers', all.length, 'publisher')}</a></p>`;
  return {
    id: 'publishers',
    title: 'Publishers',
    intro: 'Each has a page with its audit: what failed, how to fix it, and its links.',
    body: finder(site, all.slice(0, ROWS.front), footer, ROWS.front),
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
export function* listPages(site: SiteData): Generator<[string, string]> {
  const all = [...site.publishers.values()];
  const pages = Math.max(1, Math.ceil(all.length / ROWS.page));
  for (let number = 1; number <= pages; number++) {
    const own = all.slice((number - 1) * ROWS.page, number * ROWS.page);
    const place = pages > 1 ? `, page ${grouped(number)} of ${grouped(pages)}` : '';
    const main = html`<div class="masthead list-head"><h1>Publishers</h1>
      <p class="soft">${counted('publishers', all.length, 'publisher')} by name${place}</p>${crawlNotices(site.figures.crawl)}</div>
      ${all.length > 0 ? finder(site, own, pager(number, pages), ROWS.page) : empty('This crawl found no publisher.')}`;
    const title = `Publishers${place} · ${site.title}`;
    yield [listPageOf(number), sitePage(site, { title, main, hasSearch: all.length > 0 })];
  }
}

/** A script and not JSON, since a page opened from a file may not fetch. It is ASCII, and holds no `<`. */
export function searchData(site: SiteData): string {
  const rows = [...site.publishers.values()].map((publisher) => {
    const { name, verdict, profiles, tier, entries, failed, keywords } = publisher;
    const rest = [verdict, profiles, tier ?? '', entries, failed, keywords];
    return JSON.stringify([shown(name), pageOf(name), noteOn(site, publisher), ...rest]);
  });
  const escaped = rows
    .join(',\n')
    .replace(/[<\u007f-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `self.assayPublishers = [\n${escaped}\n];\n`;
}
