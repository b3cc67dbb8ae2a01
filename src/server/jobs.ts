// Runs on worker threads: each of these takes time in proportion to what a stranger published.
import { gunzipSync } from 'node:zlib';
import { workerData } from 'piscina';
import type { Verification } from '../badges/verification.js';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { hostOf } from '../base/names.js';
import { maskSecrets } from '../base/secrets.js';
import { isObject, type JsonObject, remember } from '../base/values.js';
import type { DiscoveredAgent, Missed } from '../client/agents.js';
import type { DiscoveryClient } from '../client/client.js';
import type { SearchOptions, SearchQuery } from '../client/options.js';
import { OptOuts } from '../crawl/politeness/opt-outs.js';
import type { Result } from '../model/check.js';
import type { Transport } from '../model/exchange.js';
import { namedMessage } from '../model/finding-names.js';
import type { Report } from '../model/report.js';
import { trusted } from '../render/html/markup.js';
import { reportArticle } from '../render/html/page.js';
import { shown } from '../render/shown.js';
import type { Settings } from './options.js';

export type JobSettings = Pick<Settings, 'outbound' | 'peers'>;

const settings: JobSettings = workerData;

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

/** An error loses its class between threads, so the visitor's mistake is returned as text. */
export async function badge(url: string): Promise<Verification | string> {
  const { verifyUrl } = await import('../badges/verify.js');
  // The operator's headers are for peers, and not for a host that a visitor names.
  return verifyUrl(url, { ...settings.outbound, header: [], maxBytes: LIMITS.bodyBytes }).catch((error) => {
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
  const optOuts = new OptOuts(settings.outbound.exclude ?? []);
  const sparing = (transport: Transport): Transport => ({
    ...transport,
    http: async (request, ...rest) =>
      optOuts.covers(hostOf(new URL(request.url)))
        ? { failure: { code: 'opted-out', message: 'its host has opted out of this registry' } }
        : transport.http(request, ...rest),
  });
  return new DiscoveryClient({ ...settings.outbound, registries: settings.peers }, async () => ({
    ...reader,
    read: (target, transport) => reader.read(target, sparing(transport)),
  }));
}

const clients = new Map<string, Promise<DiscoveryClient>>();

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
