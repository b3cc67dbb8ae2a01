import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { MASK } from '../../base/secrets.js';
import { SECRET } from '../../testing/sample-reports.js';
import { leaksIn, withoutLeaks } from './leaks.js';

test('a value loses its secrets, wherever they stand, and nothing else', () => {
  const key = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ format: 'jwk' });
  const value = { keys: [key], [SECRET]: 1, note: `use "${SECRET}"`, p: 'A1'.repeat(20), on: [true, null] };
  const hidden = { d: MASK, p: MASK, q: MASK, dp: MASK, dq: MASK, qi: MASK };
  expect(withoutLeaks(value)).toEqual({
    ...{ keys: [{ ...key, ...hidden }], [MASK]: 1, note: `use "${MASK}"` },
    ...{ p: value.p, on: value.on },
  });
  expect(leaksIn(withoutLeaks(value))).toEqual([]);
});
