// Runs on worker threads: each of these takes time in proportion to what a stranger published.
import { gunzipSync } from 'node:zlib';
import { workerData } from 'piscina';
import type { Verification } from '../badges/verification.js';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { maskSecrets } from '../base/secrets.js';
import { isObject, type JsonObject, remember } from '../base/values.js';
import type { DiscoveredAgent, Missed } from '../client/agents.js';
import type { DiscoveryClient } from '../client/client.js';
import type { SearchOptions, SearchQuery } from '../client/options.js';
import type { Result } from '../model/check.js';
import { namedMessage } from '../model/finding-names.js';
import type { Report } from '../model/report.js';
import type { Network } from '../net/network.js';
import { trusted } from '../render/html/markup.js';
import { reportArticle } from '../render/html/page.js';
import { shown } from '../render/shown.js';
import type { Settings } from './options.js';
import { sparing } from './sparing.js';

export type JobSettings = Pick<Settings, 'outbound' | 'peers'>;

const settings: JobSettings = workerData;
const spared = sparing(settings.outbound);

export interface Article {
  target: string;
  verdict: Report['verdict'];
  markup: string;
}

const reportIn = (gzip: Uint8Array): Report => JSON.parse(gunzipSync(gzip).toString());

export function article({ gzip, extra }: { gzip: Uint8Array; extra: string }): Article {
  const report = reportIn(gzip);
  const markup = reportArticle(report, {
    withholdEvidence: report.containsSecrets,
    now: Date.now(),
    extra: trusted(extra),
  }).toString();
  return { target: report.target, verdict: report.verdict, markup };
}

export type Finding = Pick<Result, 'check' | 'level' | 'outcome'> & { message: string };

const FINDINGS_OF_ONE_CHECK = 20;

export function findings(gzip: Uint8Array): Finding[] {
  return reportIn(gzip).results.flatMap(({ check, level, outcome, findings: all }) =>
    all.slice(0, FINDINGS_OF_ONE_CHECK).map((one) => ({ check, level, outcome, message: shown(namedMessage(one)) })),
  );
}

/** One for all verifications, so that its rates hold across them. */
let badgeNetwork: Network | undefined;

/** An error loses its class between threads, so the visitor's mistake is returned as text. */
export async function badge(url: string): Promise<Verification | string> {
  const [{ verifyUrlOver }, { Network }] = await Promise.all([
    import('../badges/verify.js'),
    import('../net/network.js'),
  ]);
  badgeNetwork ??= new Network(settings.outbound);
  const network = badgeNetwork;
  // With no domain of its own, it sends nobody the operator's headers, which are for peers.
  const open = () => spared(network.open());
  return verifyUrlOver({ open }, url, { ...settings.outbound, maxBytes: LIMITS.bodyBytes }).catch((error) => {
    if (error instanceof UsageError) return error.message;
    throw error;
  });
}

async function clientFor(profile: string): Promise<DiscoveryClient> {
  const [{ DiscoveryClient }, { readerFor }] = await Promise.all([
    import('../client/client.js'),
    import('../audit/reading.js'),
  ]);
  const reader = await readerFor({ ...settings.outbound, profile: [profile] });
  return new DiscoveryClient({ ...settings.outbound, registries: settings.peers }, async () => ({
    ...reader,
    read: (target, transport) => reader.read(target, spared(transport)),
  }));
}

const clients = new Map<string, Promise<DiscoveryClient>>();

/** Loads what `peers` needs. */
export async function readyForPeers(profile: string): Promise<void> {
  await remember(clients, profile, () => clientFor(profile));
}

export interface FromPeers {
  found: (DiscoveredAgent & { published: JsonObject })[];
  missed: Missed[];
}

/** `until` is in milliseconds since 1970, as a job may have waited for its thread. */
export async function peers(job: {
  profile: string;
  search: SearchQuery & SearchOptions;
  until: number;
}): Promise<FromPeers> {
  const client = await remember(clients, job.profile, () => clientFor(job.profile));
  const all = await client.search({ ...job.search, deadline: Math.max(1, job.until - Date.now()) / 1000, depth: 0 });
  const found = all.flatMap(({ published, ...agent }) => {
    const json = JSON.stringify(published);
    const isFit = isObject(published) && json.length <= LIMITS.listedEntryBytes && maskSecrets(json) === json;
    return isFit ? { ...agent, published } : [];
  });
  return { found, missed: all.missed };
}
