import { expect, test } from 'vitest';
import { DAY, MINUTE } from '../../base/time.js';
import { clockDoubt } from './clock.js';
import { Servers } from './servers.js';

/** Each group is a number of hosts, how far ahead their clocks are, and over how many addresses they are spread. */
function serversOf(...groups) {
  const servers = new Servers(() => Promise.reject());
  for (const [group, [hosts, ahead, addresses = hosts, more]] of groups.entries()) {
    for (let host = 0; host < hosts; host++) {
      const headers = { date: new Date(Date.now() + ahead).toUTCString(), ...more };
      const outcome = { peer: `${group}.${host % addresses}`, response: { headers } };
      servers.note(`https://${group}-${host}.test`, outcome, 0);
    }
  }
  return servers.recent;
}

test.each([
  ['five addresses that agree', true, [[5, 60 * MINUTE]]],
  ['ten hosts at one address, days away', true, [[10, -3 * DAY, 1]]],
  ['four addresses', false, [[4, DAY]]],
  ['one server in the wrong time zone', false, [[500, 60 * MINUTE, 1]]],
  [
    'a narrow majority',
    false,
    [
      [3, 0],
      [5, DAY],
    ],
  ],
  [
    'a crowded address after a sound one',
    undefined,
    [
      [1, 0],
      [500, 9 * DAY, 1],
    ],
  ],
  ['clocks that are each wrong in their own way', undefined, [[1, 0], ...[1, 2, 3, 4, 5, 6].map((n) => [1, n * DAY])]],
  ['a few minutes', undefined, [[20, 5 * MINUTE]]],
  ['replies from caches', undefined, [[20, -DAY, 20, { age: '86400' }]]],
  ['dates that are none', undefined, [[20, 0, 20, { date: 'soon' }]]],
])('with %s, that our clock is wrong is sure: %s', (_, isSure, groups) => {
  expect(clockDoubt(serversOf(...groups))?.isSure).toBe(isSure);
});

test('what was read before our clock was set no longer counts', () => {
  const servers = serversOf([8, DAY]);
  for (const { reading } of servers) reading.wall -= DAY;
  expect(clockDoubt(servers)).toBeUndefined();
});

test('one site has one vote, however many addresses it has', () => {
  const servers = serversOf([2, 0]);
  const [{ reading }] = serversOf([1, 9 * DAY]);
  for (let host = 0; host < 10; host++)
    servers.push({ origin: `https://h${host}.one.test`, site: 'one.test', address: `${host}`, reading });
  expect(clockDoubt(servers)).toBeUndefined();
});
