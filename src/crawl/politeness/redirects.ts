import { hostOf, parseUrl } from '../../base/names.js';
import { siteOf } from '../../base/registrable.js';
import type { HttpResponse } from '../../model/exchange.js';

/**
 * Where a reply sends us, if that is a page of another site: one with neither the name of the file that was asked for,
 * nor the place or name of a data file. Parked domains do so in their millions, to a few hosts whose rates would set the pace.
 */
export function pageElsewhere(url: string, { status, headers }: HttpResponse): URL | undefined {
  const to = status >= 300 && status < 400 ? parseUrl(headers.location, url) : undefined;
  if (to?.protocol !== 'https:') return undefined;
  const from = new URL(url);
  // Hosted documents often have no extension, and any home page may be an index.
  const name = from.pathname
    .replace(/(?:\/index)?\.\w+$/, '')
    .split('/')
    .at(-1);
  const keepsPath = (name && to.pathname.includes(name)) || /\.(?:json|txt)$|\/\.well-known\//i.test(to.pathname);
  return keepsPath || siteOf(hostOf(to)) === siteOf(hostOf(from)) ? undefined : to;
}
