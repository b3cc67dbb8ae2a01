import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../base/time.js';
import { mostWithin } from '../../testing/crawls.js';
import { emptyIndex } from '../../testing/indexes.js';
import { AT_ONE_SITE_HOURLY, Cooldowns } from './cooldowns.js';
import { RecheckPace } from './pace.js';

const HOUR = 60 * MINUTE;

test('re-checks that all fall due at once are spread over the period, and none is early', () => {
  const { check, schedule } = emptyIndex();
  const start = Date.now();
  for (let index = 0; index < 96; index++) check(`p${index}.test`, {}, start);
  check('resting.test', { retryAfter: DAY }, start);
  const pace = new RecheckPace(schedule, 6 * HOUR);
  const times = [];
  for (let now = start; now < start + 12 * HOUR; now += 10_000) {
    for (const name of pace.take(10, new Map(), now)) {
      expect(name).not.toBe('resting.test');
      check(name, {}, now);
      times.push(now);
    }
  }
  expect(times).toHaveLength(96);
  expect(times[0]).toBe(start + 6 * HOUR);
  expect(mostWithin(times, HOUR)).toBeLessThanOrEqual(21);
});

test('a host rests between submissions, and a site has so many in an hour', () => {
  const cooldowns = new Cooldowns(MINUTE);
  const start = Date.now();
  cooldowns.note('a.example.com', start);
  expect(cooldowns.refusal('a.example.com', start + 20_000)).toMatchObject({ refused: 'too-soon', retryAfter: 40 });
  expect(cooldowns.refusal('a.example.com', start + MINUTE)).toBeUndefined();
  for (let index = 1; index < AT_ONE_SITE_HOURLY; index++) {
    expect(cooldowns.refusal(`h${index}.example.com`, start)).toBeUndefined();
    cooldowns.note(`h${index}.example.com`, start);
  }
  expect(cooldowns.refusal('new.example.com', start + MINUTE)).toMatchObject({ retryAfter: 3540 });
  expect(cooldowns.refusal('example.org', start)).toBeUndefined();
  expect(cooldowns.refusal('new.example.com', start + HOUR)).toBeUndefined();
});
