import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SUMMARY_FILE } from '../badges/summary-files.js';
import { UsageError } from '../base/errors.js';
import { prettyJson } from '../base/files.js';
import { packagePath } from '../base/package.js';
import { remember, sha256 } from '../base/values.js';
import { standingOf } from '../store/publishers.js';
import { type CrawlReader, readCrawls } from '../store/reader.js';
import { writeDownloads } from './downloads.js';
import type { FederationLink } from './federation.js';
import { FRONT_PAGE, type Move, replaceSite, type SiteFolder } from './folder.js';
import { agentsPage } from './pages/agent-list.js';
import { changesPage } from './pages/change-list.js';
import { groupsPage } from './pages/federation.js';
import { formerPage } from './pages/former-page.js';
import { frontPage } from './pages/front-page.js';
import { ASSETS, PAGES, pageOf, type SiteData } from './pages/layout.js';
import { listPages } from './pages/publisher-list.js';
import { type CrawlStatus, publisherPage } from './pages/publisher-page.js';
import { SITE_STYLESHEET } from './pages/styles.js';
import type { EcosystemReportOptions } from './report.js';
import { agentRows, publisherRows } from './search/rows.js';
import { writeIndex } from './search/write-index.js';
import type { Download, EcosystemSummary } from './summary.js';
import { supersededIn } from './superseded.js';
import { surveyOf } from './survey.js';

const DEFAULT_TITLE = 'The state of agent discovery';

function statusOf(reader: CrawlReader, crawl: number, name: string): CrawlStatus['status'] {
  const row = reader.target(crawl, name);
  return row && ((row.isPublisher ? row.verdict : standingOf(row)) as CrawlStatus['status']);
}

/** One report is in memory at a time. */
async function writePublisherPages(
  folder: SiteFolder,
  reader: CrawlReader,
  site: SiteData,
  evidence: boolean,
): Promise<void> {
  const linksAt = new Map<string, FederationLink[]>();
  for (const link of site.federation.links) {
    for (const name of [link.from, link.to]) remember(linksAt, name, () => []).push(link);
  }
  const historyOf = (name: string): CrawlStatus[] =>
    site.figures.history.map((crawl) => ({ crawl, status: statusOf(reader, crawl.id, name) }));
  for (const publisher of site.publishers.values()) {
    const { id, name } = publisher;
    const report = reader.report(id);
    if (!report) throw new UsageError(`${reader.path} is damaged: the report of ${name} is missing`);
    const history = historyOf(name);
    const withholdEvidence = !evidence || report.containsSecrets === true;
    const page = publisherPage(site, { publisher, report, history, links: linksAt.get(name) ?? [], withholdEvidence });
    await folder.write(pageOf(name), page);
  }
  for (const [name, former] of site.former) {
    const { agents } = reader.details(former.id);
    await folder.write(pageOf(name), formerPage(site, { ...former, name, agents, history: historyOf(name) }));
  }
}

async function writeLists(
  folder: SiteFolder,
  reader: CrawlReader,
  site: SiteData,
  downloads: Download[],
): Promise<void> {
  // Named after the build, so that a browser's cache never mixes the terms of one with the rows of another.
  const build = sha256(JSON.stringify([site.figures, downloads, [...site.former.keys()]])).slice(0, 8);
  const agents = await writeIndex(folder, `search/${build}-agents`, agentRows(reader, site));
  const publishers = await writeIndex(folder, `search/${build}-publishers`, publisherRows(reader, site));
  await folder.write(ASSETS.script, readFileSync(packagePath('dist/site/browser.js'), 'utf8'));
  await folder.write(PAGES.agents, agentsPage(site, agents));
  for (const [file, page] of listPages(site, publishers, downloads)) await folder.write(file, page);
  if (site.figures.change) await folder.write(PAGES.changes, changesPage(site));
  if (site.federation.components.length > 0) await folder.write(PAGES.groups, groupsPage(site));
}

export function buildSite(options: EcosystemReportOptions): Promise<EcosystemSummary> {
  const { db, out, title, evidence = true, signal, onSuperseded } = options;
  if (!out) throw new UsageError('the site needs a folder to be written in');
  return readCrawls(db, async (reader) => {
    const crawl = reader.crawl(options.crawl);
    const from = options.from === undefined ? undefined : reader.crawl(options.from);
    if (from && from.id >= crawl.id)
      throw new UsageError(`--from ${from.id}: give a crawl before crawl ${crawl.id}, which the site is about`);
    const build = async (folder: SiteFolder): Promise<[EcosystemSummary, Move?]> => {
      const site: SiteData = { ...surveyOf(reader, crawl, from), title: title?.trim() || DEFAULT_TITLE };
      const summary = { ...site.figures, downloads: await writeDownloads(folder, reader, site) };
      // A file is written before those that point to it, so that no link is broken while the site is replaced.
      await folder.write(ASSETS.styles, SITE_STYLESHEET);
      await writePublisherPages(folder, reader, site, evidence);
      await writeLists(folder, reader, site, summary.downloads);
      await folder.write(SUMMARY_FILE, prettyJson(summary));
      await folder.write(FRONT_PAGE, frontPage(site, summary.downloads));
      folder.move = await supersededIn(out, summary);
      return [summary, folder.move];
    };
    const [summary, superseded] = await replaceSite(out, build, signal);
    if (superseded) onSuperseded?.(join(out, superseded.from), join(out, superseded.to));
    return summary;
  });
}
