import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';
import { parentOf } from '../../base/names.js';
import { parseTarget } from '../../base/target.js';
import { TargetList } from '../list/list.js';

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
  const list = await TargetList.ofText(path, text());
  const names: string[] = [];
  const notices: string[] = [];
  for await (const batch of list.names((notice) => notices.push(notice))) names.push(...batch);
  if (list.unusable > 0) throw new UsageError(`--exclude: ${notices.find((notice) => notice.includes(', line '))}`);
  return names;
}
