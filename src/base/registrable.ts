import { createRequire } from 'node:module';

// The public suffix list is slow to load, and most single audits never need it.
const require = createRequire(import.meta.url);
let tldts: typeof import('tldts') | undefined;

/** The registrable domain, with each tenant of a shared host such as github.io counted apart. */
export function siteOf(host: string): string {
  tldts ??= require('tldts') as typeof import('tldts');
  return tldts.getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

export function isSameSite(one: string, other: string): boolean {
  return one === other || siteOf(one) === siteOf(other);
}
