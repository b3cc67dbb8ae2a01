import { sha256 } from '../../base/values.js';
import { htmlDocument } from '../../render/html/document.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { timeOf } from '../../render/html/parts.js';
import { cut } from '../../render/shown.js';
import type { CrawlSurvey } from '../survey.js';

export interface SiteData extends CrawlSurvey {
  title: string;
}

export const ASSETS = { styles: 'assets/site.css', script: 'assets/search.js' };
export const PAGES = { agents: 'agents.html', changes: 'changes.html', groups: 'groups.html' };

const POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; base-uri 'none'; form-action 'none'";

/**
 * A publisher's page. A plain domain has its dots turned into underscores, and any other name gets a digest and no
 * underscore, so no two share a file, in whatever case. With one dot, Windows sees no device in `con.example` and
 * Apache no script in `a.php.example`.
 */
export function pageOf(name: string): string {
  if (/^(?=.{1,100}$)[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)+$/.test(name))
    return `publishers/${name.replaceAll('.', '_')}.html`;
  const host = /^(?:https?:\/\/)?([^/]*)/.exec(name)?.[1] ?? '';
  const words = host.toLowerCase().match(/[a-z0-9]+/g) ?? ['at'];
  return `publishers/${words.join('-').slice(0, 40)}-${sha256(name).slice(0, 32)}.html`;
}

export function listPageOf(number: number): string {
  return number === 1 ? 'publishers.html' : `publishers-${number}.html`;
}

export function searchLink(page: string, asked: Record<string, string>): string {
  return `${page}?${new URLSearchParams(asked)}`;
}

export function hasPage({ publishers, former }: SiteData, name: string): boolean {
  return publishers.has(name) || former.has(name);
}

/** A target's name, which is a link when it has a page here. `root` leads from the current page to the site's top. */
export function nameLink(site: SiteData, name: string, root = ''): Html {
  const label = html`<bdi>${name}</bdi>`;
  return hasPage(site, name) ? html`<a href="${root + pageOf(name)}">${label}</a>` : label;
}

/** The first few names, as links, and a link to where the `whole` list is. */
export function someNames(site: SiteData, names: string[], most: number, whole: string): Fragment {
  const { kept, more } = cut(names, most);
  return [
    kept.map((name, index) => [index > 0 && ', ', nameLink(site, name)]),
    more > 0 && html` and <a href="${whole}">others</a>`,
  ];
}

interface SitePage {
  title: string;
  main: Fragment;
  root?: string;
  hasSearch?: boolean;
}

export function sitePage(site: SiteData, { title, main, root = '', hasSearch }: SitePage): string {
  const { crawl, tool, change } = site.figures;
  const head = html`<meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <link rel="stylesheet" href="${root + ASSETS.styles}">
    ${hasSearch && html`<script defer src="${root + ASSETS.script}"></script>`}`;
  const body = html`<header class="top screen-only"><nav class="wrap" aria-label="Site">
      <a class="home" href="${root}index.html">${site.title}</a>
      <a href="${root + PAGES.agents}">Agents</a>
      <a href="${root + listPageOf(1)}">Publishers</a>
      ${change && html`<a href="${root + PAGES.changes}">Changes</a>`}
      <a href="${root}index.html#method">Method</a>
      <a href="${root}index.html#data">Data</a></nav></header>
    <main>${main}</main>
    <footer class="wrap"><p>From a crawl that started ${timeOf(crawl.startedAt)}. Made with ${tool.name} ${tool.version}.
      ${!root && 'A pass shows conformance at one moment, not that an agent is safe or does what it describes.'}</p></footer>`;
  return htmlDocument({ title, head, body });
}
