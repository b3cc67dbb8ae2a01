import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { PROTOCOLS } from '../protocols/index.js';
import { search } from '../store/search/search.js';
import { assay } from '../testing/cli.js';
import { publisher, worldOf } from '../testing/crawls.js';
import { pageOf } from './pages/layout.js';
import { ecosystemReport } from './report.js';

async function siteOf({ db, dir }) {
  const out = join(dir, 'site');
  const summary = await ecosystemReport({ db, out });
  const read = (file) => readFileSync(join(out, file), 'utf8');
  return {
    summary,
    read,
    has: (name) => existsSync(join(out, pageOf(name))),
    text: (file) => parseHTML(read(file)).document.body.textContent.replace(/\s+/g, ' '),
    changes: () => parse(read('data/changes.csv'), { from: 2 }).map((row) => row.join(' ')),
  };
}

test('a crawl that missed a publisher is no change, and its page lasts until it opts out', async () => {
  const world = await worldOf(publisher('one'), publisher('two'));
  const crawl = () => world.run(['one.test', 'two.test'], { again: true, retries: 0 });
  const one = world.lab.site('one');
  await crawl();
  one.setRecords('_agentroot TXT', { fault: 'servfail' });
  await crawl();
  let site = await siteOf(world);
  expect(site.changes()).toEqual(['one.test agentroot notSeen pass 1 ']);
  expect(site.text(pageOf('one.test'))).toContain('Not seen in this crawl');

  one.setRecords('_agentroot TXT', ['"v=ar1 type=agent name=Baker endpoint=https://one.test/bot"']);
  await crawl();
  expect((await siteOf(world)).changes()).toEqual([]);

  one.setRecords('_agentroot TXT', []);
  one.setRoute('/.well-known/agentroot.json', { status: 404, body: 'Gone' });
  await crawl();
  await crawl();
  site = await siteOf(world);
  expect(site.changes()).toEqual([]);
  expect(site.text(pageOf('one.test'))).toContain('Stopped publishing. It was last seen in crawl #3');

  one.setRoute('/robots.txt', { body: 'User-agent: *\nDisallow: /\n' });
  await crawl();
  site = await siteOf(world);
  expect([site.has('one.test'), site.has('two.test')]).toEqual([false, true]);
});

test.each([
  ['robots.txt keeps the crawler from', '/robots.txt', { body: 'User-agent: *\nDisallow: /.well-known/duadp.json\n' }],
  ['a filter refuses', '/.well-known/duadp.json', { status: 403, body: 'Denied' }],
])('a protocol has not stopped because %s its document', async (_, path, route) => {
  const dns = { '_duadp TXT': null, '_agentroot TXT': '"v=ar1 type=agent name=Baker endpoint=https://one.test/bot"' };
  const world = await worldOf({ name: 'one', base: 'node-small', dns });
  await world.run(['one.test']);
  world.lab.site('one').setRoute(path, route);
  await world.run(['one.test'], { again: true });
  expect((await siteOf(world)).changes()).toEqual(['one.test duadp-node notSeen pass 1 ']);
});

test('the agents of a publisher that gives no answer outlast the crawl that saw them, as in assay search', async () => {
  const world = await worldOf(publisher('one'));
  await world.run(['one.test']);
  world.lab.site('one').setRecords('_agentroot TXT', { fault: 'servfail' });
  for (const _ of [2, 3]) await world.run(['one.test'], { again: true });
  expect(await assay(['drop', '--db', world.db, '--yes', '1'])).toMatchObject({ code: 0 });
  const { read } = await siteOf(world);
  const part = readdirSync(join(world.dir, 'site/search')).find((file) => file.endsWith('agents-rows-0.js'));
  expect(read(`search/${part}`).match(/could not be checked again/g)).toHaveLength((await search(world)).length);
});

test('adoption is compared only between crawls that looked for the same profiles', async () => {
  const world = await worldOf(publisher('one'));
  for (const profile of [['duadp'], undefined, undefined])
    await world.run(['one.test', 'b.test'], { again: true, profile });
  const site = await siteOf(world);
  expect(site.summary.history.map(({ profiles }) => profiles.length)).toEqual([1, 3, 3]);
  expect(site.read('index.html').match(/history\.\d\.adoption/g)).toEqual(['history.2.adoption', 'history.3.adoption']);
  expect(site.text('index.html')).toContain('Not compared: it looked for DUADP (whitepaper).');
});

test('a DNS-only crawl names the profiles that it could not see', async () => {
  const world = await worldOf(publisher('one'));
  await world.run(['one.test', 'b.test'], { dnsOnly: true });
  expect((await siteOf(world)).text('index.html')).not.toMatch(/could not see|cannot see/);
  await world.run(['one.test', 'b.test'], { dnsOnly: true, again: true, profile: ['all'] });
  expect((await siteOf(world)).text('index.html')).toMatch(/It could not see [^.]*Well-known cards.*DNS cannot see it/);
});

test.each(PROTOCOLS)('$id has a sentence for the front page', ({ summary }) => {
  expect(summary).toMatch(/^\S.*\.$/);
});
