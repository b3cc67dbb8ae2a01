import { getDomain } from 'tldts';

/** The registrable domain, with each tenant of a shared host such as github.io counted apart. */
export function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}
