import { expect, test } from 'vitest';
import { reportAfter } from '../testing/sample-reports.js';
import { auditAlone } from '../testing/scenarios.js';
import { chainOf } from './chain.js';

test.each([
  ['a sound publisher', {}, {}, {}, ['holds', 'holds', 'missing', 'missing']],
  ['an unsigned zone', {}, {}, { dnssec: 'unsigned' }, ['partial', 'holds', 'missing', 'missing']],
  ['a 404', { status: 404 }, {}, {}, ['holds', 'broken', 'missing', 'missing']],
  ['a 503', { status: 503 }, {}, {}, ['holds', 'undecided', 'missing', 'missing']],
  [
    'a 404 that is skipped',
    { status: 404 },
    { skip: ['agentroot.zone.status'] },
    {},
    ['holds', 'broken', 'missing', 'missing'],
  ],
  ['a part of the checks', {}, { skip: ['agentroot.record'] }, {}, ['holds', 'partial', 'missing', 'missing']],
])('the chain of %s', async (_, change, options, more, states) => {
  const report = await reportAfter(change, options, more);
  const profile = report.profiles.find(({ id }) => id === 'agentroot');
  expect(chainOf(report, profile).map(({ state }) => state)).toEqual(states);
});

test.each([
  ['trust-attested', ['holds', 'holds', 'holds', 'missing']],
  ['trust-badged', ['holds', 'holds', 'holds', 'holds']],
  ['trust-badge-revoked', ['holds', 'holds', 'holds', 'broken']],
  ['trust-attestation-expired', ['holds', 'holds', 'broken', 'missing']],
  ['trust-agentroot-badged', ['holds', 'holds', 'missing', 'holds']],
  ['mesh-canary-endless', ['holds', 'holds', 'missing', 'missing']],
])('the chain of %s', async (name, states) => {
  const report = await auditAlone(name);
  const profile = report.profiles.find(({ absence }) => !absence);
  expect(chainOf(report, profile).map(({ state }) => state)).toEqual(states);
});
