import { expect, onTestFinished, test, vi } from 'vitest';
import { CheckQueue } from './queue.js';

test('submissions that are put off again and again do not keep the next from its turn', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const audits = { check: async ({ name }) => ({ kind: name === 'live.test' ? 'stored' : 'put-off', message: '' }) };
  const stored = [];
  const queue = new CheckQueue(audits, { take: () => [] }, 2, ({ name }) => stored.push(name), vi.fn());
  for (const name of ['dead1.test', 'dead2.test', 'live.test']) queue.add(name);
  await vi.advanceTimersByTimeAsync(10_000);
  expect(stored).toEqual(['live.test']);
  expect(queue.load.waiting).toBe(2);
});
