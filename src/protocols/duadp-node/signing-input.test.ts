import fc from 'fast-check';
import { expect, test } from 'vitest';
import { without } from '../kit/entries.js';
import { signingInputs } from './signing-input.js';

test("writes what Python's json.dumps does with sorted keys", () => {
  const resource = { n: [1e-7, 0.00001, 0.0001, 1e21, 1.5e-300, -2.5e-5, 4.5, 100], '😀': 1, '\ufb33': 2, t: '<é>' };
  const python = [...signingInputs(resource)].find(({ variant }) => variant.startsWith('Python'));
  expect(python.text).toBe('{"n":[1e-07,1e-05,0.0001,1e+21,1.5e-300,-2.5e-05,4.5,100],"t":"<é>","\ufb33":2,"😀":1}');
});

test('tries one text for a plain resource, and none for one with no canonical form', () => {
  expect([...signingInputs({ b: 1, a: 'x', signature: {} })].map(({ text }) => text)).toEqual(['{"a":"x","b":1}']);
  expect([...signingInputs({ a: '\ud800' })]).toEqual([]);
});

test('every variant covers the whole resource, less its signature and perhaps its hash', () => {
  const covers = (members) => {
    const resource = JSON.parse(JSON.stringify({ ...members, content_hash: 'h', signature: {} }));
    for (const { text, variant } of signingInputs(resource)) {
      const omitted = variant.endsWith('content_hash') ? ['signature', 'content_hash'] : ['signature'];
      expect(JSON.parse(text)).toEqual(without(resource, omitted));
    }
  };
  fc.assert(fc.property(fc.dictionary(fc.string(), fc.jsonValue({ stringUnit: 'binary' })), covers), { seed: 1 });
});
