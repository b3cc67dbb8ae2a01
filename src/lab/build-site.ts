import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { messageOf } from '../base/errors.js';
import { normaliseDomain } from '../base/names.js';
import { isObject } from '../base/values.js';
import { mergeMembers } from './json-edits.js';
import { type Blanks, fillIn } from './placeholders.js';
import { checkShape, refuse, type Scenario } from './scenario.js';
import { Site, type Surroundings } from './site.js';

/** What a file in `extras/` exports, as its default or under the file's name in camel case. */
export type Extra<Options = unknown> = (options: Options, site: Site) => unknown;

async function loadExtra(name: string): Promise<Extra> {
  // `.ts` when run from source and `.js` when built, which moves this code to another folder.
  const file = new URL(`../lab/extras/${name}${extname(import.meta.url)}`, import.meta.url);
  if (!/^[a-z0-9-]+$/i.test(name) || !existsSync(file)) throw new Error('there is no such extra');
  const exported = await import(file.href);
  const camelCase = name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const extra = exported.default ?? exported[camelCase];
  if (typeof extra !== 'function') throw new Error(`it exports neither a default function nor ${camelCase}()`);
  return extra;
}

/** The furthest base first. */
function lineageOf(scenario: Scenario): Scenario[] {
  return typeof scenario.base === 'object' ? [...lineageOf(scenario.base), scenario] : [scenario];
}

function applyLayer(site: Site, layer: Scenario, blanks: Blanks): void {
  const each = <T>(section: string, entries: Record<string, T> = {}, apply: (key: string, value: T) => void): void => {
    for (const [key, value] of Object.entries(entries)) {
      try {
        apply(fillIn(key, blanks), fillIn(value, blanks));
      } catch (error) {
        refuse(layer, [section, key], messageOf(error));
      }
    }
  };
  each('dns', layer.dns, (key, records) => site.setRecords(key, records));
  each('http', layer.http, (key, change) => site.setRoute(key, change));
  each('tls', layer.tls, (key, fault) => site.setTls(key, fault));
  if (layer.dnssec) site.setDnssec(layer.dnssec);
  if (layer.target !== undefined) site.target = fillIn(layer.target ?? '{domain}', blanks);
  site.options = mergeMembers(site.options, fillIn(layer.options, blanks));
}

async function applyExtras(site: Site, lineage: Scenario[], blanks: Blanks): Promise<void> {
  const wanted = new Map<string, { options: unknown; layer: Scenario }>();
  for (const layer of lineage) {
    for (const [name, given] of Object.entries(fillIn(layer.with ?? {}, blanks))) {
      const inherited = wanted.get(name)?.options;
      const options = isObject(inherited) && isObject(given) ? mergeMembers(inherited, given) : given;
      if (given === null) wanted.delete(name);
      else wanted.set(name, { options, layer });
    }
  }
  for (const [name, { options, layer }] of wanted) {
    try {
      await (await loadExtra(name))(options, site);
    } catch (error) {
      refuse(layer, ['with', name], `${name}, in ${site.name}: ${messageOf(error)}`);
    }
  }
}

export function domainOf(scenario: Scenario): string {
  const written = scenario.domain?.replaceAll('{name}', scenario.name) ?? `${scenario.name}.test`;
  const path = [scenario.domain === undefined ? 'name' : 'domain'];
  return normaliseDomain(written) ?? refuse(scenario, path, `${written} is not a domain name`);
}

/** Plays a scenario's bases and then the scenario onto an empty site. Extras come last, so they see the final documents. */
export async function buildSite(scenario: Scenario, now: number, surroundings: Surroundings): Promise<Site> {
  const lineage = lineageOf(scenario);
  lineage.forEach(checkShape);
  const blanks = { name: scenario.name, domain: domainOf(scenario), now };
  const site = new Site(blanks.name, blanks.domain, surroundings);
  site.about = fillIn(scenario.about ?? '', blanks);
  site.expect = fillIn(scenario.expect ?? {}, blanks);
  site.file = scenario.origin?.file;
  for (const layer of lineage) applyLayer(site, layer, blanks);
  await applyExtras(site, lineage, blanks);
  return site;
}
