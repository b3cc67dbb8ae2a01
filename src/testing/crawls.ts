import { existsSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { crawl } from '../crawl/crawl.js';
import type { CrawlOptions } from '../crawl/options.js';
import type { Lab, Scenario } from '../lab/lab.js';
import { type ExportRow, exportRow } from '../store/export.js';
import { readCrawls } from '../store/reader.js';
import { scratchDirectory, startAssay } from './cli.js';
import { labOf } from './scenarios.js';

export const ZONE_PATH = '/.well-known/agentroot.json';
export const REGISTRY_ROUTE = 'agents/.well-known/ossa-agents.json';

export function publisher(name: string, more: Partial<Scenario> = {}): Scenario {
  return { name, base: 'agentroot-good', ...more };
}

export function peerUrl(domain: string): string {
  return `https://agents.${domain}/.well-known/ossa-agents.json`;
}

/** A DUADP publisher that declares peers, each a scenario's name, a domain or a URL. */
export function hub(name: string, peers: string[] = [], more: Partial<Scenario> = {}): Scenario {
  const urls = peers.map((peer) => (peer.includes('/') ? peer : peerUrl(peer.includes('.') ? peer : `${peer}.test`)));
  const set = { '/federation': { trust_level: 'self-declared', peers: urls } };
  return { name, base: 'duadp-good', ...more, http: { [REGISTRY_ROUTE]: { set }, ...more.http } };
}

/** A web server that publishes nothing. */
export function plainSite(name: string, more: Partial<Scenario> = {}): Scenario {
  return { name, ...more, http: { '/': { body: '<p>Hello' }, ...more.http } };
}

export function exported(db: string, id?: number): Promise<ExportRow[]> {
  return readCrawls(db, (reader) => [...reader.targets(reader.crawl(id).id)].map((row) => exportRow(reader, row)));
}

export function verdictsOf(rows: ExportRow[] | Record<string, ExportRow>): string[] {
  return Object.values(rows).map(({ verdict }) => verdict);
}

/** The domains that have agents in the index, each with its state. */
export function indexed(db: string): Promise<string[]> {
  const query = `SELECT DISTINCT publisher || ' ' || state FROM indexed_agents ORDER BY 1`;
  return readCrawls(db, ({ sql }) => sql<string>(query).pluck().all());
}

export interface World {
  lab: Lab;
  dir: string;
  db: string;
  notices: string[];
  /** Crawls into `db`, with no retries unless asked, and gives the rows by domain. */
  run(list: string[], options?: Partial<CrawlOptions>): Promise<Record<string, ExportRow>>;
  /** The HTTPS requests that one host received, oldest first. */
  requestsTo(host: string): { path: string; at: number; headers: IncomingHttpHeaders }[];
}

/** A lab and a database that last until the current test ends. */
export async function worldOf(...scenarios: Scenario[]): Promise<World> {
  const lab = await labOf(scenarios, { keepRequests: 100_000 });
  const dir = scratchDirectory();
  const db = join(dir, 'crawl.db');
  const notices: string[] = [];
  return {
    ...{ lab, dir, db, notices },
    async run(list, options) {
      await crawl(list, { ...lab.options, db, retries: 0, onNotice: (notice) => notices.push(notice), ...options });
      return Object.fromEntries((await exported(options?.db ?? db)).map((row) => [row.domain, row]));
    },
    requestsTo: (host) =>
      lab.requests.flatMap((seen) =>
        seen.protocol === 'https' && seen.host === host ? { ...seen, path: new URL(seen.url).pathname } : [],
      ),
  };
}

export const PATIENTLY = { timeout: 50_000, interval: 25 };

/** Waits until a crawl that is running has stored so many results, and gives how many it has. */
export function whenDone(db: string, least: number): Promise<number> {
  return vi.waitFor(async () => {
    const done = existsSync(db) ? await readCrawls(db, (reader) => reader.crawl().done) : 0;
    if (done < least) throw new Error(`only ${done} results`);
    return done;
  }, PATIENTLY);
}

/** Starts the command line for the length of the current test. `says` waits for text on its stderr. */
export function launch(args: string[]): ReturnType<typeof startAssay> & { says(text: string): Promise<unknown> } {
  const started = startAssay(args);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  let heard = '';
  started.child.stderr?.on('data', (chunk) => {
    heard += chunk;
  });
  const says = (text: string) =>
    vi.waitFor(() => {
      if (!heard.includes(text)) throw new Error(`it has not said "${text}", only: ${heard}`);
    }, PATIENTLY);
  return { ...started, says };
}

/** The most of these times that fall within any stretch of `length`. */
export function mostWithin(times: number[], length: number): number {
  const sorted = times.toSorted((a, b) => a - b);
  return Math.max(...sorted.map((start, index) => sorted.findLastIndex((time) => time < start + length) - index + 1));
}
