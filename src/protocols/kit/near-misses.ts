import { basename } from 'node:path/posix';
import { normaliseDomain } from '../../base/names.js';
import { hasSameRecords } from '../../net/lookup.js';
import type { Observer } from '../../observe/observer.js';
import { announcementAt, holdsRecord, type PathLocator, type RecordLocator } from './locators.js';
import type { Protocol } from './protocol.js';

/** The name is right, but under the wrong domain: typed in full into a console that adds it, or `www` for the apex. */
async function underOtherDomains(record: RecordLocator, domain: string, observer: Observer): Promise<string[]> {
  const { prefix, type } = record;
  const twin = domain.startsWith('www.') ? domain.slice('www.'.length) : `www.${domain}`;
  const slips = [
    {
      at: `${domain}.${domain}`,
      advice: `the DNS console added the domain again, or a zone file lacks a final dot; enter only "${prefix}" as the name`,
    },
    { at: twin, advice: `audit ${twin}, or publish the record at ${prefix}.${domain}` },
  ].filter(({ at }) => at.includes('.') && normaliseDomain(at));
  const found = await Promise.all(slips.map(({ at }) => announcementAt(record, at, observer)));
  return slips
    .filter((_, index) => found[index]?.says === 'yes')
    .map(({ at, advice }) => `the ${type} record is at ${prefix}.${at}: ${advice}`);
}

/** The prefix was left out, lost its underscores, or lost a label. */
async function underOtherNames(record: RecordLocator, domain: string, observer: Observer): Promise<string[]> {
  const { prefix, type } = record;
  const prefixes = new Set([prefix.replaceAll('_', ''), prefix.split('.')[0]].filter((other) => other !== prefix));
  const names = [domain, ...[...prefixes].map((other) => `${other}.${domain}`)];
  const lookups = await Promise.all(names.map((name) => observer.lookUp(name, type)));
  const proper = await observer.lookUp(`${prefix}.${domain}`, type);
  // The same records at the proper name are a wildcard's.
  return lookups
    .filter((lookup) => holdsRecord(record, lookup) && !hasSameRecords(lookup, proper))
    .map(({ question }) => `the ${type} record at ${question.name} belongs at ${prefix}.${domain}`);
}

/** Some hosts and file managers drop a folder whose name starts with a dot, or the dot. */
async function atOtherPaths(locator: PathLocator, domain: string, observer: Observer): Promise<string[]> {
  const { path, fetchOptions, recognises } = locator;
  const { response } = await observer.fetch(`https://${domain}${path}`, fetchOptions);
  if (!response) return [];
  const urls = [`/${basename(path)}`, path.replace('/.', '/')].map((other) => `https://${domain}${other}`);
  const fetches = await Promise.all(urls.map((url) => observer.fetchJson(url, fetchOptions)));
  return fetches
    .filter(({ document }) => recognises(document?.value))
    .map(({ url }) => `the document at ${url} belongs at ${path}`);
}

function elsewhereInDns({ records }: Protocol, domain: string, observer: Observer): Promise<string[]>[] {
  return records.flatMap((record) =>
    [underOtherDomains, underOtherNames].map((search) => search(record, domain, observer)),
  );
}

/** Where the record has gone, for a domain that publishes the document without it. */
export async function misplacedRecords(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  for (const record of protocol.records) {
    if (holdsRecord(record, await observer.lookUp(`${record.prefix}.${domain}`, record.type))) return [];
  }
  const isNeeded = protocol.records.some(({ isOptional }) => !isOptional);
  const searches = elsewhereInDns(protocol, domain, observer);
  return (await Promise.all([...searches, (isNeeded && protocol.nearMisses?.(domain, observer)) || []])).flat();
}

/** Signs that a domain which publishes nothing has tried to. */
export async function nearMisses(protocol: Protocol, domain: string, observer: Observer): Promise<string[]> {
  const advice = protocol.records.length > 0 ? ', with a DNS record that leads to it' : '';
  const inDns = elsewhereInDns(protocol, domain, observer);
  const atPaths = protocol.paths.map(async (locator) =>
    (await atOtherPaths(locator, domain, observer)).map((miss) => miss + advice),
  );
  return (await Promise.all([...inDns, ...atPaths, protocol.nearMisses?.(domain, observer) ?? []])).flat();
}
