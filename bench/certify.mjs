import { statSync } from 'node:fs';
import { startPublishers } from './.build/testing/servers/publishers.js';
import { ASSAY, atMost, medians, NO_LIMITS, scratchFile, timed, whole } from './measure.mjs';

const ENTRIES_EACH = 5;

export async function certify({ rounds, scale }) {
  const [few, many] = [10, 100].map((count) => Math.ceil(count * scale));
  const publishers = await startPublishers({ count: many });
  try {
    const key = scratchFile();
    await timed(process.execPath, [ASSAY, 'keygen', '--out', key]);
    const network = [...publishers.flags(publishers.nsd.address), ...NO_LIMITS];
    const flags = ['--key', key, '--url', 'https://audit.test', '--staging', '--format', 'json', ...network];
    const sites = {};

    // A fast run that issued the wrong badges is no figure.
    const run = async (site, domains, expected) => {
      const result = await timed(process.execPath, [ASSAY, 'certify', ...domains, '--site', site, ...flags]);
      const changes = JSON.parse(result.stdout).clients.flatMap((client) => client.changes).length;
      if (changes !== expected) throw new Error(`${changes} badges changed, and not ${expected}`);
      return result;
    };
    const first = (count) => () => {
      sites[count] = scratchFile();
      return run(sites[count], publishers.domains.slice(0, count), count * ENTRIES_EACH);
    };
    const watch = (count) => () => run(sites[count], [], 0);
    const times = await medians(rounds, { a: first(few), b: first(many), c: watch(few), d: watch(many) });
    const row = (work, small, large, more = '') => ({
      work,
      measured: `${large.seconds.toFixed(1)} s${more}`,
      floor: `${few} clients: ${small.seconds.toFixed(1)} s`,
      ...atMost(large.seconds / small.seconds, 12),
    });
    const ledger = `; a ledger of ${whole(statSync(`${sites[many]}/ledger.json`).size / 1000)} kB`;
    return [
      row(`\`certify\` of ${many} new clients, with ${many * ENTRIES_EACH} badges`, times.a, times.b, ledger),
      row('A run through those clients, with nothing due', times.c, times.d),
    ];
  } finally {
    await publishers.stop();
  }
}
