import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { audit } from '../audit/auditor.js';
import { createSigner, generateKey } from '../badges/index.js';
import type { Lines } from '../badges/practice/client.js';
import { listBadges } from '../badges/practice/standing.js';
import { DAY } from '../base/time.js';
import { type JsonObject, listAt, textAt } from '../base/values.js';
import { REGISTRY } from '../lab/extras/attest.js';
import { loadScenarios, type Scenario } from '../lab/lab.js';
import { serveFolder } from '../lab/serve-folder.js';
import { type Certification, type CertifyOptions, certify } from '../site/certify/certify.js';
import { workspace } from './cli.js';
import { labOf } from './scenarios.js';

export const SITE_URL = 'https://trust-auditor.test/';
export const WEB_DID = 'did:web:trust-auditor.test';
export const ZONE_FILE = '/.well-known/agentroot.json';

const shipped = loadScenarios();
const shippedAs = (wanted: string) => shipped.find(({ name }) => name === wanted) as Scenario;

/** `NAME.test`, with a registry that answers queries. Its `translator` is attested, and its `proofreader` is not. */
export function duadpClient(name: string, attest: JsonObject = {}): Scenario {
  const extras = { attest: { agents: ['translator'], expires: 500, ...attest }, 'mesh-registry': {} };
  return { name, about: 'A client.', base: shippedAs('duadp-good'), with: extras };
}

/** `NAME.test`, with a record for each id. */
export function agentrootClient(name: string, ids = ['planner']): Scenario {
  const records = ids.map((id) => ({
    type: 'agent',
    id,
    name: id,
    description: 'Plans.',
    endpoint: 'https://{domain}/a',
  }));
  return {
    name,
    about: 'A client.',
    base: shippedAs('agentroot-good'),
    http: { [ZONE_FILE]: { set: { '/records': records } } },
  };
}

/** Until the test ends, `Date` runs this many days ahead of where it was. */
export function passDays(days: number): void {
  const now = Date.now() + days * DAY;
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  vi.setSystemTime(now);
  onTestFinished(() => void vi.useRealTimers());
}

/** Every file under a folder, with its text. */
export function filesUnder(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** A line for each badge that a run changed. */
export function changesOf({ clients }: Certification): string[] {
  return clients.flatMap(({ changes }) => changes.map(({ domain, agent, action }) => `${domain} ${agent} ${action}`));
}

/** An auditor with a key and an empty folder `www`, which the lab serves, and its clients. */
export async function practiceWith(...clients: Scenario[]) {
  const lab = await labOf([shippedAs('trust-auditor'), ...clients]);
  const space = workspace();
  const site = join(space.cwd, 'www');
  const pem = generateKey();
  const signer = createSigner(pem);
  writeFileSync(join(space.cwd, 'key'), pem, { mode: 0o600 });
  serveFolder(lab.site('trust-auditor'), site);
  // A certificate is made on first use, and the clock of TLS does not move with `passDays`.
  await Promise.all(lab.scenarios.flatMap((one) => [one.certificate(), one.certificate('agents')]));
  const network = { ...lab.options, endpoints: false };

  const entryOf = (domain: string, agent: string): JsonObject => {
    const home = lab.site(domain);
    const document = home.json(home.route(REGISTRY) ? REGISTRY : ZONE_FILE);
    const entries = ['agents', 'records'].flatMap((list) => listAt(document, list));
    return entries.find((one) => (textAt(one, 'id') ?? textAt(one, 'name')) === agent) as JsonObject;
  };
  const addLines = ({ domain, agent, add, document }: Lines): void => {
    const place = document ? lab.site(domain).json(document) : entryOf(domain, agent);
    Object.assign(place, add, { trust: { ...Object(place.trust), ...Object(add.trust) } });
  };
  const run = (domains: string[] = [], more: Partial<CertifyOptions> = {}): Promise<Certification> =>
    certify(domains, { ...network, site, signer, url: SITE_URL, staging: true, ...more });
  return {
    ...space,
    lab,
    site,
    signer,
    network,
    entryOf,
    certify: run,
    /** Certifies the clients, who then add the lines that they are given. */
    async takeOn(domains: string[], more?: Partial<CertifyOptions>): Promise<Certification> {
      const certification = await run(domains, more);
      for (const lines of certification.clients.flatMap((client) => client.lines)) addLines(lines);
      return certification;
    },
    /** What `check` says of a client: its verdict, and the agents that prove `audited`. */
    async check(domain: string, auditor = signer.did, more = {}): Promise<string[]> {
      const { verdict, agents } = await audit(domain, { ...network, auditor: [auditor], ...more });
      return [verdict, ...agents.filter(({ provenTier }) => provenTier === 'audited').map(({ name }) => name)];
    },
    statuses: (): string[] =>
      listBadges(site).badges.map(({ domain, agent, status }) => `${domain} ${agent} ${status}`),
  };
}
