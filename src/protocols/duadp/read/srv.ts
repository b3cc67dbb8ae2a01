import { isAtOrUnder, normaliseDomain, parentOf } from '../../../base/names.js';
import { siteOf } from '../../../base/registrable.js';
import { compareText } from '../../../base/values.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { fault, type Problem, problemOf } from '../../../model/problems.js';
import type { Lookup } from '../../../net/lookup.js';
import type { Observer } from '../../../observe/observer.js';
import type { Backing } from '../../kit/protocol.js';

export const PREFIX = '_ossa-agent._tcp';
export const WELL_KNOWN = '/.well-known/ossa-agents.json';

export interface SrvTarget {
  priority: number;
  weight: number;
  port: number;
  host: string;
}

export interface TargetFact extends SrvTarget, Staged {}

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

export async function examineTarget(
  target: SrvTarget,
  domain: string,
  srv: Subject,
  observer: Observer,
): Promise<Subject<TargetFact>> {
  const subject = (stages: Staged['stages']): Subject<TargetFact> => ({
    label: srv.label,
    parent: srv,
    value: { ...target, stages },
  });
  if (normaliseDomain(target.host) !== target.host) {
    return subject({
      address: fault('not-a-host-name', `the target ${target.host} is not a host name; SRV takes no address or URL`),
    });
  }
  const { failure, lookups } = await observer.addresses(target.host);
  const alias = lookups.map(({ steps }) => steps[1]?.name).find((name) => name !== undefined);
  const address =
    failure?.code === 'no-address'
      ? lackOfAddress(target.host, domain, failure.message)
      : failure && problemOf(failure);
  const details = { found: target.host, expected: alias };
  const canonical = alias ? fault('target-is-alias', `${target.host} is a CNAME for ${alias}`, details) : null;
  return subject({ address: address ?? null, canonical: address?.outcome === 'inconclusive' ? undefined : canonical });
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
