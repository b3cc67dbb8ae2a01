import { expect, test } from 'vitest';
import { conclude } from '../../badges/verification.js';
import { registryPage } from './layout.js';
import { verifyPage } from './verify.js';

test.each([
  ['badge', {}, 'good', 'Valid'],
  ['badge', { issuer: 'not-asked' }, 'warn', 'Genuine, from an unknown issuer'],
  ['badge', { issuer: 'fail' }, 'warn', 'Genuine, from an unknown issuer'],
  ['badge', { issuer: 'fail', signature: 'fail' }, 'bad', 'Not valid'],
  ['badge', { current: 'fail' }, 'bad', 'Not valid'],
  ['badge', { reproduced: 'inconclusive' }, 'unsure', 'Undecided'],
  ['report', {}, 'warn', 'Signed, but not a badge'],
])('a %s with %j is shown as %s: %s', (document, outcomes, tone, word) => {
  const questions = ['signature', 'issuer', 'reproduced', 'current'];
  const answers = Object.fromEntries(
    questions.map((key) => [
      key,
      { outcome: outcomes[key] ?? 'pass', reason: outcomes[key] && `unrecognised-${key}`, message: key },
    ]),
  );
  const page = registryPage(verifyPage('https://auditor.test/a.json', conclude(document, { answers })));
  expect(/verdict-head tone-(\w+).*?<strong>(.*?)</s.exec(page).slice(1)).toEqual([tone, word]);
});
