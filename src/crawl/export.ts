import { stringify } from 'csv-stringify/sync';
import type { Agent } from '../report/report.js';
import { distinct } from '../values.js';
import type { Cap, CrawlSummary, CrawlVerdict, ProfileResult, Source } from './model.js';
import type { CrawlReader, TargetRow } from './store/reader.js';

/** A row holds no time, so that two crawls of an unchanged world export the same bytes. */
export interface ExportRow {
  /** A domain, or the URL of a target that has no DNS behind it. */
  domain: string;
  verdict: CrawlVerdict;
  reason: string | null;
  source: Source;
  depth: number | null;
  profiles: Omit<ProfileResult, 'omittedLinks'>[];
  /** Ids of the checks that failed, at any level. */
  failed: string[];
  agents: Pick<Agent, 'profile' | 'name' | 'type' | 'claimedTier' | 'provenTier'>[];
  /** The targets that it points to. */
  links: string[];
  /** The caps that kept some of its links from being followed. */
  caps: Cap[];
}

export const EXPORT_FORMATS = ['jsonl', 'csv'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export function exportRow(reader: CrawlReader, target: TargetRow): ExportRow {
  const { name: domain, verdict, reason, source, depth } = target;
  const row = { domain, verdict, reason, source, depth, profiles: [], failed: [], agents: [], links: [], caps: [] };
  if (!target.hasDetails) return row;
  const { profiles, problems, agents, links } = reader.details(target.id);
  const overflow: Cap[] = profiles.some(({ omittedLinks }) => omittedLinks > 0) ? ['max-peers'] : [];
  return {
    ...row,
    profiles: profiles.map(({ omittedLinks, ...profile }) => profile),
    failed: problems.filter(({ outcome }) => outcome === 'fail').map(({ check }) => check),
    agents: agents.map(({ profile, name, type, claimedTier, provenTier }) => ({
      profile,
      name,
      type,
      claimedTier,
      provenTier,
    })),
    links: distinct(links.map((link) => link.target)),
    caps: distinct([...links.flatMap(({ cap }) => cap ?? []), ...overflow]).sort(),
  };
}

const PROFILE_COLUMNS = ['verdict', 'state', 'dnssec'] as const;

function csvHeader(profiles: string[]): string[] {
  const perProfile = profiles.flatMap((id) => PROFILE_COLUMNS.map((column) => `${id.replaceAll('-', '_')}_${column}`));
  return ['domain', 'verdict', 'reason', 'source', 'depth', ...perProfile, 'agents', 'failed', 'links', 'caps'];
}

function csvCells(row: ExportRow, profiles: string[]): unknown[] {
  const perProfile = profiles.flatMap((id) => {
    const profile = row.profiles.find((candidate) => candidate.id === id);
    return PROFILE_COLUMNS.map((column) => profile?.[column]);
  });
  // Many spreadsheets split on semicolons, quoted or not, and a URL could have a formula after one.
  const [domain, ...links] = [row.domain, ...row.links].map((name) => name.replaceAll(';', '%3B'));
  const lists = [row.failed, links, row.caps].map((list) => list.join(' '));
  return [domain, row.verdict, row.reason, row.source, row.depth, ...perProfile, row.agents.length, ...lists];
}

const ROWS_PER_PIECE = 500;

/** The text of an export, piece by piece: a row for each target that has a result, in order of name. */
export function* exportText(reader: CrawlReader, crawl: CrawlSummary, format: ExportFormat): Generator<string> {
  const { profiles } = crawl.settings.run;
  const write = (rows: ExportRow[]): string =>
    format === 'jsonl'
      ? rows.map((row) => `${JSON.stringify(row)}\n`).join('')
      : stringify(
          rows.map((row) => csvCells(row, profiles)),
          { escape_formulas: true },
        );
  if (format === 'csv') yield stringify([csvHeader(profiles)]);
  const rows: ExportRow[] = [];
  for (const target of reader.targets(crawl.id)) {
    if (rows.push(exportRow(reader, target)) === ROWS_PER_PIECE) yield write(rows.splice(0));
  }
  if (rows.length > 0) yield write(rows);
}
