import { stringify } from 'csv-stringify/sync';
import { plainJson } from '../base/plain-text.js';
import { maskSecrets } from '../base/secrets.js';
import { distinct } from '../base/values.js';
import type { Agent, Expiry } from '../model/report.js';
import { type AuditDetails, type Cap, type CrawlSummary, capsMet, type ProfileResult } from './model.js';
import { isPublished, standingOf, type TargetStanding } from './publishers.js';
import type { CrawlReader, TargetRow } from './reader.js';

/** A row does not say when it was seen, so that two crawls of an unchanged world export the same bytes. */
export interface ExportRow extends Pick<TargetRow, 'verdict' | 'reason' | 'source' | 'depth'> {
  /** A domain, or the URL of a target that has no DNS behind it. */
  domain: string;
  profiles: Omit<ProfileResult, 'omittedLinks'>[];
  /** Ids of the checks that failed, at any level. */
  failed: string[];
  agents: Pick<Agent, 'profile' | 'name' | 'type' | 'capabilities' | 'claimedTier' | 'provenTier'>[];
  /** The targets that it points to. */
  links: string[];
  /** Those of `links` that are only subdomain hints. */
  subdomains: string[];
  expiries: Expiry[];
  /** The caps that kept some of its links from being followed. */
  caps: Cap[];
  /** As the ecosystem site counts it. */
  standing: TargetStanding;
  /** The profiles that the site counts it as publishing. */
  publishes: string[];
}

export const EXPORT_FORMATS = ['jsonl', 'csv'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const NO_DETAILS: AuditDetails = { profiles: [], problems: [], agents: [], links: [], expiries: [] };

/** Exports get published, so a secret that a publisher leaked is masked. */
export function exportRow(reader: CrawlReader, target: TargetRow): ExportRow {
  const { name, verdict, reason, source, depth } = target;
  const domain = name.includes('/') ? maskSecrets(name) : name;
  const { profiles, problems, agents, links, expiries } = target.hasDetails ? reader.details(target.id) : NO_DETAILS;

  const linked = distinct(links.map((link) => link.target));
  const isLinkedAs = (kind: string, name: string): boolean =>
    links.some((link) => link.target === name && link.kind === kind);
  return {
    domain,
    verdict,
    reason,
    source,
    depth,
    profiles: profiles.map(({ omittedLinks, ...profile }) => profile),
    failed: problems.filter(({ outcome }) => outcome === 'fail').map(({ check }) => check),
    agents: agents.map((agent) => ({
      profile: agent.profile,
      name: maskSecrets(agent.name),
      type: maskSecrets(agent.type),
      capabilities: agent.capabilities.map(maskSecrets),
      claimedTier: agent.claimedTier,
      provenTier: agent.provenTier,
    })),
    links: linked.map(maskSecrets),
    subdomains: linked.filter((name) => isLinkedAs('subdomain', name) && !isLinkedAs('peer', name)).map(maskSecrets),
    expiries: expiries.map(({ kind, subject, at }) => ({ kind, subject: maskSecrets(subject), at })),
    caps: capsMet({ profiles, links }),
    standing: standingOf(target),
    publishes: target.isPublisher ? profiles.filter(isPublished).map(({ id }) => id) : [],
  };
}

const PROFILE_COLUMNS = ['verdict', 'state', 'dnssec'] as const;

function csvHeader(profiles: string[]): string[] {
  const perProfile = profiles.flatMap((id) => PROFILE_COLUMNS.map((column) => `${id.replaceAll('-', '_')}_${column}`));
  const last = ['agents', 'failed', 'links', 'caps', 'standing', 'publishes'];
  return ['domain', 'verdict', 'reason', 'source', 'depth', ...perProfile, ...last];
}

function csvCells(row: ExportRow, profiles: string[]): unknown[] {
  const perProfile = profiles.flatMap((id) => {
    const profile = row.profiles.find((candidate) => candidate.id === id);
    return PROFILE_COLUMNS.map((column) => profile?.[column]);
  });
  // Many spreadsheets split on semicolons, quoted or not, and a URL could have a formula after one.
  const [domain, ...links] = [row.domain, ...row.links].map((name) => name.replaceAll(';', '%3B'));
  const lists = [row.failed, links, row.caps, [row.standing], row.publishes].map((list) => list.join(' '));
  return [domain, row.verdict, row.reason, row.source, row.depth, ...perProfile, row.agents.length, ...lists];
}

const ROWS_PER_PIECE = 500;

/** The text of an export, piece by piece: a row for each target that has a result, in order of name. */
export function* exportText(reader: CrawlReader, crawl: CrawlSummary, format: ExportFormat): Generator<string> {
  const { profiles } = crawl.settings.run;
  const write = (rows: ExportRow[]): string =>
    format === 'jsonl'
      ? rows.map((row) => `${plainJson(row)}\n`).join('')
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
