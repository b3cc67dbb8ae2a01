import { distinct } from '../../../../base/values.js';
import type { Fetched } from '../../../../observe/fetch.js';
import type { Linked } from '../../../kit/address.js';
import type { Prober } from '../../prober.js';
import type { MetadataSearch } from '../facts.js';
import { isMetadata } from '../rules/authorisation.js';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

/** The `resource_metadata` parameter of a challenge. Quoted strings are taken whole, so that none is searched. */
export function metadataUrlIn(challenge: string): string | undefined {
  for (const [, name, quoted, bare] of challenge.matchAll(
    /(?<![\w-])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g,
  )) {
    if (name?.toLowerCase() === 'resource_metadata') return quoted?.replace(/\\(.)/g, '$1') ?? bare;
  }
  return undefined;
}

/** RFC 9728 metadata: where the challenge says, or else at the well-known path for the endpoint, then for its origin. */
export async function seekMetadata(challenge: Fetched, prober: Prober): Promise<Omit<MetadataSearch, 'declaresOauth'>> {
  const wellKnown: Linked[] = [];
  const named = metadataUrlIn(challenge.response?.headers['www-authenticate'] ?? '');
  if (named !== undefined) return { named: await prober.follow(named), wellKnown };
  const { origin, pathname } = new URL(challenge.finalUrl);
  for (const url of distinct([pathname.replace(/\/$/, ''), ''].map((path) => origin + WELL_KNOWN + path))) {
    wellKnown.push({ ...prober.addressed(url), fetched: await prober.getJson(url) });
    if (wellKnown.some(isMetadata)) break;
  }
  return { wellKnown };
}
