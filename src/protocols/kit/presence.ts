import type { Target } from '../../base/target.js';
import { plural } from '../../base/values.js';
import type { Problem } from '../../model/problems.js';
import type { Absence } from '../../model/report.js';
import type { Control } from '../../observe/block.js';
import { fetchEverywhere, isServed } from '../../observe/every-address.js';
import type { Observer } from '../../observe/observer.js';
import type { Announcement, Protocol } from './protocol.js';

export type Presence =
  | { status: 'present' }
  | { status: 'absent'; absence: Absence }
  | { status: 'unknown'; place: string; problem: Problem };

const PRESENT: Presence = { status: 'present' };

const fileNameOf = (path: string): string => path.slice(path.lastIndexOf('/'));

/** Where a protocol's document is, going by the target alone. A URL with no path names a server. */
export function documentUrl({ host, url }: Target, { wellKnown }: Pick<Protocol, 'wellKnown'>): string {
  if (!url) return `https://${host}${wellKnown}`;
  return new URL(url).pathname === '/' ? new URL(wellKnown, url).href : url;
}

export function wellKnownPlaces(protocols: Protocol[]): Control[] {
  return protocols.map(({ wellKnown, fetchOptions }) => ({ path: wellKnown, options: fetchOptions }));
}

function otherJson({ title }: Protocol): Problem {
  return { outcome: 'fail', reason: 'other-json', message: `JSON, but not a document of ${title}` };
}

async function lookAt(url: string, protocol: Protocol, observer: Observer): Promise<Problem | undefined> {
  const fetched = await fetchEverywhere(observer, url, protocol.fetchOptions);
  if (isServed(fetched, protocol.recognises)) return undefined;
  if (!fetched.document) return fetched.problem;
  return otherJson(protocol);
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
  record: Absence['tried'][number],
  observer: Observer,
): Promise<Presence> {
  const { domain, problem } = (await protocol.domainServed?.(url, observer)) ?? {};
  if (problem?.reason === 'dns-unanswered') return { status: 'unknown', place: record.place, problem };
  if (!domain) return PRESENT;
  // Its entries stay out of the report, so that a host cannot pass for the domain or show its tiers.
  const tried = [record, { place: url, found: `the document of ${domain}, whose DNS leads here` }];
  const caveat = `This host serves the document of ${domain}, so audit that domain.`;
  return { status: 'absent', absence: { reason: 'serves-another-domain', tried, caveat, serves: domain } };
}

async function detectAtDomain(
  protocol: Protocol,
  target: Target,
  observer: Observer,
  { named = [], dnsOnly = false }: Detecting,
): Promise<Presence> {
  const place = `${protocol.record.prefix}.${target.host} ${protocol.record.type}`;
  const announcement = await protocol.announcement(target.host, observer, dnsOnly);
  if (announcement.says === 'yes') return PRESENT;
  if (announcement.says === 'unknown') return { status: 'unknown', place, problem: announcement.problem };
  if (announcement.says !== 'no') {
    return { status: 'absent', absence: { reason: 'not-offered', tried: [{ place, found: 'says "not offered"' }] } };
  }
  const record = { place, found: recordFound(announcement) };
  if (dnsOnly) return { status: 'absent', absence: { reason: 'no-record', tried: [record] } };

  const url = documentUrl(target, protocol);
  const problem = await lookAt(url, protocol, observer);
  if (!problem) return unlessServingAnother(protocol, url, record, observer);
  // Whoever names such a profile expects it here, and its document alone could have shown it.
  const isNamed = protocol.record.isOptional && named.includes(protocol.id);
  if (isNamed && problem.outcome === 'inconclusive') return { status: 'unknown', place: url, problem };

  const looks = [...(announcement.wildcardLeadsTo ?? []).filter((other) => other.url !== url), { url, problem }];
  const tried = looks.map((look) => ({ place: look.url, found: (look.problem ?? otherJson(protocol)).message }));
  const unseen = looks.findLast((look) => look.problem?.outcome === 'inconclusive');
  const caveat =
    unseen && `${new URL(unseen.url).host} could not be read (${unseen.problem?.reason}), so it may have a document.`;
  return { status: 'absent', absence: { reason: problem.reason, tried: [record, ...tried], caveat } };
}

async function detectAtUrl(
  protocol: Protocol,
  target: Target,
  observer: Observer,
  among: Protocol[],
): Promise<Presence> {
  const url = documentUrl(target, protocol);
  const isDocument = url === target.url;
  const named = among.find(({ wellKnown }) => fileNameOf(wellKnown) === fileNameOf(new URL(url).pathname));
  if (isDocument && (named ?? (among.length === 1 ? protocol : undefined)) === protocol) return PRESENT;
  if (isDocument && named) {
    const tried = [{ place: url, found: `the file name is that of ${named.title}` }];
    return { status: 'absent', absence: { reason: 'other-profile', tried } };
  }
  const problem = await lookAt(url, protocol, observer);
  if (!problem) return PRESENT;
  // The URL was given to us, so a server that does not answer there has not shown that it publishes nothing.
  if (problem.outcome === 'inconclusive') return { status: 'unknown', place: url, problem };
  return { status: 'absent', absence: { reason: problem.reason, tried: [{ place: url, found: problem.message }] } };
}

/** Whether a target publishes by a protocol. */
export function detect(protocol: Protocol, target: Target, observer: Observer, how: Detecting): Promise<Presence> {
  return target.url
    ? detectAtUrl(protocol, target, observer, how.among)
    : detectAtDomain(protocol, target, observer, how);
}
