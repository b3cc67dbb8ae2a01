import { isAtOrUnder, normaliseDomain, parentOf } from '../../../base/names.js';
import { siteOf } from '../../../base/registrable.js';
import { compareText } from '../../../base/values.js';
import type { Staged } from '../../../engine/facts.js';
import { fault, type Problem, problemOf } from '../../../model/problems.js';
import type { Lookup } from '../../../net/lookup.js';
import type { Observer } from '../../../observe/observer.js';
import type { Backing } from '../../kit/protocol.js';
import { WELL_KNOWN } from '../document.js';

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
export function targetsIn({ records }: Lookup): SrvTarget[] {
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

function lackOfAddress(host: string, domain: string, message: string): Problem {
  const meant = host.slice(0, -domain.length - 1);
  const isDoubled = host.endsWith(`.${domain}`) && (isAtOrUnder(meant, domain) || meant.split('.').length > 2);
  return fault('no-address', isDoubled ? `${message}; the target probably lacks its final dot` : message);
}

export async function lookUpTarget(target: SrvTarget, domain: string, observer: Observer): Promise<TargetFact> {
  const { host } = target;
  if (normaliseDomain(host) !== host) {
    const address = fault('not-a-host-name', `the target ${host} is not a host name; SRV takes no address or URL`);
    return { ...target, stages: { address } };
  }
  const { failure, lookups } = await observer.addresses(host);
  const alias = lookups.map(({ steps }) => steps[1]?.name).find((name) => name !== undefined) ?? null;
  if (!failure) return { ...target, cname: alias, stages: { address: null } };
  const address = failure.code === 'no-address' ? lackOfAddress(host, domain, failure.message) : problemOf(failure);
  return { ...target, cname: address.outcome === 'inconclusive' ? undefined : alias, stages: { address } };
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
