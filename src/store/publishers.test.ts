import { expect, test } from 'vitest';
import { hub, plainSite, worldOf, ZONE_PATH } from '../testing/crawls.js';
import { openForWriting } from './file.js';
import { dropEmptyUrls } from './publishers.js';
import { CrawlReader } from './reader.js';

test('a URL is a publisher by one rule, whether it was listed, linked or stored by an earlier release', async () => {
  const replies = {
    broken: { body: '{"version":', headers: { 'content-type': 'application/json' } },
    gone: { status: 404 },
    plain: { status: 302, headers: { location: 'http://plain.test/elsewhere.json' } },
  };
  const linked = '/.well-known/ossa-agents.json';
  const urls = (path) => Object.keys(replies).map((name) => `https://${name}.test${path}`);
  const sites = Object.entries(replies).map(([name, reply]) =>
    plainSite(name, { http: { [ZONE_PATH]: reply, [linked]: reply } }),
  );
  const { db: path, run } = await worldOf(hub('hub', urls(linked)), ...sites);
  const rows = await run(['hub.test', ...urls(ZONE_PATH)]);
  expect(urls(ZONE_PATH).map((url) => rows[url]?.verdict)).toEqual(['fail', 'fail', 'fail']);
  expect(urls(linked).map((url) => `${rows[url]?.verdict} ${rows[url]?.reason}`)).toEqual([
    'fail invalid-json',
    'absent not-found',
    'absent plain-http',
  ]);

  const { db, close } = openForWriting(path);
  const reader = new CrawlReader(db, path);
  const names = () => reader.publishers(1).map(({ name }) => name);
  const expected = [urls(ZONE_PATH)[0], urls(linked)[0], 'hub.test'];
  expect(names()).toEqual(expected);
  db.exec('INSERT OR IGNORE INTO publishers SELECT target FROM profiles');
  expect(names()).toHaveLength(5);
  dropEmptyUrls(reader.sql);
  expect(names()).toEqual(expected);
  close();
});
