import { basename } from 'node:path/posix';
import { normaliseDomain } from '../../base/names.js';
import { hasSameRecords, type Lookup } from '../../net/lookup.js';
import type { Observer } from '../../observe/observer.js';
import { joinedTexts } from './dns.js';
import type { Protocol } from './protocol.js';

function hasRecord({ recognisesTxt }: Protocol, lookup: Lookup): boolean {
  return lookup.question.type === 'TXT' ? joinedTexts(lookup).some(recognisesTxt) : lookup.records.length > 0;
}

/** The name is right, but under the wrong domain: typed in full into a console that adds it, or `www` for the apex. */
async function underOtherDomains(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const { prefix, type } = protocol.record;
  const twin = domain.startsWith('www.') ? domain.slice('www.'.length) : `www.${domain}`;
  const slips = [
    { at: `${domain}.${domain}`, advice: `the DNS console added the domain again; enter only "${prefix}" as the name` },
    { at: twin, advice: `audit ${twin}, or publish the record at ${prefix}.${domain}` },
  ].filter(({ at }) => at.includes('.') && normaliseDomain(at));
  const found = await Promise.all(slips.map(({ at }) => protocol.announcement(at, observer)));
  return slips
    .filter((_, index) => found[index]?.says === 'yes')
    .map(({ at, advice }) => `the ${type} record is at ${prefix}.${at}: ${advice}`);
}

/** The prefix was left out, lost its underscores, or lost a label. */
async function underOtherNames(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const { prefix, type } = protocol.record;
  const prefixes = new Set([prefix.replaceAll('_', ''), prefix.split('.')[0]].filter((other) => other !== prefix));
  const names = [domain, ...[...prefixes].map((other) => `${other}.${domain}`)];
  const lookups = await Promise.all(names.map((name) => observer.lookUp(name, type)));
  const proper = await observer.lookUp(`${prefix}.${domain}`, type);
  // The same records at the proper name are a wildcard's.
  return lookups
    .filter((lookup) => hasRecord(protocol, lookup) && !hasSameRecords(lookup, proper))
    .map(({ question }) => `the ${type} record at ${question.name} belongs at ${prefix}.${domain}`);
}

/** Some hosts and file managers drop a folder whose name starts with a dot, or the dot. */
async function atOtherPaths(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const { wellKnown, fetchOptions } = protocol;
  const { response } = await observer.fetch(`https://${domain}${wellKnown}`, fetchOptions);
  if (!response) return [];
  const urls = [`/${basename(wellKnown)}`, wellKnown.replace('/.', '/')].map((path) => `https://${domain}${path}`);
  const fetches = await Promise.all(urls.map((url) => observer.fetchJson(url, fetchOptions)));
  return fetches
    .filter(({ document }) => protocol.recognises(document?.value))
    .map(({ url }) => `the document at ${url} belongs at ${wellKnown}, with a DNS record that leads to it`);
}

/** Where the record has gone, for a domain that publishes the document without it. */
export async function misplacedRecords(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const { prefix, type, isOptional } = protocol.record;
  if (hasRecord(protocol, await observer.lookUp(`${prefix}.${domain}`, type))) return [];
  const searches = [underOtherDomains, underOtherNames].map((search) => search(protocol, domain, observer));
  return (await Promise.all([...searches, (!isOptional && protocol.nearMisses?.(domain, observer)) || []])).flat();
}

/** Signs that a domain which publishes nothing has tried to. */
export async function nearMisses(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const searches = [underOtherDomains, underOtherNames, atOtherPaths].map((search) =>
    search(protocol, domain, observer),
  );
  return (await Promise.all([...searches, protocol.nearMisses?.(domain, observer) ?? []])).flat();
}
