import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeLimit, LIMITS } from '../../base/limits.js';
import { grouped, jsonIn, sha256 } from '../../base/values.js';
import type { Directory } from '../../protocols/kit/directory.js';
import { type Notify, numbersIn } from '../options.js';
import type { DownloadOptions, Fetch } from './download.js';

/** Pages through a registry's list of publishers, and writes them as JSON lines. */
export function fetchDirectory(directory: Directory, options: DownloadOptions, notify: Notify): Fetch {
  const perSecond = Math.min(numbersIn(options).rate || directory.rate, directory.rate);
  return async (server, base, file) => {
    const seen = new Set<string>();
    const totals = new Set<number>();
    let count = 0;
    for (let number = 1; ; number++) {
      if (number > LIMITS.registryPages) throw new Error(`it is over ${describeLimit('registryPages')}`);
      const url = new URL(base.origin + base.pathname.replace(/\/$/, '') + directory.pathOf(number));
      const page = directory.pageIn(jsonIn(await text((await server.get(url, 'bodyBytes')).chunks)));
      if (!page) throw new Error(`${url.pathname} gives no list of publishers; give the origin of a registry`);
      const { targets, total, pages } = page;
      const lines = targets.map((target) => `${JSON.stringify(target)}\n`).join('');
      if (lines && seen.size === seen.add(sha256(lines)).size)
        throw new Error(`page ${number} repeats an earlier page`);
      await file.appendFile(lines);
      count += targets.length;
      if (total !== undefined) totals.add(total);
      if (targets.length === 0 || (pages === undefined ? count >= (total ?? Infinity) : number >= pages)) {
        const least = Math.min(...totals);
        if (totals.size > 0 && count < least) {
          throw new Error(`it gave ${grouped(count)} of the ${grouped(least)} publishers that it counts`);
        }
        if (totals.size === 0 && number < (pages ?? 0)) throw new Error(`page ${number} of ${pages} is empty`);
        if (totals.size > 1) notify(`${base.origin} changed while it was read, so a publisher may have been missed`);
        return 'publishers.jsonl';
      }
      await sleep(1000 / perSecond, undefined, { signal: options.signal });
    }
  };
}
