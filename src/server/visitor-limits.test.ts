import Fastify from 'fastify';
import { expect, onTestFinished, test, vi } from 'vitest';
import { agentRootRoutes } from './routes/agentroot.js';
import { visitorLimits } from './visitor-limits.js';

test("slow searches use up a visitor's minute, and nobody else's", async () => {
  const { searching } = await visitorLimits(Fastify(), ['192.0.2.9']);
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const search = (ip) => searching({ ip }, async () => ({ milliseconds: 4000 }));

  // All at once, so that none has been counted when the last comes.
  const ends = await Promise.allSettled(['2001:db8::1', '2001:db8::2', '2001:db8::3'].map(search));
  expect(ends.map(({ reason }) => reason?.statusCode)).toEqual([undefined, undefined, 429]);
  await Promise.all(['192.0.2.1', '192.0.2.9', '192.0.2.9', '192.0.2.9'].map(search));

  now += 60_001;
  await vi.waitFor(() => search('2001:db8::3'));
});

test("a visitor's searches take turns, and do not hold up another's", async () => {
  const { searching } = await visitorLimits(Fastify(), []);
  const begun = [];
  const ends = [];
  const search = (ip) => searching({ ip }, () => new Promise((end) => begun.push(ip) && ends.push(end)));
  for (const ip of ['192.0.2.1', '192.0.2.1', '192.0.2.2']) search(ip);
  expect(begun).toEqual(['192.0.2.1', '192.0.2.2']);
  ends[0]({ milliseconds: 1 });
  await vi.waitFor(() => expect(begun).toHaveLength(3));
});

test.each(['zones/a.test/records/one', 'skills/a.test', 'skills/a.test/item/one', 'stats'])(
  '/api/%s is refused to a visitor whose time is spent',
  async (path) => {
    const app = Fastify();
    const limits = await visitorLimits(app, []);
    agentRootRoutes(app, { limits });
    await limits.searching({ ip: '127.0.0.1' }, async () => ({ milliseconds: 6000 }));
    expect((await app.inject(`/api/${path}`)).statusCode).toBe(429);
  },
);
