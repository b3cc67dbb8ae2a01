import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { adviceFor, hasClass, REASONS } from '../model/reasons.js';
import { readSuite, VOCABULARIES } from './suite.js';

/** At any depth, since a part of a schema may give a reason of its own. */
function reasonsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return [...(typeof value.reason === 'string' ? [value.reason] : []), ...Object.values(value).flatMap(reasonsIn)];
}

const { checks } = await readSuite();

test.each(VOCABULARIES)('every reason in the suite of $id has a meaning', ({ id, reasons = {} }) => {
  const given = reasonsIn(checks.filter(({ profile }) => profile === id));
  expect(given.filter((reason) => !Object.hasOwn({ ...REASONS, ...reasons }, reason))).toEqual([]);
  expect(Object.keys(reasons).filter((reason) => reason in REASONS || !given.includes(reason))).toEqual([]);
});

test('every reason in the table is used', () => {
  const source = readdirSync(packagePath('src'), { recursive: true })
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && !/^(?:lab|testing|model.reasons)\b/.test(file))
    .map((file) => readFileSync(packagePath(`src/${file}`), 'utf8'))
    .join();
  const given = reasonsIn(checks);
  expect(Object.keys(REASONS).filter((code) => !given.includes(code) && !source.includes(`'${code}'`))).toEqual([]);
});

test.each(['from-a-later-release', 'constructor'])('the code %s is in no class, and gets general advice', (code) => {
  expect(hasClass(code, 'publisher-fault', 'lasting')).toBe(false);
  expect(adviceFor(code)).toEqual({ trouble: 'unknown', nextStep: 'Try again, and from another network.' });
});
