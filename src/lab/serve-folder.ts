import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/files.js';
import type { Site } from './site.js';

/** Serves a folder's JSON files at a site, as they are at each request. */
export function serveFolder(site: Site, folder: string): void {
  site.handle('GET /*', ({ url }) => {
    const file = join(folder, join('/', decodeURIComponent(new URL(url).pathname)));
    const isServed = file.endsWith('.json') && statSync(file, { throwIfNoEntry: false })?.isFile();
    return isServed ? { body: readText(file), headers: { 'content-type': 'application/json' } } : undefined;
  });
}
