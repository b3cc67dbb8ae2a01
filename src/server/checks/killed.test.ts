import { expect, test, vi } from 'vitest';
import { readCrawls } from '../../store/reader.js';
import { PATIENTLY, publisher, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { holdRoute, startServe } from '../../testing/serve.js';

const NAMES = Array.from({ length: 24 }, (_, index) => `p${index}`);

test('after kill -9 under load, every submission that was answered is there, and is checked', async () => {
  const { lab, db } = await worldOf(...NAMES.map((name) => publisher(name)));
  // Every other audit hangs, so that the kill finds some done, some under way and some in the queue.
  const releases = NAMES.filter((_, index) => index % 2).map((name) => holdRoute(lab.site(name), ZONE_PATH));
  const flags = [...lab.flags, '--db', db, '--exempt', '127.0.0.1', '--concurrency', '4'];
  const first = await startServe(flags);
  const answered = [];
  const submit = async (name) => {
    const body = new URLSearchParams({ domain: `${name}.test` });
    const { status } = await fetch(`${first.address}/check`, { method: 'POST', body, redirect: 'manual' });
    expect(status).toBe(303);
    answered.push(`${name}.test`);
    if (answered.length === 16) first.child.kill('SIGKILL');
  };
  for (const name of NAMES.slice(0, 10)) await submit(name);
  await vi.waitUntil(() => first.logs().some(({ verdict }) => verdict === 'pass'), PATIENTLY);
  const reading = (async () => {
    for (;;) await first.get('/api/v1/search?q=rail');
  })();
  await Promise.allSettled([reading, ...NAMES.slice(10).map(submit)]);
  // Its output ends only when the process that audits has gone too.
  await first.finished;

  const states = await readCrawls(db, ({ sql }) => new Map(sql('SELECT domain, state FROM standings').raw().all()));
  expect(new Set(answered.map((domain) => states.get(domain)))).toEqual(new Set(['verified', 'pending']));
  for (const release of releases) release();
  const second = await startServe(flags);
  for (const domain of answered) {
    await vi.waitFor(
      async () => expect((await second.get(`/api/v1/domains/${domain}`)).json.state).toBe('verified'),
      PATIENTLY,
    );
  }
  expect(await readCrawls(db, ({ db }) => db.pragma('integrity_check', { simple: true }))).toBe('ok');
});
