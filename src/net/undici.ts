import { createRequire } from 'node:module';
import type { Client } from 'undici';

const require = createRequire(import.meta.url);
let loaded: typeof Client | undefined;

/**
 * undici's `Client`, put together as its index does it. The index also loads fetch, WebSocket, mocks and caches, which
 * takes twice as long as Node takes to start. Nothing is loaded before the first dial, as many runs never speak HTTP.
 * These paths are not public API, so `package.json` holds undici to one minor version.
 */
export function clientClass(): typeof Client {
  if (!loaded) {
    loaded = require('undici/lib/dispatcher/client.js') as typeof Client;
    loaded.prototype.request = require('undici/lib/api/api-request.js');
  }
  return loaded;
}
