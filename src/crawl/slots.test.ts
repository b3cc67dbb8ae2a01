import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Slots } from './slots.js';

test('a visit that stood aside waits for a slot before it goes on, unless it is over', async () => {
  const slots = new Slots(1);
  const back: string[] = [];
  for (const result of ['alive', 'silent']) {
    slots.enter();
    void slots
      .standAside(nextTurn(result), (each) => each === 'alive')
      .then((each) => {
        back.push(each);
        slots.leave();
      });
  }
  slots.enter();
  expect(slots.aside).toBe(2);
  await nextTurn();
  expect([back, slots.aside]).toEqual([['silent'], 0]);
  slots.leave();
  await nextTurn();
  expect(back).toEqual(['silent', 'alive']);
});

test('no more than ten visits stand aside for each slot', () => {
  const slots = new Slots(2);
  for (let left = 30; left > 0; left--) {
    slots.enter();
    void slots.standAside(new Promise(() => {}), () => true);
  }
  expect(slots.aside).toBe(20);
});
