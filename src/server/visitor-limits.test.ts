import Fastify from 'fastify';
import { expect, onTestFinished, test, vi } from 'vitest';
import { visitorLimits } from './visitor-limits.js';

test("slow searches use up a visitor's minute, and nobody else's", async () => {
  const { searching } = await visitorLimits(Fastify(), ['192.0.2.9']);
  let now = performance.now();
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const search = (ip) => searching({ ip }, () => (now += 4000));

  for (const ip of ['2001:db8::1', '2001:db8::2']) search(ip);
  expect(() => search('2001:db8::3')).toThrow(expect.objectContaining({ statusCode: 429 }));
  for (const ip of ['192.0.2.1', '192.0.2.9', '192.0.2.9', '192.0.2.9']) search(ip);

  now += 60_000;
  await vi.waitFor(() => search('2001:db8::3'));
});
