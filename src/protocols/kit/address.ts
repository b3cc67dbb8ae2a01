import { isIP } from 'node:net';
import { hostOf, isAtOrUnder, parseUrl, parseWebUrl } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import type { Ruling } from '../../engine/facts.js';
import { fault, type Problem } from '../../model/problems.js';
import { nonPublicKind } from '../../net/address-guard.js';
import { type Fetched, urlProblem } from '../../observe/fetch.js';
import { NOT_SERVED } from './rules/documents.js';

/** From where a host can be reached, narrowest first. */
const REACHES = ['nowhere', 'machine', 'network', 'internet'] as const;
type Reach = (typeof REACHES)[number];

const WHY: Record<string, string> = {
  nowhere: 'the address that a server listens on, not one to connect to',
  machine: "the client's own machine",
  network: 'known only inside a private network or a container',
};

/** Endings that the public DNS does not delegate. `svc` is Kubernetes' short form. */
const INTERNAL_SUFFIXES = ['local', 'internal', 'home.arpa', 'localdomain', 'lan', 'svc'];

function reachOf(host: string): Reach {
  if (isIP(host)) {
    const kind = nonPublicKind(host);
    if (kind === 'unspecified') return 'nowhere';
    if (kind === 'loopback') return 'machine';
    return kind ? 'network' : 'internet';
  }
  if (isAtOrUnder(host, 'localhost')) return 'machine';
  return !host.includes('.') || INTERNAL_SUFFIXES.some((suffix) => isAtOrUnder(host, suffix)) ? 'network' : 'internet';
}

/** A deployment that is itself private may name hosts that are as private as it is. */
function hostProblem(text: string, url: URL, auditedHost: string): Problem | undefined {
  const reach = reachOf(hostOf(url));
  if (reach !== 'nowhere' && REACHES.indexOf(reach) >= REACHES.indexOf(reachOf(auditedHost))) return undefined;
  const details = { found: quote(text), expected: 'a public host name' };
  return fault('unreachable-address', `other hosts cannot reach this: ${url.hostname} is ${WHY[reach]}`, details);
}

function notHttps(text: string): Problem {
  const details = { found: quote(text), expected: 'an address that uses TLS' };
  return fault('plain-http', 'the address is not HTTPS, so it was not contacted', details);
}

/** What the text of a URL alone shows to be wrong with it. Such a URL is never contacted. */
export function addressProblem(text: string, auditedHost: string): Problem | undefined {
  const url = parseWebUrl(text);
  if (!url) return urlProblem(text);
  return hostProblem(text, url, auditedHost) ?? (url.protocol === 'http:' ? notHttps(text) : urlProblem(text));
}

/** A URL, with the host under audit, since that decides how private an address may be. */
export interface Addressed {
  url: string;
  auditedHost: string;
  /** In `lint`: `url` is the name of a file. */
  isLocalFile?: true;
}

/** Where a local file is taken to be served, since its links are relative to somewhere. */
export const STAND_IN_URL = 'https://local-file.invalid/';

/** For a rule on how a document is served, which a local file cannot show. */
export function ifServed<T extends Addressed>(rule: (fact: T) => Ruling): (fact: T) => Ruling {
  return (fact) => (fact.isLocalFile ? NOT_SERVED : rule(fact));
}

/** A document that a reply points to. It is not fetched when its address is wrong. */
export interface Linked extends Addressed {
  fetched?: Fetched;
}

export function publicAddress({ url, auditedHost }: Addressed): Problem | null {
  return addressProblem(url, auditedHost) ?? null;
}

/** That its host is not public, whatever else is wrong with a URL. */
export function privateAddress({ url, auditedHost }: Addressed): Problem | undefined {
  const parsed = parseWebUrl(url);
  return parsed && hostProblem(url, parsed, auditedHost);
}

export function linkProblem(link: Linked): Problem | undefined {
  return publicAddress(link) ?? link.fetched?.problem;
}

/** As `addressProblem`, for a binding that is not HTTP, whose address may have another scheme, or be `host:port`. */
export function foreignAddressProblem(text: string, auditedHost: string): Problem | undefined {
  const url = parseUrl(`https://${text.replace(/^[a-z][\w+.-]*:\/{2,3}/i, '')}`);
  if (!url) return fault('not-an-address', 'this is neither a URL nor a host and port', { found: quote(text) });
  return hostProblem(text, url, auditedHost) ?? (/^(?:http|ws):/i.test(text) ? notHttps(text) : undefined);
}
