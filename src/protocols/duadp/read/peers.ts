import { LIMITS } from '../../../base/limits.js';
import { canonicalUrl, hostOf, parseHttpsUrl } from '../../../base/names.js';
import type { Collection } from '../../../engine/facts.js';
import { pastLimit } from '../../../model/problems.js';
import type { Link } from '../../../model/report.js';
import { urlProblem } from '../../../observe/fetch.js';
import { itemsOf } from '../../kit/documents.js';
import type { Collecting } from '../../kit/protocol.js';
import { WELL_KNOWN } from '../document.js';
import type { PeerFact } from '../rules/documents.js';
import type { Registry } from './registry.js';
import { domainNaming } from './srv.js';

/** The declared peers, and the domains that they belong to. Their documents are not fetched. */
export async function findPeers(
  { document, addresses, fetched, domain }: Registry,
  { observer, isClient, given }: Collecting,
): Promise<{ peers: Collection<PeerFact>; links: Link[]; omittedLinks: number }> {
  const places = fetched ? [...addresses, fetched.url, fetched.finalUrl] : addresses;
  // A file is taken to be served by its domain.
  const own = given && domain ? [`https://${domain}${WELL_KNOWN}`] : places;
  const listed = itemsOf(document ? [document] : [], 'federation', 'peers').subjects.filter(
    ({ value }) => parseHttpsUrl(value) && !urlProblem(value as string),
  );
  const subjects = await Promise.all(
    listed.slice(0, LIMITS.linksPerNode).map(async (subject) => {
      const declared = subject.value as string;
      const parsed = new URL(declared);
      // A client finds the domain if it follows the link, and a peer's slow DNS must not hold up this publisher.
      const { domain } = isClient ? {} : await domainNaming(hostOf(parsed), observer);
      return { ...subject, value: { declared, url: canonicalUrl(parsed), domain, own } };
    }),
  );
  const links = new Map<string, Link>();
  for (const { value } of subjects) {
    const { declared, url, domain: target = url } = value;
    if (!own.includes(url) && !links.has(target)) links.set(target, { kind: 'peer', target, declared });
  }
  const omittedLinks = listed.length - subjects.length;
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"federation.peers"') : undefined;
  return { peers: { subjects, gap }, links: [...links.values()], omittedLinks };
}
