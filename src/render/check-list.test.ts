import { expect, test } from 'vitest';
import { readSuite, VOCABULARIES } from '../audit/suite.js';
import { explainCheck } from './check-list.js';

test('the explanation of every check names its rule, and leaves nothing undefined', async () => {
  for (const check of (await readSuite()).checks) {
    const vocabulary = VOCABULARIES.find(({ id }) => id === check.profile);
    const text = explainCheck(check, vocabulary);
    expect(text).toContain(check.predicate ?? JSON.stringify(check.schema));
    expect(text).not.toContain(': undefined');
  }
});
