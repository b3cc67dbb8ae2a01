import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupSizes } from '../testing/recount.js';
import { strongComponents, weakComponents } from './graph.js';

test('components agree with a brute-force count', () => {
  const name = fc.constantFrom(...'abcdefghi');
  fc.assert(
    fc.property(fc.array(fc.tuple(name, name), { maxLength: 16, size: 'max' }), (pairs) => {
      const edges = pairs.map(([from, to]) => ({ from, to }));
      const bothWays = [...pairs, ...pairs.map((pair) => pair.toReversed())];
      expect(strongComponents(edges).map(({ length }) => length)).toEqual(groupSizes(pairs));
      expect(weakComponents(edges).map(({ length }) => length)).toEqual(groupSizes(bothWays));
    }),
    { numRuns: 300 },
  );
});

test('a ring of 50,000 does not overflow the stack', () => {
  const edges = Array.from({ length: 50_000 }, (_, index) => ({ from: `${index}`, to: `${(index + 1) % 50_000}` }));
  expect(strongComponents(edges).map(({ length }) => length)).toEqual([50_000]);
});
