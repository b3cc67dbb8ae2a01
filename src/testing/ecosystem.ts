import { crawl } from '../crawl/crawl.js';
import type { CrawlOptions } from '../crawl/options.js';
import { type Lab, startLab } from '../lab/lab.js';
import type { Scenario } from '../lab/scenario.js';
import { SAMPLES, ZONE } from './sample-reports.js';

export const REGISTRY = 'agents/.well-known/ossa-agents.json';

export const registryUrl = (name: string): string => `https://agents.${name}.test/.well-known/ossa-agents.json`;

/** A DUADP publisher, with these members of its document set. */
export function registry(name: string, set: object = {}, more: object = {}): Scenario {
  return { name, base: 'duadp-good', http: { [REGISTRY]: { set } }, ...more } as Scenario;
}

export function zone(name: string, set: object = {}, more: object = {}): Scenario {
  return { name, base: 'agentroot-good', http: { [ZONE]: { set } }, ...more } as Scenario;
}

export const WITHOUT_DNS = { dns: { '_ossa-agent._tcp SRV': null, '_ossa-agent._tcp TXT': null } };

const peers = (...names: string[]): object => ({
  '/federation': { trust_level: 'self-declared', peers: names.map(registryUrl) },
});

/** Every standing, verdict and kind of link, in a crawl of depth 1. */
const LISTED = [
  registry('harbour', peers('quay', 'lighthouse', 'wreck', 'fog', 'pilot', 'becalmed')),
  registry('quay', peers('harbour', 'ferry'), { dnssec: 'unsigned' }),
  registry('ferry', { ...peers('harbour'), '/agents/0/trust': { level: 'audited' } }),
  registry('lighthouse', { '/agents/0/capabilities': ['Translate', 'signal'] }, { tls: { agents: 'expiring' } }),
  { name: 'customs', base: 'trust-attested' },
  { name: 'admiralty', base: 'trust-badged' },
  registry('forged', {}, { dnssec: 'altered' }),
  registry('becalmed', {}, { tls: { agents: 'refused' } }),
  zone('rail', { '/subdomains': ['freight'] }),
  zone('tram', {}, { dnssec: 'unsigned' }),
  zone('bus', { '/domain': 'other.test' }),
  zone('taxi', { '/domain': 'other.test' }, { dnssec: 'unsigned' }),
  zone('cycle', {}, { dns: { '_agentroot TXT': null } }),
  ...SAMPLES.filter(({ name }) => name === 'hostile' || name === 'leaking'),
  { name: 'bakery', base: 'nothing-published' },
  { name: 'florist', base: 'nothing-but-html' },
  { name: 'closed', base: 'nothing-listens' },
  { name: 'murky', dns: { '_agentroot TXT': { fault: 'servfail' } } },
  { name: 'private', http: { '/robots.txt': { body: 'User-agent: *\nDisallow: /\n' } } },
] as Scenario[];

const UNLISTED = [
  zone('freight', {}, { domain: 'freight.rail.test' }),
  registry('pilot', peers('beyond', 'far'), WITHOUT_DNS),
  registry('beyond'),
  { name: 'wreck', http: { 'agents/': { body: 'Gone' } } },
  { name: 'fog', tls: { agents: 'refused' } },
] as Scenario[];

export const WORLD_LIST = LISTED.map(({ name }) => `${name}.test`);

export function startWorld(): Promise<Lab> {
  return startLab({ scenarios: [...LISTED, ...UNLISTED] });
}

export function crawlLab(
  lab: Lab,
  db: string,
  list: string[],
  more: Partial<CrawlOptions> = {},
): ReturnType<typeof crawl> {
  const auditor = lab.scenarios.flatMap(({ options }) => (options.auditor ?? []) as string[]);
  return crawl(list, { auditor, db, ...lab.options, depth: 1, retries: 0, rate: 0, ipRate: 0, again: true, ...more });
}

/** Two crawls. Between them one publisher starts, one stops, one breaks, one is fixed, and the list changes. */
export async function crawlWorldTwice(lab: Lab, db: string): Promise<void> {
  await crawlLab(lab, db, [...WORLD_LIST.filter((name) => name !== 'taxi.test'), 'beyond.test']);
  lab.site('bakery').setRecords('_agentroot TXT', ['"v=ar1 type=agent name=Baker endpoint=https://bakery.test/bot"']);
  lab.site('tram').setRecords('_agentroot TXT', []);
  lab.site('tram').setRoute(ZONE, { status: 404, body: 'Gone' });
  lab.site('freight').setRoute(ZONE, { set: { '/domain': 'other.test' } });
  lab.site('bus').setRoute(ZONE, { set: { '/domain': 'bus.test' } });
  await crawlLab(lab, db, WORLD_LIST);
}
