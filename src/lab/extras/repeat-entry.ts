import { listAt, textAt } from '../../base/values.js';
import type { Site } from '../site.js';

/** Grows a list in a document with copies of its last entry, each with its own value of `field`. */
export function repeatEntry(options: { in: string; list: string; field: string; until: number }, site: Site): void {
  const entries = listAt(site.json(options.in), options.list);
  const last = entries.at(-1) as object;
  while (entries.length < options.until) {
    entries.push({ ...last, [options.field]: `${textAt(last, options.field)}-${entries.length}` });
  }
}
