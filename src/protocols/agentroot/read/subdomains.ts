import { LIMITS } from '../../../base/limits.js';
import { isAtOrUnder, normaliseDomain } from '../../../base/names.js';
import type { Collection, Subject } from '../../../engine/facts.js';
import { pastLimit } from '../../../model/problems.js';
import type { Link } from '../../../model/report.js';
import type { Observer } from '../../../observe/observer.js';
import { derivedFrom, itemsOf } from '../../kit/documents.js';
import { announcementAt } from '../../kit/locators.js';
import type { Announcement } from '../../kit/protocol.js';
import { RECORD } from './announcement.js';

export interface SubdomainFact {
  hint: string;
  domain: string;
  /** The subdomain that it stands for, and what DNS says there. */
  name?: string;
  announcement?: Announcement;
}

/** A hint never leads out of the domain, whatever it says. */
export function subdomainOf(hint: string, domain: string): string | undefined {
  const written = normaliseDomain(hint);
  const name = written && (isAtOrUnder(written, domain) ? written : normaliseDomain(`${written}.${domain}`));
  return name && name !== domain ? name : undefined;
}

async function followHint(hint: string, domain: string, observer: Observer): Promise<SubdomainFact> {
  const name = subdomainOf(hint, domain);
  if (!name) return { hint, domain };
  return { hint, domain, name, announcement: await announcementAt(RECORD, name, observer) };
}

export async function readSubdomains(
  zones: Subject[],
  domain: string,
  observer: Observer,
): Promise<{ hints: Collection<SubdomainFact>; links: Link[]; omittedLinks: number }> {
  const written = itemsOf(zones, 'subdomains').subjects.filter(({ value }) => typeof value === 'string');
  const follow = async (hint: Subject): Promise<Subject<SubdomainFact>> =>
    derivedFrom(hint, await followHint(hint.value as string, domain || 'example.invalid', observer));
  const subjects = await Promise.all(written.slice(0, LIMITS.linksPerNode).map(follow));
  const omittedLinks = written.length - subjects.length;
  const links = subjects.flatMap(({ value: { hint, name } }): Link[] =>
    name && domain ? [{ kind: 'subdomain', target: name, declared: hint }] : [],
  );
  const gap = omittedLinks > 0 ? pastLimit('linksPerNode', '"subdomains"') : undefined;
  return { hints: { subjects, gap }, links, omittedLinks };
}
