import { parseUrl } from '../../../base/names.js';
import { distinct, member } from '../../../base/values.js';
import { about, fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Prober } from '../prober.js';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

/** Neither member is set when nothing shows that the server uses OAuth. */
export interface Metadata {
  fetched?: Fetched;
  problem?: Problem;
}

/** The `resource_metadata` parameter of a challenge. Quoted strings are taken whole, so that none is searched. */
export function metadataUrlIn(challenge: string): string | undefined {
  for (const [, name, quoted, bare] of challenge.matchAll(
    /(?<![\w-])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g,
  )) {
    if (name?.toLowerCase() === 'resource_metadata') return quoted?.replace(/\\(.)/g, '$1') ?? bare;
  }
  return undefined;
}

async function fetchNamed(url: string, prober: Prober): Promise<Metadata> {
  const unusable = prober.addressProblem(url);
  const fetched = unusable ? undefined : await prober.getJson(url);
  const problem = unusable ?? fetched?.problem;
  return problem ? { problem: about(`the metadata that the challenge names, ${url}`, problem) } : { fetched };
}

/** RFC 9728 metadata: where the challenge says, or else at the well-known path for the endpoint, then for its origin. */
export async function findMetadata(challenge: Fetched, declaresOauth: boolean, prober: Prober): Promise<Metadata> {
  const named = metadataUrlIn(challenge.response?.headers['www-authenticate'] ?? '');
  if (named !== undefined) return fetchNamed(named, prober);

  const { origin, pathname } = new URL(challenge.finalUrl);
  const places = distinct([pathname.replace(/\/$/, ''), ''].map((path) => origin + WELL_KNOWN + path));
  let unseen: Problem | undefined;
  for (const url of places) {
    const fetched = await prober.getJson(url);
    const value = fetched.document?.value;
    if (member(value, 'resource') ?? member(value, 'authorization_servers')) return { fetched };
    if (fetched.problem?.outcome === 'inconclusive') unseen ??= about(url, fetched.problem);
  }
  // A fixed token or an API key is a proper guard too, and has no metadata.
  if (!declaresOauth) return {};
  const message = `the entry declares OAuth, but the challenge names no metadata, and none is at ${places.join(' or ')}`;
  return { problem: unseen ?? fault('no-metadata', message) };
}

/** As the official client has it: the same origin, and the endpoint's path or one above it. */
export function covers(resource: string, endpoint: string): boolean {
  const [outer, inner] = [resource, endpoint].map((text) => parseUrl(text));
  const folder = (url: URL): string => url.pathname.replace(/\/?$/, '/');
  return !!outer && !!inner && outer.origin === inner.origin && folder(inner).startsWith(folder(outer));
}
