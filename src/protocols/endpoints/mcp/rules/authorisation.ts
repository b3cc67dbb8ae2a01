import { parseUrl } from '../../../../base/names.js';
import { quote } from '../../../../base/secrets.js';
import { member } from '../../../../base/values.js';
import type { Ruling } from '../../../../engine/facts.js';
import { about, fault } from '../../../../model/problems.js';
import { type Linked, linkProblem } from '../../../kit/address.js';
import type { ServerFact } from '../facts.js';

export function isMetadata({ fetched }: Linked): boolean {
  const value = fetched?.document?.value;
  return !!(member(value, 'resource') ?? member(value, 'authorization_servers'));
}

export function servesMetadata({ metadata }: ServerFact): Ruling {
  if (!metadata) return undefined;
  const { named, wellKnown, declaresOauth } = metadata;
  if (named) {
    const problem = linkProblem(named);
    return problem ? about(`the metadata that the challenge names, ${named.url}`, problem) : null;
  }
  if (wellKnown.some(isMetadata)) return null;
  // A fixed token or an API key is a proper guard too, and has no metadata.
  if (!declaresOauth) return undefined;
  for (const { url, fetched } of wellKnown) {
    if (fetched?.problem?.outcome === 'inconclusive') return about(url, fetched.problem);
  }
  const places = wellKnown.map(({ url }) => url).join(' or ');
  const message = `the entry declares OAuth, but the challenge names no metadata, and none is at ${places}`;
  return fault('no-metadata', message);
}

/** As the official client has it: the same origin, and the endpoint's path or one above it. */
export function covers(resource: string, endpoint: string): boolean {
  const [outer, inner] = [resource, endpoint].map((text) => parseUrl(text));
  const folder = (url: URL): string => url.pathname.replace(/\/?$/, '/');
  return !!outer && !!inner && outer.origin === inner.origin && folder(inner).startsWith(folder(outer));
}

export function resourceCovers({ resource, url }: { resource?: string; url: string }): Ruling {
  if (resource === undefined) return undefined;
  if (covers(resource, url)) return null;
  const details = { pointer: '/resource', found: quote(resource), expected: quote(url) };
  return fault('other-resource', `the metadata is for ${details.found}, so clients reject it`, details);
}
