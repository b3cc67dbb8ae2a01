import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';

const LABEL = /^(?!-)[a-z0-9_-]{1,63}(?<!-)$/;

/** The lower-case A-label form without a final dot, or undefined when the text is no domain name. */
export function normaliseDomain(text: string): string | undefined {
  // domainToASCII parses a URL host, so it would drop a path and decode escapes without complaint.
  if (/[\s/\\?#%@:]/.test(text)) return undefined;
  const name = domainToASCII(text).replace(/\.$/, '');
  const valid = name.length <= 253 && !isIP(name) && name.split('.').every((label) => LABEL.test(label));
  return valid ? name : undefined;
}

/** The root is the empty name. */
export function isAtOrUnder(name: string, ancestor: string): boolean {
  return ancestor === '' || name === ancestor || name.endsWith(`.${ancestor}`);
}

export function parentOf(name: string): string {
  return name.includes('.') ? name.slice(name.indexOf('.') + 1) : '';
}

export function parseUrl(text: unknown, base?: string): URL | undefined {
  return typeof text === 'string' ? (URL.parse(text, base) ?? undefined) : undefined;
}

/** An absolute URL as written. The WHATWG parser alone would also repair `https:host`, spaces and backslashes. */
export function parseWebUrl(text: unknown): URL | undefined {
  return typeof text === 'string' && /^https?:\/\/(?!\/)[^\s\\\p{Cc}]+$/iu.test(text) ? parseUrl(text) : undefined;
}

export function parseHttpsUrl(text: unknown): URL | undefined {
  const url = parseWebUrl(text);
  return url?.protocol === 'https:' ? url : undefined;
}

/** The host without IPv6 brackets or a final dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|[\].]$/g, '');
}

/** A spelling under which two URLs for one resource compare equal. */
export function canonicalUrl(url: URL): string {
  return `${url.protocol}//${url.hostname.replace(/\.$/, '')}${url.port && `:${url.port}`}${url.pathname}${url.search}`;
}

/** A published URL in the spelling under which two for one resource are equal. */
export function spellingOf(text: string): string {
  const url = parseWebUrl(text);
  return url && !url.username && !url.password ? canonicalUrl(url) : text;
}
