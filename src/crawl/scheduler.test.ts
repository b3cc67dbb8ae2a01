import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { VisitOutcome } from '../store/model.js';
import { addressLane, laneWidth } from './politeness/lanes.js';
import { drain } from './scheduler.js';

function* claims(name: string, count: number) {
  for (let id = 0; id < count; id++) yield { id, name };
}

/** Drains the feeds with visits that end a turn later, and notes the order and the most that were under way. */
async function drained(feeds, capacity: number, outcome: VisitOutcome = { verdict: 'absent', at: 0 }) {
  const seen = { order: '', most: 0, committed: 0 };
  let active = 0;
  const visit = async ({ name }) => {
    seen.order += name;
    seen.most = Math.max(seen.most, ++active);
    await turn();
    active--;
    return outcome;
  };
  await drain(feeds, { capacity, visit, close: async () => {} }, (batch) => (seen.committed += batch.length));
  return seen;
}

test('feeds take turns within the capacity, and every outcome is committed', async () => {
  const feeds = ['a', 'b'].map((name) => ({ claims: claims(name, 50), width: () => Infinity }));
  expect(await drained(feeds, 6)).toEqual({ order: 'ab'.repeat(50), most: 6, committed: 100 });
});

test('a lane holds a second of visits, or a whole timeout of them when its server hangs', async () => {
  const rates = { rate: 2, ipRate: 5, timeout: 10, concurrency: 200 };
  const lane = () => [
    { claims: claims('a', 200), width: (latest) => laneWidth(addressLane('127.0.0.1'), rates, latest) },
  ];
  expect((await drained(lane(), 200)).most).toBe(5);
  expect((await drained(lane(), 200, { verdict: 'absent', reason: 'timeout', at: 0 })).most).toBe(50);
});
