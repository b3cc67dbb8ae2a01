import { LIMITS } from '../../base/limits.js';
import type { Target } from '../../base/target.js';
import { plural } from '../../base/values.js';
import { fault, type Problem } from '../../model/problems.js';
import { hasClass } from '../../model/reasons.js';
import type { Absence } from '../../model/report.js';
import type { Control } from '../../observe/block.js';
import { fetchEverywhere } from '../../observe/every-address.js';
import type { Observer } from '../../observe/observer.js';
import { announcementAt, documentUrl } from './locators.js';
import type { Announcement, Protocol } from './protocol.js';
import { askPaths, isPointedTo } from './published.js';

export type Presence =
  | { status: 'present' }
  | { status: 'absent'; absence: Absence }
  | { status: 'unknown'; place: string; problem: Problem };

const PRESENT: Presence = { status: 'present' };

function absent(reason: Absence['reason'], tried: Absence['tried'], more?: Partial<Absence>): Presence {
  return { status: 'absent', absence: { reason, tried, ...more } };
}

const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/'));

export function wellKnownPlaces(protocols: Protocol[]): Control[] {
  return protocols.flatMap(({ paths }) => paths.map(({ path, fetchOptions }) => ({ path, options: fetchOptions })));
}

function otherJson({ title }: Protocol): Problem {
  return fault('other-json', `JSON, but not a document of ${title}`);
}

/** A place that may have a document, and why it has none. */
interface Look {
  url: string;
  problem?: Problem;
}

async function lookAtPaths(protocol: Protocol, target: Target, observer: Observer): Promise<Look[]> {
  return (await askPaths(protocol.paths, target, observer)).map(({ locator, fetched, isPublished }) => {
    const url = documentUrl(target, locator);
    if (isPublished) return { url };
    return { url, problem: fetched.document ? otherJson(protocol) : fetched.problem };
  });
}

/** The places that the domain itself points to. A host that gave no reply at all is not asked for them. */
async function lookAtPointers(protocol: Protocol, domain: string, observer: Observer, own: Look[]): Promise<Look[]> {
  const [locator] = protocol.paths;
  if (!locator || own.every(({ problem }) => hasClass(problem?.reason, 'failure'))) return [];
  const urls = (await protocol.pointers?.(domain, observer)) ?? [];
  const lookAt = async (url: string): Promise<Look> => {
    const fetched = await fetchEverywhere(observer, url);
    return { url, problem: isPointedTo(locator, fetched) ? undefined : (fetched.problem ?? otherJson(protocol)) };
  };
  return Promise.all(urls.slice(0, LIMITS.documents).map(lookAt));
}

const isUnseen = ({ problem }: Look): boolean => problem?.outcome === 'inconclusive';

function triedAt(looks: Look[], protocol: Protocol): Absence['tried'] {
  return looks.map(({ url, problem = otherJson(protocol) }) => ({ place: url, found: problem.message }));
}

export interface Detecting {
  /** The protocols asked for, one of which a URL may name. */
  among: Protocol[];
  /** The ids of those that were asked for by name. */
  named?: string[];
  dnsOnly?: boolean;
}

function recordFound({ unrelated, wildcardLeadsTo }: Announcement & { says: 'no' }): string {
  if (wildcardLeadsTo) return 'only a wildcard, which gives the same answer for a made-up name';
  return unrelated ? `only ${plural(unrelated, 'unrelated record')}` : 'no record';
}

/** A host that has the document and no record may be the server that another domain's record names. */
async function unlessServingAnother(
  protocol: Protocol,
  url: string,
  records: Absence['tried'],
  observer: Observer,
): Promise<Presence> {
  const { domain, problem } = (await protocol.domainServed?.(url, observer)) ?? {};
  if (problem?.reason === 'dns-unanswered') return { status: 'unknown', place: records[0]?.place ?? url, problem };
  if (!domain) return PRESENT;
  // Its entries stay out of the report, so that a host cannot pass for the domain or show its tiers.
  const tried = [...records, { place: url, found: `the document of ${domain}, whose DNS leads here` }];
  const caveat = `This host serves the document of ${domain}, so audit that domain.`;
  return absent('serves-another-domain', tried, { caveat, serves: domain });
}

async function detectAtDomain(
  protocol: Protocol,
  target: Target,
  observer: Observer,
  { named = [], dnsOnly = false }: Detecting,
): Promise<Presence> {
  const announcements = await Promise.all(
    protocol.records.map(async (record) => ({
      place: `${record.prefix}.${target.host} ${record.type}`,
      ...(await announcementAt(record, target.host, observer, dnsOnly)),
    })),
  );
  if (announcements.some(({ says }) => says === 'yes')) return PRESENT;
  const records: Absence['tried'] = [];
  const strays: Look[] = [];
  for (const announcement of announcements) {
    const { place } = announcement;
    if (announcement.says === 'unknown') return { status: 'unknown', place, problem: announcement.problem };
    if (announcement.says !== 'no') return absent('not-offered', [{ place, found: 'says "not offered"' }]);
    records.push({ place, found: recordFound(announcement) });
    strays.push(...(announcement.wildcardLeadsTo ?? []));
  }
  if (dnsOnly) return absent('no-record', records);

  const own = await lookAtPaths(protocol, target, observer);
  const served = own.find(({ problem }) => !problem);
  if (served) return unlessServingAnother(protocol, served.url, records, observer);
  const pointed = await lookAtPointers(protocol, target.host, observer, own);
  if (pointed.some(({ problem }) => !problem)) return PRESENT;
  const { url = '', problem } = own.find(isUnseen) ?? own[0] ?? {};
  // Whoever names such a profile expects it here, and its document alone could have shown it.
  const isNamed = protocol.records.every(({ isOptional }) => isOptional) && named.includes(protocol.id);
  if (isNamed && problem?.outcome === 'inconclusive') return { status: 'unknown', place: url, problem };

  const looks = [...strays.filter((stray) => own.every((look) => look.url !== stray.url)), ...own, ...pointed];
  const unasked = looks.find((look) => look.problem?.reason === 'out-of-files');
  if (unasked?.problem) return { status: 'unknown', place: unasked.url, problem: unasked.problem };
  const unseen = looks.findLast(isUnseen);
  const caveat =
    unseen && `${new URL(unseen.url).host} could not be read (${unseen.problem?.reason}), so it may have a document.`;
  return absent(problem?.reason ?? 'no-record', [...records, ...triedAt(looks, protocol)], { caveat });
}

async function detectAtUrl(
  protocol: Protocol,
  target: Target & { url: string },
  observer: Observer,
  among: Protocol[],
): Promise<Presence> {
  const { url } = target;
  if (protocol.paths.length === 0) {
    return absent('other-profile', [{ place: url, found: `${protocol.title} is found through a domain, not a URL` }]);
  }
  const { pathname } = new URL(url);
  if (pathname !== '/') {
    const named = among.find(({ paths }) =>
      paths.some(({ path, hasCommonName }) => !hasCommonName && fileNameOf(path) === fileNameOf(pathname)),
    );
    if (named === protocol || among.length === 1) return PRESENT;
    if (named) return absent('other-profile', [{ place: url, found: `the file name is that of ${named.title}` }]);
  }
  const looks = await lookAtPaths(protocol, target, observer);
  const { url: place = url, problem } = looks.find((look) => !look.problem) ?? looks.find(isUnseen) ?? looks[0] ?? {};
  if (!problem) return PRESENT;
  // The URL was given to us, so a server that does not answer there has not shown that it publishes nothing.
  if (problem.outcome === 'inconclusive') return { status: 'unknown', place, problem };
  return absent(problem.reason, triedAt(looks, protocol));
}

/** Whether a target publishes by a protocol. */
export function detect(protocol: Protocol, target: Target, observer: Observer, how: Detecting): Promise<Presence> {
  return target.url
    ? detectAtUrl(protocol, { ...target, url: target.url }, observer, how.among)
    : detectAtDomain(protocol, target, observer, how);
}
