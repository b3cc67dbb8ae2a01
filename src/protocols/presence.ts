import type { Control } from '../observe/block.js';
import { fetchEverywhere, isServed } from '../observe/every-address.js';
import type { Observer } from '../observe/observer.js';
import type { Problem } from '../observe/problems.js';
import type { Absence } from '../report/report.js';
import type { Target } from '../target.js';
import { plural } from '../values.js';
import type { Protocol } from './protocol.js';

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

async function lookAt(url: string, protocol: Protocol, observer: Observer): Promise<Problem | undefined> {
  const fetched = await fetchEverywhere(observer, url, protocol.fetchOptions);
  if (isServed(fetched, protocol.recognises)) return undefined;
  if (!fetched.document) return fetched.problem;
  return { outcome: 'fail', reason: 'other-json', message: `JSON, but not a document of ${protocol.title}` };
}

async function detectAtDomain(
  protocol: Protocol,
  target: Target,
  observer: Observer,
  dnsOnly: boolean,
): Promise<Presence> {
  const place = `${protocol.record.prefix}.${target.host} ${protocol.record.type}`;
  const announcement = await protocol.announcement(target.host, observer, dnsOnly);
  if (announcement.says === 'yes') return PRESENT;
  if (announcement.says === 'unknown') return { status: 'unknown', place, problem: announcement.problem };
  if (announcement.says !== 'no') {
    return { status: 'absent', absence: { reason: 'not-offered', tried: [{ place, found: 'says "not offered"' }] } };
  }
  const { unrelated } = announcement;
  const tried = [{ place, found: unrelated ? `only ${plural(unrelated, 'unrelated record')}` : 'no record' }];
  if (dnsOnly) return { status: 'absent', absence: { reason: 'no-record', tried } };

  const url = documentUrl(target, protocol);
  const problem = await lookAt(url, protocol, observer);
  if (!problem) return PRESENT;
  return {
    status: 'absent',
    absence: { reason: problem.reason, tried: [...tried, { place: url, found: problem.message }] },
  };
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

/** Whether a target publishes by a protocol. `among` are the protocols asked for, one of which a URL may name. */
export function detect(
  protocol: Protocol,
  target: Target,
  observer: Observer,
  { among, dnsOnly = false }: { among: Protocol[]; dnsOnly?: boolean },
): Promise<Presence> {
  return target.url
    ? detectAtUrl(protocol, target, observer, among)
    : detectAtDomain(protocol, target, observer, dnsOnly);
}
