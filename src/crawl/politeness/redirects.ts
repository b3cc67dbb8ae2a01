import { hostOf, parseUrl } from '../../base/names.js';
import { siteOf } from '../../base/registrable.js';
import type { HttpResponse } from '../../model/exchange.js';

/**
 * Where a reply sends us, if that is a page of another site: one with neither the name of the file that was asked for,
 * nor that of a data file. Parked domains do so in their millions, to a few hosts whose rates would set the pace.
 */
export function pageElsewhere(url: string, { status, headers }: HttpResponse): URL | undefined {
  const to = status >= 300 && status < 400 ? parseUrl(headers.location, url) : undefined;
  if (to?.protocol !== 'https:') return undefined;
  const from = new URL(url);
  const file = from.pathname.slice(from.pathname.lastIndexOf('/') + 1);
  const keepsPath = (file !== '' && to.pathname.includes(file)) || /\.(?:json|txt)$/i.test(to.pathname);
  return keepsPath || siteOf(hostOf(to)) === siteOf(hostOf(from)) ? undefined : to;
}
