import type { HttpResponse } from '../model/exchange.js';

export function mediaTypeOf({ headers }: Pick<HttpResponse, 'headers'>): string {
  const types = (headers['content-type'] ?? '').split(/,(?=\s*[\w.+-]+\/)/).map((type) => type.split(';')[0]);
  // Of a repeated header, the Fetch standard takes the last.
  return (types.at(-1) ?? '').trim().toLowerCase();
}
