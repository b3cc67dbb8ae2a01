import { type Html, html } from '../../render/html/markup.js';
import type { Tone } from '../../render/html/parts.js';
import { type Change, changedBy } from '../changes.js';
import { titleOf } from '../publisher.js';
import { CHANGES, type PublisherChange } from '../summary.js';
import { empty, section } from './figures.js';
import { nameLink, type SiteData, sitePage } from './layout.js';

export const CHANGE_LOOKS: Record<PublisherChange, [Tone, label: string]> = {
  started: ['good', 'Started'],
  stopped: ['warn', 'Stopped'],
  regressed: ['bad', 'Regressed'],
  fixed: ['good', 'Fixed'],
  firstSeen: ['quiet', 'Newly seen'],
  notSeen: ['quiet', 'Not seen'],
};

export const CHANGE_MEANINGS: Record<PublisherChange, string> = {
  started: 'Absent before, publishing now',
  stopped: 'Publishing before, absent now',
  regressed: 'Passed before, fails now',
  fixed: 'Failed before, passes now',
  firstSeen: 'Not checked before, or gave no answer',
  notSeen: 'Not checked now, or gave no answer',
};

export const HOW_COMPARED = `Each protocol of each publisher is compared with its last decided result, so a crawl that got no
  answer hides nothing. A start or a stop needs an answer both times.`;

export function changeLine({ profile, before, after }: Change): Html {
  const was = before ? `${before.verdict} in crawl #${before.crawl}` : 'not known before';
  return html`${titleOf(profile)}: ${was}, ${after?.verdict ?? 'not known'} now`;
}

/** Everyone who changed, by the kind of change. */
export function changesPage(site: SiteData): string {
  const kinds = CHANGES.map((kind) => ({ kind, title: CHANGE_LOOKS[kind][1], names: changedBy(site.changes, kind) }));
  const some = kinds.filter(({ names }) => names.length > 0);
  const sections = some.map(({ kind, title, names }) => {
    const rows = names.map((name) => {
      const own = site.changes.get(name)?.filter((change) => change.kind === kind);
      return html`<li>${nameLink(site, name)}<span>${own?.map((change) => html`<span class="aside">${changeLine(change)}</span>`)}</span></li>`;
    });
    return section({
      id: kind,
      title,
      total: names.length,
      intro: `${CHANGE_MEANINGS[kind]}.`,
      body: html`<ul class="card rows spread">${rows}</ul>`,
    });
  });
  const title = `Changes since crawl #${site.figures.change?.since}`;
  const main = html`<div class="masthead list-head"><h1>${title}</h1>
    <p class="intro">${HOW_COMPARED} The same list is among <a href="index.html#data">the downloads</a>.</p>
    ${some.length > 0 && html`<nav class="contents screen-only" aria-label="Contents">${some.map(({ kind, title }) => html`<a href="#${kind}">${title}</a>`)}</nav>`}</div>
    ${some.length > 0 ? sections : empty('Nobody changed.')}`;
  return sitePage(site, { title: `${title} · ${site.title}`, main });
}
