// The replies of AgentRoot's registry, with the members that its official client reads.
import { LIMITS } from '../../base/limits.js';
import { isObject, type JsonObject, textsAt } from '../../base/values.js';
import type { Agent, State } from '../../model/report.js';
import { subdomainOf } from './read/subdomains.js';

export interface IndexedRecord extends Agent {
  domain: string;
  state: State;
  published?: JsonObject;
}

export interface IndexedManifest {
  domain: string;
  state: State;
  anchored?: boolean;
  document?: string;
  counts?: Record<string, number>;
  submittedAt?: string;
  verifiedAt?: string;
  checkedAt?: string;
  dnssec?: string;
}

/** The client shows `verified`, which the API's own documentation has, as unverified. */
export const statusOf = (state: State): Exclude<State, 'verified'> | 'active' =>
  state === 'verified' ? 'active' : state;

export function countsByStatus(rows: { state: State; count: number }[]): Record<string, number> {
  const counts = { total: 0, active: 0, unverified: 0, pending: 0, failed: 0 };
  for (const { state, count } of rows) {
    counts.total += count;
    counts[statusOf(state)] += count;
  }
  return counts;
}

export const totalOf = ({ counts = {} }: Pick<IndexedManifest, 'counts'>): number =>
  Object.values(counts).reduce((sum, count) => sum + count, 0);

export function paging(total: number, { page, limit }: { page: number; limit: number }): JsonObject {
  return { total, page, limit, pages: Math.ceil(total / limit) };
}

export function recordRow(record: IndexedRecord): JsonObject {
  const { domain, name, type, title, description, endpoint, capabilities, state, published } = record;
  return {
    ...{ domain, id: name, record_id: name, type, name: title ?? name, description, endpoint, capabilities },
    transport: published?.transport,
    skill_md: published?.skill_md,
    status: statusOf(state),
    manifest_status: statusOf(state),
    proven_tier: record.provenTier,
    raw_record: published,
  };
}

/** A skill record may stand for a list of skills. */
export function skillRows({ domain, name, title, description, published }: IndexedRecord): JsonObject[] {
  const listed = Array.isArray(published?.skills) ? published.skills.filter(isObject) : [];
  const whole = { ...published, id: name, name: title ?? name, description };
  return (listed.length > 0 ? listed : [whole]).map((skill) => ({ ...skill, domain, skill_id: skill.id }));
}

export function manifestRow(manifest: IndexedManifest): JsonObject {
  const { domain, state, anchored, document, counts = {}, submittedAt, verifiedAt, checkedAt, dnssec } = manifest;
  return {
    domain,
    status: statusOf(state),
    source: anchored === false ? 'url' : 'dns',
    protocol_version: 'ar1',
    manifest_url: document ?? null,
    record_counts: counts,
    record_count: totalOf(manifest),
    submitted_at: submittedAt ?? null,
    last_verified: verifiedAt ?? null,
    last_checked: checkedAt ?? null,
    dnssec,
  };
}

/** `frame` is the document less its records. The client installs from `raw_manifest`. */
export function wholeManifest(manifest: IndexedManifest, records: IndexedRecord[], frame?: JsonObject): JsonObject {
  // An inline record has no id, and the client finds a record by nothing else.
  const published = records.flatMap(({ name, published }) => (published ? { id: name, ...published } : []));
  const raw = { domain: manifest.domain, ...frame, records: published };
  return { ...manifestRow(manifest), records: records.map(recordRow), raw_manifest: raw };
}

export function subdomainsIn(frame: unknown, domain: string): string[] {
  const hints = textsAt(frame, 'subdomains').slice(0, LIMITS.linksPerNode);
  return hints.flatMap((hint) => subdomainOf(hint, domain) ?? []);
}
