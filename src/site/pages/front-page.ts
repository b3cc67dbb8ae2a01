import { html } from '../../render/html/markup.js';
import { type Download, spotCheckIn } from '../summary.js';
import { changeSection } from './change.js';
import { conformanceSection, failuresSection } from './conformance.js';
import { federationSection } from './federation.js';
import { section } from './figures.js';
import { type SiteData, sitePage } from './layout.js';
import { dataSection, methodSection } from './method.js';
import { offeringsSection } from './offerings.js';
import { adoptionSection, masthead } from './overview.js';
import { dnssecSection, expirySection, tiersSection } from './trust.js';

const ABOUT_PUBLISHERS = [
  conformanceSection,
  failuresSection,
  tiersSection,
  dnssecSection,
  expirySection,
  offeringsSection,
  federationSection,
];

/** Its size does not grow with the crawl: every list of publishers or names on it is cut. */
export function frontPage(site: SiteData, downloads: Download[]): string {
  const hasPublishers = site.publishers.size > 0;
  const sections = [
    site.figures.crawl.done > 0 && !spotCheckIn(site.figures) ? adoptionSection(site) : undefined,
    ...(hasPublishers ? ABOUT_PUBLISHERS.map((make) => make(site)) : []),
    changeSection(site),
    methodSection(site),
    dataSection(downloads),
  ].filter((one) => one !== undefined);
  const contents = html`<nav class="contents screen-only" aria-label="Contents">
    ${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>`;
  const main = html`<div class="front">${masthead(site)}${hasPublishers && contents}${sections.map(section)}</div>`;
  return sitePage(site, { title: site.title, main, hasSearch: true });
}
