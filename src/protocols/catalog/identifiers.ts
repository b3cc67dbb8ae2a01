import { isAtOrUnder, normaliseDomain, parseUrl } from '../../base/names.js';
import { isSameSite } from '../../base/registrable.js';
import { member, textAt } from '../../base/values.js';
import { locateDidWeb } from '../../crypto/did.js';
import { firstName } from '../../engine/naming.js';

/** The domain in a `urn:air` identifier, or in one of the older `urn:ai`. */
export function publisherOf(identifier = ''): string | undefined {
  return normaliseDomain(/^urn:air?:([^:]+):/i.exec(identifier)?.[1] ?? '');
}

/** The domain in a trust manifest's identity: a did:web, a SPIFFE ID, a URL, a `urn:air` or a bare name. */
export function domainIn(identity: string): string | undefined {
  const host = locateDidWeb(identity)?.host ?? publisherOf(identity) ?? parseUrl(identity)?.hostname;
  const domain = normaliseDomain(host || identity.replace(/^dns:/, ''));
  return domain?.includes('.') ? domain : undefined;
}

/** Whether a domain may speak for a publisher: it is the publisher, lies above it, or shares its registrable domain. */
export function speaksFor(domain: string, publisher: string): boolean {
  return isAtOrUnder(publisher, domain) || isSameSite(domain, publisher);
}

/** An entry with no identifier is known by what it does have. */
export function nameOf(entry: unknown): string[] {
  return firstName(...['identifier', 'id', 'displayName', 'name', 'url'].map((field) => textAt(entry, field)));
}

/** The innermost entry, as an inline catalog has entries of its own. */
export function entryAt(catalog: unknown, [list, index, inside, ...below]: string[]): string[] | undefined {
  if (list !== 'entries' || index === undefined) return undefined;
  const entry = member(catalog, list, index);
  return (inside === 'data' && entryAt(member(entry, inside), below)) || nameOf(entry);
}
