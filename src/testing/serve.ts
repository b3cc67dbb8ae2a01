import { once } from 'node:events';
import { join } from 'node:path';
import { vi } from 'vitest';
import { type JsonObject, jsonIn } from '../base/values.js';
import type { Lab, Scenario, Site } from '../lab/lab.js';
import { holdClosedPort } from '../lab/listener.js';
import { scratchDirectory, startAssay } from './cli.js';
import { PATIENTLY } from './crawls.js';
import { afterUse, closedAfterUse } from './lifetime.js';

export interface Served extends ReturnType<typeof startAssay> {
  address: string;
  /** The lines of its log so far. */
  logs(): JsonObject[];
  get(path: string, headers?: Record<string, string>): Promise<Answer>;
  post(path: string, body: unknown, headers?: Record<string, string>): Promise<Answer>;
}

interface Answer {
  status: number;
  headers: Headers;
  text: string;
  json: unknown;
}

async function answerTo(url: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const text = await response.text();
  return { status: response.status, headers: response.headers, text, json: jsonIn(text) };
}

/** Runs `assay serve` for the current test or file, on a free port and a new database unless `args` say otherwise. */
export async function startServe(args: string[]): Promise<Served> {
  const db = join(scratchDirectory(), 'registry.db');
  const started = startAssay(['serve', '--db', db, '--listen', '127.0.0.1:0', ...args]);
  afterUse(() => started.child.kill() && started.finished);
  let printed = '';
  started.child.stdout?.on('data', (chunk) => {
    printed += chunk;
  });
  const logs = (): JsonObject[] => (printed.match(/.*\n/g) ?? []).map((line) => JSON.parse(line));
  const listening = () => logs().find(({ msg }) => msg === 'listening');
  await vi.waitUntil(() => listening() || started.child.exitCode !== null, PATIENTLY);
  const address = listening()?.address as string | undefined;
  if (!address) throw new Error(`assay serve did not start: ${(await started.finished).stderr}`);
  return {
    ...{ ...started, address, logs },
    get: (path, headers) => answerTo(address + path, { headers }),
    post: (path, body, headers) =>
      answerTo(address + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      }),
  };
}

/** The DNS records of a registry at `<name>.test`. */
export function registrySite(name: string, more: Partial<Scenario> = {}): Scenario {
  const dns = {
    '@ A': '127.0.0.1',
    '_agentroot TXT': '"v=ar1 manifest=https://{domain}/.well-known/agentroot.json"',
    '_ossa-agent._tcp SRV': '10 1 443 {domain}.',
    '_ossa-agent._tcp TXT': '"v=ossa1" "cap=agent-search,conformance-audit"',
  };
  return { name, dns, ...more };
}

/** The flags that serve a registry over HTTPS as `domain`, and the rule that leads there. */
export async function placeFor(lab: Lab, domain: string): Promise<{ flags: string[]; rule: string }> {
  const { port } = closedAfterUse(await holdClosedPort());
  const dir = scratchDirectory({ ...(await lab.certificateFor(domain)) });
  const tls = ['--tls-cert', join(dir, 'cert'), '--tls-key', join(dir, 'key')];
  return {
    flags: ['--url', `https://${domain}`, '--listen', `127.0.0.1:${port}`, ...tls],
    rule: `${domain}:443::${port}`,
  };
}

/** Keeps requests for a route waiting, until the function that it returns is called. */
export function holdRoute(site: Site, key: string): () => void {
  const released = new AbortController();
  const held = once(released.signal, 'abort').then(() => undefined);
  site.handle(key, () => held);
  return () => released.abort();
}
