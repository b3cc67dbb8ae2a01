import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { assay } from '../testing/cli.js';
import { publisher, worldOf } from '../testing/crawls.js';
import { schemaErrors } from '../testing/sample-reports.js';
import { ecosystemReport } from './report.js';

test('one name gives no rate of adoption and is no baseline, and --from chooses the baseline', async () => {
  const { lab, db, dir, run } = await worldOf(publisher('one'), publisher('two'));
  const out = join(dir, 'site');
  const list = ['one.test', 'two.test', 'three.test', 'four.test'];
  await run(list);
  lab.site('two').setRecords('_agentroot TXT', null);
  await run(list, { again: true, dnsOnly: true });
  await run(['one.test'], { again: true });

  expect((await assay(['report', '--db', db, '--out', out])).stderr).toContain('give --crawl 2');
  const { document } = parseHTML(readFileSync(join(out, 'index.html'), 'utf8'));
  const text = document.body.textContent.replace(/\s+/g, ' ');
  expect(text).toMatch(/spot check of 1 name.*25% of listed domains published in crawl #2/);
  expect(text).not.toMatch(/100% of listed|1 listed domain/);
  expect(schemaErrors('crawl-summary', JSON.parse(readFileSync(join(out, 'summary.json'), 'utf8')))).toEqual([]);

  await run(list, { again: true });
  const { change, history } = await ecosystemReport({ db, out });
  expect(history.map(({ spotCheck }) => spotCheck)).toEqual([undefined, undefined, true, undefined]);
  // Crawl 2 could not see the file that has outlived its record, so the last decided result is that of crawl 1.
  expect(change).toMatchObject({ since: 2, publishers: { regressed: 1 } });
  expect((await ecosystemReport({ db, out, from: 1 })).change).toMatchObject({
    since: 1,
    publishers: { regressed: 1 },
  });
  await expect(ecosystemReport({ db, out, crawl: 2, from: 2 })).rejects.toThrow('give a crawl before crawl 2');
  await expect(ecosystemReport({ db, out, from: 9 })).rejects.toThrow('no crawl 9');
});
