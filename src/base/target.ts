import { isIP } from 'node:net';
import { UsageError } from './errors.js';
import { canonicalUrl, hostOf, normaliseDomain, parseUrl } from './names.js';

/** What is audited: a domain, found through DNS, or the URL of a document or of a server on another port. */
export interface Target {
  /** The canonical spelling, as reports and crawls hold it. */
  name: string;
  host: string;
  url?: string;
}

export function parseTarget(text: string): Target {
  const typed = text.trim();
  const refuse = (why: string): never => {
    throw new UsageError(`${JSON.stringify(typed.slice(0, 300))} ${why}`);
  };
  const domain = normaliseDomain(typed);
  if (domain) return domain.includes('.') ? { name: domain, host: domain } : refuse('is not a full domain name');

  const url = /\s/.test(typed) ? undefined : parseUrl(typed.includes('://') ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol)) return refuse('is neither a domain nor an HTTPS URL');
  if (url.username || url.password) throw new UsageError('a target cannot hold "@" or credentials; use --header');
  const host = hostOf(url);
  const isSiteRoot = url.pathname === '/' && !url.port;
  if (isSiteRoot && normaliseDomain(host)) return parseTarget(host);
  if (isIP(host) ? isSiteRoot && !typed.includes('://') : normaliseDomain(host) !== host) {
    return refuse('is neither a domain nor an HTTPS URL');
  }
  const name = canonicalUrl(url);
  return { name, host, url: name };
}
