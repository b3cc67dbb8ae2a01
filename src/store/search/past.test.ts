import { expect, test } from 'vitest';
import { loadScenarios } from '../../lab/lab.js';
import { publisher, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { readCrawls } from '../reader.js';
import { foundAgent } from './found.js';
import { agentsAfter } from './past.js';
import { search } from './search.js';

const linesOf = (agents) => agents.map(({ domain, name, state }) => `${domain} ${name} ${state}`).sort();

test('after each crawl, its agents are those that the index had then', async () => {
  const catalogs = loadScenarios().filter(({ name }) => ['catalog-nested', 'catalog-good'].includes(name));
  const { lab, db, run } = await worldOf(...catalogs, publisher('gone'), publisher('quiet'), publisher('broken'));
  const list = ['catalog-nested.test', 'gone.test', 'quiet.test', 'broken.test', `https://quiet.test${ZONE_PATH}`];
  const had = [];
  const crawl = async () => {
    await run(list, { again: true, profile: ['all'] });
    had.push(linesOf(await search({ db, includeFailed: true })));
  };
  await crawl();
  lab.site('gone').setRecords('_agentroot TXT', null);
  lab.site('quiet').setRoute(ZONE_PATH, { status: 502 });
  lab.site('broken').setRoute(ZONE_PATH, { set: { '/domain': 'other.test' } });
  await crawl();
  lab.site('broken').setRoute(ZONE_PATH, { status: 502 });
  await crawl();

  expect(had[0]).toContainEqual(expect.stringMatching(/^catalog-nested.test .* unverified$/));
  const now = Date.now();
  const past = await readCrawls(db, ({ sql }) =>
    [1, 2, 3].map((id) => linesOf(agentsAfter(sql, id, now).map(([best]) => foundAgent(sql, best, now)))),
  );
  expect(past).toEqual(had);
});
