import { stringify } from 'csv-stringify/sync';
import { shown } from '../render/shown.js';
import { exportText } from '../store/export.js';
import type { CrawlReader } from '../store/reader.js';
import type { SiteFolder } from './folder.js';
import { type Download, sum } from './summary.js';
import type { CrawlSurvey } from './survey.js';

/** Static hosts limit the size of a file, some to 25 MB, so a longer one is compressed. */
const MOST_PLAIN_ROWS = 50_000;

const ENTRY_COLUMNS =
  'domain verdict profile name identity type claimed_tier proven_tier endpoint protocols capabilities';

/** Many spreadsheets split on semicolons, quoted or not, so what follows one may start a cell. */
const BEFORE_FORMULA = /;(?=["\s]*[=+\-@\uff1d\uff0b\uff0d\uff20])/g;

const cellOf = (text: string): string => shown(text).replace(BEFORE_FORMULA, ";'");

function* entriesCsv(reader: CrawlReader, { publishers }: CrawlSurvey): Generator<string> {
  yield stringify([ENTRY_COLUMNS.split(' ')]);
  for (const { id, name: domain, verdict } of publishers.values()) {
    const rows = reader.details(id).agents.map((agent) => {
      const { profile, name, identity, type, claimedTier, provenTier, endpoint = '' } = agent;
      const lists = [agent.protocols, agent.capabilities].map((list) => list.join(' | '));
      return [domain, verdict, profile, name, identity, type, claimedTier, provenTier, endpoint, ...lists].map(cellOf);
    });
    yield stringify(rows, { escape_formulas: true });
  }
}

function* changesCsv({ changes }: CrawlSurvey): Generator<string> {
  yield stringify([['domain', 'profile', 'change', 'before', 'before_crawl', 'after']]);
  for (const [domain, own] of changes) {
    const rows = own.map(({ profile, kind, before, after }) => [
      cellOf(domain),
      profile,
      kind,
      before?.verdict,
      before?.crawl,
      after?.verdict,
    ]);
    yield stringify(rows, { escape_formulas: true });
  }
}

export async function writeDownloads(
  folder: SiteFolder,
  reader: CrawlReader,
  survey: CrawlSurvey,
): Promise<Download[]> {
  const { crawl, tiers, change } = survey.figures;
  const files: [string, number, Iterable<string>][] = [
    ['domains.csv', crawl.done, exportText(reader, crawl, 'csv')],
    ['domains.jsonl', crawl.done, exportText(reader, crawl, 'jsonl')],
    ['entries.csv', sum(Object.values(tiers).map(sum)), entriesCsv(reader, survey)],
  ];
  if (change) files.push(['changes.csv', [...survey.changes.values()].flat().length, changesCsv(survey)]);
  const downloads: Download[] = [];
  for (const [name, rows, text] of files) {
    const gzip = rows > MOST_PLAIN_ROWS;
    const file = `data/${name}${gzip ? '.gz' : ''}`;
    downloads.push({ file, rows, ...(await folder.stream(file, text, { gzip })) });
  }
  return downloads;
}
