import { expect, test } from 'vitest';
import { labWith } from '../testing/scenarios.js';
import { discover } from './discover.js';

const lab = await labWith('trust-attested', 'agentroot-wrong-domain', 'agentroot-dead-server', 'nothing-published');

test('agents come with their domain, state and proven tier', async () => {
  expect(await discover('trust-attested.test', lab.options)).toMatchObject([
    { name: 'translator', domain: 'trust-attested.test', state: 'verified', provenTier: 'org-verified' },
    { name: 'proofreader', provenTier: 'self-declared' },
  ]);
  expect(lab.requests.filter(({ method }) => method && method !== 'GET')).toEqual([]);
});

test('the entries of a publisher that fails stay out unless they are asked for', async () => {
  expect(await discover('agentroot-wrong-domain.test', lab.options)).toEqual([]);
  const found = await discover('agentroot-wrong-domain.test', { ...lab.options, includeFailed: true });
  expect(found.map(({ state }) => state)).toEqual(Array(5).fill('failed'));
});

test('network trouble is not an empty list', async () => {
  expect(await discover('nothing-published.test', lab.options)).toEqual([]);
  await expect(discover('agentroot-dead-server.test', lab.options)).rejects.toThrow('refused the connection');
});
