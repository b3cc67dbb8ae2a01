import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Authority, type Credentials } from './authority.js';
import { buildSite } from './build-site.js';
import { connectRules } from './connect-rules.js';
import { serveDns } from './dns-server.js';
import { serveHttps } from './https-server.js';
import { holdClosedPort, type Listener, LOOPBACK } from './listener.js';
import { linkBases, loadScenarios } from './load.js';
import { type LoggedRequest, logInto } from './request-log.js';
import { closest, Resolver } from './resolver.js';
import { refuse, type Scenario } from './scenario.js';
import type { Site, Surroundings } from './site.js';

export type { Extra } from './build-site.js';
export type { Handler, LabRequest } from './routes.js';
export type { Reply } from './scenario.js';
export type { Scenario, Site };
export { loadScenarios };

export interface LabSettings {
  /** Default: all that ship with the package. */
  scenarios?: Scenario[];
  /** Default: any free port. */
  dnsPort?: number;
  httpsPort?: number;
  /** How many of the latest requests to keep. Default 1,000. */
  keepRequests?: number;
}

/** The audit options that lead to the lab. */
export interface LabOptions {
  resolver: string[];
  ca: string;
  trustAnchor: string;
  connectTo: string[];
  allowPrivate: true;
  rate: number;
  ipRate: number;
  dnsRate: number;
}

export interface Lab {
  options: LabOptions;
  /** The same as command-line arguments. The files that they name last until `close`. */
  flags: string[];
  dnsPort: number;
  httpsPort: number;
  scenarios: Site[];
  /** By scenario name or domain. Throws when there is none. */
  site(name: string): Site;
  /** What the servers received, oldest first. */
  requests: LoggedRequest[];
  /** A sound certificate from the lab's CA, for a server of your own. */
  certificateFor(host: string): Promise<Credentials>;
  close(): Promise<void>;
}

async function buildSites(scenarios: Scenario[], surroundings: Surroundings): Promise<Map<string, Site>> {
  const now = Date.now();
  const byDomain = new Map<string, Site>();
  for (const scenario of linkBases(scenarios)) {
    const site = await buildSite(scenario, now, surroundings);
    const other = byDomain.get(site.domain);
    if (other) refuse(scenario, ['domain'], `${site.domain} is already the domain of ${other.name}`);
    byDomain.set(site.domain, site);
  }
  return byDomain;
}

async function writeFlags(options: LabOptions, directory: string): Promise<string[]> {
  const [ca, anchor] = [join(directory, 'ca.pem'), join(directory, 'root.ds')];
  await Promise.all([writeFile(ca, options.ca), writeFile(anchor, options.trustAnchor)]);
  return [
    ...options.resolver.flatMap((resolver) => ['--resolver', resolver]),
    ...['--ca', ca, '--trust-anchor', anchor],
    ...options.connectTo.flatMap((rule) => ['--connect-to', rule]),
    ...['--allow-private', '--rate', '0', '--ip-rate', '0', '--dns-rate', '0'],
  ];
}

/** Serves scenarios over DNS and HTTPS on loopback. */
export async function startLab(settings: LabSettings = {}): Promise<Lab> {
  const { scenarios = loadScenarios(), dnsPort = 0, httpsPort = 0, keepRequests = 1000 } = settings;
  const surroundings: Surroundings = { authority: await Authority.create(), hooks: [], cleanUps: [] };
  const { authority, hooks, cleanUps } = surroundings;
  const close = async (): Promise<void> => {
    const last = cleanUps.pop();
    try {
      await last?.();
    } finally {
      if (last) await close();
    }
  };
  const portOf = (listener: Listener): number => {
    cleanUps.push(listener.close);
    return listener.port;
  };

  try {
    const byDomain = await buildSites(scenarios, surroundings);
    const sites = [...byDomain.values()];
    const resolver = new Resolver(sites.map(({ zone }) => zone));
    const requests: LoggedRequest[] = [];
    const log = logInto(requests, keepRequests);
    const ports = {
      dnsPort: portOf(await serveDns(resolver, dnsPort, log)),
      httpsPort: portOf(await serveHttps((host) => closest(byDomain, host), authority, httpsPort, log)),
    };
    const closedPort = portOf(await holdClosedPort());
    const options: LabOptions = {
      resolver: [`${LOOPBACK}:${ports.dnsPort}`],
      ca: authority.rootPem,
      trustAnchor: resolver.trustAnchor,
      connectTo: connectRules(sites, ports.httpsPort, closedPort),
      allowPrivate: true,
      rate: 0,
      ipRate: 0,
      dnsRate: 0,
    };
    const directory = await mkdtemp(join(tmpdir(), 'assay-lab-'));
    cleanUps.push(() => rm(directory, { recursive: true, force: true }));

    const lab: Lab = {
      ...ports,
      options,
      flags: await writeFlags(options, directory),
      scenarios: sites,
      site(name) {
        const site = sites.find((one) => one.name === name) ?? byDomain.get(name);
        if (!site) throw new Error(`the lab serves no scenario named ${name}`);
        return site;
      },
      requests,
      certificateFor: (host) => authority.certificateFor(host),
      close,
    };
    for (const hook of hooks) await hook(lab);
    return lab;
  } catch (error) {
    await close();
    throw error;
  }
}
