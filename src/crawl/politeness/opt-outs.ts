import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';
import { parentOf } from '../../base/names.js';
import { maskSecrets } from '../../base/secrets.js';
import { parseTarget } from '../../base/target.js';
import { textEntries } from '../list/text.js';

/** Domains whose owners have asked not to be crawled, each with all that is under it. */
export class OptOuts {
  private readonly hosts: Set<string>;

  constructor(entries: string[]) {
    this.hosts = new Set(entries.map((entry) => parseTarget(entry).host));
  }

  covers(host: string): boolean {
    if (this.hosts.size === 0) return false;
    for (let name = host; name !== ''; name = parentOf(name)) if (this.hosts.has(name)) return true;
    return false;
  }
}

/** Read as a crawl's list is, except that a line that cannot be used stops the run: it may be somebody's opt-out. */
export async function readOptOuts(path: string): Promise<string[]> {
  async function* text(): AsyncGenerator<string, undefined> {
    // Owners often write *.example.com, which is what example.com means here.
    yield readText(path).replace(/(?<=^|[\s,;"])\*?\.(?=[\p{L}\d])/gu, '');
  }
  const names: string[] = [];
  for await (const entries of textEntries(text(), { label: path, notify() {} })) {
    for (const entry of entries) {
      if (typeof entry !== 'string')
        throw new UsageError(`--exclude: ${path}, ${entry.place}: ${maskSecrets(entry.why)}`);
      names.push(entry);
    }
  }
  return names;
}
