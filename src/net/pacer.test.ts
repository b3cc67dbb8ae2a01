import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { localPoliteness, Pacer } from './pacer.js';

/** Only lower bounds are asserted, since a busy machine can make anything later. */
async function elapsedAfter(turns) {
  const start = performance.now();
  await Promise.all(turns());
  return performance.now() - start;
}

it('saves up no burst while idle', async () => {
  const pacer = new Pacer(50);
  await pacer.turn('a');
  await sleep(200);
  expect(await elapsedAfter(() => Array.from({ length: 11 }, () => pacer.turn('a')))).toBeGreaterThan(195);
});

it('keeps keys apart', async () => {
  const pacer = new Pacer(5);
  const order = [];
  await Promise.all(['a', 'a', 'b'].map((key) => pacer.turn(key).then(() => order.push(key))));
  expect(order).toEqual(['a', 'b', 'a']);
});

it('goes on after a turn that is refused', async () => {
  const pacer = new Pacer(100);
  const turns = await Promise.allSettled([pacer.turn('a', () => Promise.reject(new Error('no'))), pacer.turn('a')]);
  expect(turns.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

it('paces hosts that share an address', async () => {
  const { beforeRequest } = localPoliteness(0, 50);
  expect(await elapsedAfter(() => [...'abcdef'].map((host) => beforeRequest(host, '127.0.0.1')))).toBeGreaterThan(95);
});
