import { sha256 } from '../../base/values.js';
import type { Site } from '../site.js';

/** In the JSON at a route, each string `digest-of:KEY` becomes the SHA-256 digest of what the route KEY serves. */
export function fillDigests({ at }: { at: string }, site: Site): void {
  const text = JSON.stringify(site.json(at));
  const filled = text.replace(/"digest-of:([^"]+)"/g, (_, key) => `"sha256:${sha256(site.body(key))}"`);
  site.setRoute(at, { json: JSON.parse(filled) });
}
