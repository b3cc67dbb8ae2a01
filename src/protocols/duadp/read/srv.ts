import { LIMITS } from '../../../base/limits.js';
import { hostOf, isAtOrUnder, normaliseDomain, parentOf } from '../../../base/names.js';
import { siteOf } from '../../../base/registrable.js';
import { compareText, distinct, listAt, textAt } from '../../../base/values.js';
import { locateDidWeb } from '../../../crypto/did.js';
import type { Staged } from '../../../engine/facts.js';
import { fault, type Problem, problemOf } from '../../../model/problems.js';
import { hasSameRecords, isNxdomain, type Lookup } from '../../../net/lookup.js';
import type { Observer } from '../../../observe/observer.js';
import { announcementIn, type RecordLocator } from '../../kit/locators.js';
import type { Announcement, Backing } from '../../kit/protocol.js';
import { looksLikeRegistry, WELL_KNOWN } from '../document.js';
import { isMeantAsOssa } from './txt.js';

export const PREFIX = '_ossa-agent._tcp';

export interface SrvTarget {
  priority: number;
  weight: number;
  port: number;
  host: string;
}

export interface TargetFact extends SrvTarget, Staged {
  /** What the host is an alias for, or null. Not set when it was not looked up, or no answer came. */
  cname?: string | null;
}

/** In the order in which they are tried. Weight is not drawn by lot, so that every run gives one result. */
export function targetsIn({ records }: Pick<Lookup, 'records'>): SrvTarget[] {
  const all = records.map(({ rdata, target = '' }) => ({
    priority: rdata.readUInt16BE(0),
    weight: rdata.readUInt16BE(2),
    port: rdata.readUInt16BE(4),
    host: target,
  }));
  return all
    .filter(({ host }) => host !== '')
    .sort((a, b) => a.priority - b.priority || b.weight - a.weight || compareText(a.host, b.host) || a.port - b.port);
}

export function documentUrlAt({ host, port }: SrvTarget): string {
  return `https://${host}${port === 443 ? '' : `:${port}`}${WELL_KNOWN}`;
}

export function misspeltHost(host: string): Problem | undefined {
  if (normaliseDomain(host) === host) return undefined;
  return fault('not-a-host-name', `the target ${host} is not a host name; SRV takes no address or URL`);
}

export function lackOfAddress(host: string, domain: string, message: string): Problem {
  const meant = host.slice(0, -domain.length - 1);
  const isDoubled = host.endsWith(`.${domain}`) && (isAtOrUnder(meant, domain) || meant.split('.').length > 2);
  return fault('no-address', isDoubled ? `${message}; the target probably lacks its final dot` : message);
}

export async function lookUpTarget(target: SrvTarget, domain: string, observer: Observer): Promise<TargetFact> {
  const { host } = target;
  const misspelt = misspeltHost(host);
  if (misspelt) return { ...target, stages: { address: misspelt } };
  const { failure, lookups } = await observer.addresses(host);
  const alias = lookups.map(({ steps }) => steps[1]?.name).find((name) => name !== undefined) ?? null;
  if (!failure) return { ...target, cname: alias, stages: { address: null } };
  const address =
    failure.code === 'no-address'
      ? { ...problemOf(failure), ...lackOfAddress(host, domain, failure.message) }
      : problemOf(failure);
  return { ...target, cname: address.outcome === 'fail' ? alias : undefined, stages: { address } };
}

/** The first of a host and its parents, up to the registrable domain, whose SRV record has a target that `fits`. */
export async function domainNaming(
  host: string,
  observer: Observer,
  fits: (target: SrvTarget) => boolean = (target) => target.host === host,
): Promise<Backing> {
  if (!normaliseDomain(host)) return {};
  const site = siteOf(host);
  for (let domain = host; isAtOrUnder(domain, site) && domain !== ''; domain = parentOf(domain)) {
    const srv = await observer.lookUp(`${PREFIX}.${domain}`, 'SRV');
    if (srv.failure) return { problem: problemOf(srv.failure) };
    if (targetsIn(srv).some(fits)) return { domain };
  }
  return {};
}

/** A service that nobody has. */
const MADE_UP_PREFIX = '_assay-control._tcp';

/** A wildcard SRV record, as mail hosts set up, answers for every service. Only a document shows that it means this one. */
async function strayWildcard(srv: Lookup, domain: string, observer: Observer): Promise<Announcement | undefined> {
  const isFollowed = (await observer.dnssec(srv)).status !== 'bogus';
  const targets = isFollowed ? targetsIn(srv).slice(0, LIMITS.documents) : [];
  const fetches = await Promise.all(
    targets.filter(({ host }) => normaliseDomain(host) === host).map((one) => observer.fetchJson(documentUrlAt(one))),
  );
  if (fetches.some(({ document }) => looksLikeRegistry(document?.value))) return undefined;
  if (!hasSameRecords(srv, await observer.lookUp(`${MADE_UP_PREFIX}.${domain}`, 'SRV'))) return undefined;
  return { says: 'no', wildcardLeadsTo: fetches };
}

async function announcement(domain: string, observer: Observer, isSweep: boolean): Promise<Announcement> {
  const name = `${PREFIX}.${domain}`;
  const srv = await observer.lookUp(name, 'SRV');
  if (srv.failure) return { says: 'unknown', problem: problemOf(srv.failure) };
  const hasTargets = targetsIn(srv).length > 0;
  if (srv.records.length > 0 && !hasTargets) return { says: 'declined' };
  if (isSweep || isNxdomain(srv)) return { says: hasTargets ? 'yes' : 'no' };
  // The name exists, so its owner may have added the TXT record and forgotten the SRV.
  const txt = announcementIn(await observer.lookUp(name, 'TXT'), RECORD);
  if (txt.says === 'yes') return txt;
  if (hasTargets) return (await strayWildcard(srv, domain, observer)) ?? { says: 'yes' };
  return txt.says === 'unknown' ? { says: 'no' } : txt;
}

export const RECORD: RecordLocator = { prefix: PREFIX, type: 'SRV', recognises: isMeantAsOssa, announcement };

/** The domain whose SRV record leads to a document: a parent of its host, or one that its agents' DIDs are under. */
export async function domainServed(url: string, observer: Observer): Promise<Backing> {
  const host = hostOf(new URL(url));
  const { document } = await observer.fetchJson(url);
  const owners = listAt(document?.value, 'agents').flatMap(
    (agent) => locateDidWeb(textAt(agent, 'did') ?? '')?.host ?? [],
  );
  const leadsHere = (target: SrvTarget): boolean => documentUrlAt(target) === url;
  const above = await domainNaming(host, observer, leadsHere);
  if (above.domain) return above;
  for (const owner of distinct(owners).slice(0, LIMITS.documents)) {
    const { domain } = await domainNaming(owner, observer, leadsHere);
    if (domain) return { domain };
  }
  return above;
}
