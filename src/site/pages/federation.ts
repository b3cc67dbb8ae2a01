import { distinct, plural } from '../../base/values.js';
import { type Fragment, type Html, html } from '../../render/html/markup.js';
import { cut } from '../../render/shown.js';
import type { FederationLink } from '../federation.js';
import { neighboursOf, reachable } from '../graph.js';
import { LINK_STATES, type LinkState, sum } from '../summary.js';
import { VERDICT_LEGEND, VERDICT_ROWS } from './conformance.js';
import { counted, empty, figure, headRow, numberCell, type Section, section, seriesLabel } from './figures.js';
import { drawGraph, type Frame } from './graph-drawing.js';
import { hasPage, nameLink, PAGES, pageOf, type SiteData, sitePage, someNames } from './layout.js';

const MOST = {
  drawings: 4,
  nodes: 200,
  phoneNodes: 30,
  links: 600,
  smallNodes: 14,
  deadLinks: 5,
  members: 6,
  listed: 30,
  cycles: 3,
};

export const LINK_WORDS: Record<LinkState, [label: string, meaning: string]> = {
  mutual: ['Mutual', 'The peer links back; each direction counts'],
  oneWay: ['One-way', 'The peer publishes, and does not link back'],
  subdomain: ['Subdomain', 'To a subdomain that publishes'],
  dead: ['Dead', 'The target was checked, and serves nothing'],
  undecided: ['Undecided', 'The target gave no full answer, or is excluded'],
  notCrawled: ['Not crawled', 'Past a cap, or not reached yet'],
};

const verdictOf = (site: SiteData, name: string) =>
  VERDICT_ROWS.find(({ key }) => key === site.publishers.get(name)?.verdict);

function linkSample(state: LinkState): Html {
  return html`<svg class="sample" viewBox="0 0 28 8" aria-hidden="true"><g class="link-${state}"><path d="M0 4H${state === 'mutual' ? 28 : 22}"/>
    ${state !== 'mutual' && html`<polygon points="28 4 21 1 21 7"/>`}</g></svg>`;
}

function memberList(site: SiteData, names: string[]): Html {
  const items = names.map((name) => {
    const { fill, label } = verdictOf(site, name) ?? {};
    return html`<li><span class="swatch fill-${fill}" role="img" aria-label="${label}"></span>${nameLink(site, name)}</li>`;
  });
  return html`<ul class="members">${items}</ul>`;
}

/** A group that is too large to read is drawn outwards from its best connected publisher. */
function drawing(site: SiteData, members: string[], index: number, isOnly: boolean): Html {
  const inGroup = new Set(members);
  const own = site.federation.links.filter(({ from }) => inGroup.has(from));
  const neighbours = neighboursOf(own, 'both');
  const degree = (name: string): number => neighbours.get(name)?.length ?? 0;
  const hub = members
    .toSorted((a, b) => a.length - b.length)
    .reduce((best, name) => (degree(name) > degree(best) ? name : best));
  const byDistance = reachable(hub, neighbours);
  const isLarge = byDistance.length > MOST.smallNodes;
  const draw = (most: number, frameFor: (nodes: number) => Frame): Html => {
    const ranks = new Map(byDistance.slice(0, most).map((name, rank) => [name, rank]));
    const lastRank = ({ from, to }: FederationLink): number =>
      Math.max(ranks.get(from) ?? Infinity, ranks.get(to) ?? Infinity);
    const links = own
      .filter((link) => lastRank(link) < Infinity)
      .sort((a, b) => lastRank(a) - lastRank(b))
      .slice(0, MOST.links);
    const nodes = distinct(links.flatMap(({ from, to }) => [from, to])).map((name) => ({
      name,
      fill: verdictOf(site, name)?.fill,
      href: hasPage(site, name) ? pageOf(name) : undefined,
    }));
    return html`${links.length < own.length && html`<p class="aside">Only the nearest are drawn.</p>`}
      ${drawGraph(`The links around ${hub}. Each publisher's page lists its own.`, nodes, links, frameFor(nodes.length))}`;
  };
  // Shrunk to a phone's width, a wide drawing's names could not be read.
  const graph = isLarge
    ? html`<div class="wide">${draw(MOST.nodes, (nodes) => ({ width: 900, height: nodes > 60 ? 560 : 420 }))}</div>
      <div class="narrow">${draw(MOST.phoneNodes, (nodes) => ({ width: 360, height: 240 + 18 * nodes }))}</div>`
    : draw(MOST.nodes, (nodes) => ({ width: 400, height: nodes > 3 ? 240 : 140 }));
  const { kept, more } = cut(members, MOST.listed);
  return html`<figure class="${(isLarge || isOnly) && 'across'}${isLarge && ' large'}"><figcaption>${counted(`components.${index}`, members.length, 'publisher')}
      around ${nameLink(site, hub)}</figcaption>
    ${graph}${memberList(site, kept)}
    ${more > 0 && html`<p class="aside"><a href="${PAGES.groups}#group-${index + 1}">The whole group</a></p>`}</figure>`;
}

function drawings(site: SiteData): Fragment {
  const { components } = site.federation;
  const kept = components.slice(0, MOST.drawings + Number((components[0]?.length ?? 0) > MOST.smallNodes));
  if (kept.length === 0) return undefined;
  return html`<div class="card"><div class="drawings">${kept.map((members, index) => drawing(site, members, index, kept.length === 1))}</div>
    <p class="rest legend">${VERDICT_LEGEND}
      <span><span class="swatch hollow"></span>Not a known publisher</span>
      ${components.length > kept.length && html`<span>The largest are drawn. <a href="${PAGES.groups}">All groups</a></span>`}</p></div>`;
}

function notables(site: SiteData): Html {
  const { links, cycles } = site.federation;
  const deadLinks = links.filter(({ state }) => state === 'dead');
  const dead = cut(deadLinks, MOST.deadLinks);
  const loops = cut(cycles, MOST.cycles);
  const members = (names: string[], index: number): Html =>
    html`<li>${someNames(site, names, MOST.members, `${PAGES.groups}#cycle-${index + 1}`)}</li>`;
  const list = (items: Html[]): Html =>
    items.length > 0 ? html`<ul class="names">${items}</ul>` : html`<p class="soft">None.</p>`;
  return html`<div class="notables"><h3>${dead.more > 0 ? 'Some dead links' : 'Dead links'}</h3>
    ${list(dead.kept.map(({ from, to }) => html`<li>${nameLink(site, from)} <span class="soft">to ${nameLink(site, to)}</span></li>`))}
    <h3>${loops.more > 0 ? 'The largest cycles' : 'Cycles'}</h3>${list(loops.kept.map(members))}</div>`;
}

export function federationSection(site: SiteData): Section {
  const { links, components, cycles } = site.figures.federation;
  const head = { id: 'federation', title: 'Federation' };
  if (sum(links) === 0) return { ...head, body: empty('No publisher links to a peer or a subdomain.') };
  const rows = LINK_STATES.map((state) => {
    const [label, note] = LINK_WORDS[state];
    return html`<tr><th scope="row">${linkSample(state)}${seriesLabel({ label, note })}</th>${numberCell(`links.${state}`, links[state])}</tr>`;
  });
  const intro = html`Publishers declare ${counted('links', sum(links), 'link')} to peers and subdomains.
    ${
      components.count > 0 &&
      html`They join ${figure('components.publishers', components.publishers)} publishers into ${counted('components', components.count, 'group')}.
      In a cycle, following links leads from each member to every other: the crawl found
      ${cycles.count === 0 ? 'none' : html`${figure('cycles', cycles.count)}, the largest with ${figure('cycles.largest', cycles.largest)} members`}.`
    }`;
  return {
    ...head,
    intro,
    body: html`${drawings(site)}<div class="card split">${notables(site)}
      <div><table class="counts">${headRow('Link', ['Count'])}<tbody>${rows}</tbody></table></div></div>`,
  };
}

/** Every group and cycle, with all its members. */
export function groupsPage(site: SiteData): string {
  const sections = (kind: string, groups: string[][]): Html[] =>
    groups.map((names, index) =>
      section({
        id: `${kind.toLowerCase()}-${index + 1}`,
        title: `${kind} ${index + 1}`,
        intro: plural(names.length, 'publisher'),
        body: html`<div class="card padded">${memberList(site, names)}</div>`,
      }),
    );
  const main = html`<div class="masthead"><h1>Groups</h1>
    <p class="intro">A group is joined by links in either direction. In a cycle, following links leads from each member to
      every other. The largest come first.</p><p class="legend">${VERDICT_LEGEND}</p></div>
    ${sections('Group', site.federation.components)}${sections('Cycle', site.federation.cycles)}`;
  return sitePage(site, { title: `Groups · ${site.title}`, main });
}
