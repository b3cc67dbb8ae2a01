import { parseUrl } from '../../base/names.js';
import { distinct } from '../../base/values.js';
import type { Observer } from '../../observe/observer.js';
import { ROBOTS_REQUEST } from '../../observe/robots.js';

/** The URLs in the `Agentmap` lines of a domain's robots.txt. Like `Sitemap`, they belong to no group. */
export async function agentmapsOf(domain: string, observer: Observer): Promise<string[]> {
  const { response, finalUrl, mediaType } = await observer.fetch(`https://${domain}/robots.txt`, ROBOTS_REQUEST);
  if (response?.status !== 200 || mediaType === 'text/html') return [];
  const lines = new TextDecoder().decode(response.body).matchAll(/^[ \t]*agentmap[ \t]*:[ \t]*([^\s#]+)/gim);
  return distinct([...lines].map(([, url = '']) => parseUrl(url, finalUrl)?.href ?? url));
}
