import type { Site } from '../site.js';

/** A request for the route `at` with its own ETag in If-None-Match gets 304. */
export function notModified({ at }: { at: string }, site: Site): void {
  site.handle(at, ({ headers }) => {
    const etag = site.route(at)?.headers?.etag;
    return etag && headers['if-none-match'] === etag ? { status: 304 } : undefined;
  });
}
