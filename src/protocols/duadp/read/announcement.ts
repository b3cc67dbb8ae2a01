import { LIMITS } from '../../../base/limits.js';
import { hostOf, normaliseDomain } from '../../../base/names.js';
import { distinct, listAt, textAt } from '../../../base/values.js';
import { locateDidWeb } from '../../../crypto/did.js';
import { problemOf } from '../../../model/problems.js';
import { hasSameRecords, isNxdomain, type Lookup } from '../../../net/lookup.js';
import type { Observer } from '../../../observe/observer.js';
import { announcementIn, type RecordLocator } from '../../kit/locators.js';
import type { Announcement, Backing } from '../../kit/protocol.js';
import { looksLikeRegistry } from '../document.js';
import { documentUrlAt, domainNaming, PREFIX, type SrvTarget, targetsIn } from './srv.js';
import { isMeantAsOssa } from './txt.js';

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
