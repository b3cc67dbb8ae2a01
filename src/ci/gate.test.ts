import { describe, expect, test } from 'vitest';
import { reportAfter } from '../testing/sample-reports.js';
import { updatedBaseline } from './baseline.js';
import { gate, worstVerdict } from './gate.js';

const ENDPOINT = 'agentroot.record.agent-endpoint';
const without = (...indexes) => ({ remove: indexes.map((index) => `/records/${index}/endpoint`) });
const baselineOf = async (change) => updatedBaseline([], [await reportAfter(change)], 'must');

test('--fail-on should changes the status, and not the report', async () => {
  const report = await reportAfter({ set: { '/records/0/endpoint': 'http://changing.test/a' } });
  const copy = structuredClone(report);
  expect([report.verdict, gate(report).status, gate(report, 'should').status]).toEqual(['pass', 'pass', 'fail']);
  expect(report).toEqual(copy);
});

test('one target that passes hides no other', () => {
  expect(worstVerdict(['pass', 'absent'])).toBe('absent');
  expect(worstVerdict(['absent', 'inconclusive'])).toBe('inconclusive');
  expect(worstVerdict(['inconclusive', 'fail'])).toBe('fail');
});

describe('with a baseline of the first record', () => {
  test.each([
    ['the same failure', without(0), {}, 'pass', 0],
    ['the same check failing elsewhere too', without(0, 1), {}, 'fail', 0],
    ['the failure moved', without(1), {}, 'fail', 1],
    ['another reason', { set: { '/records/0/endpoint': 7 } }, {}, 'fail', 1],
    ['the failure mended', {}, {}, 'fail', 1],
    ['the records removed', { set: { '/records': [] } }, {}, 'fail', 1],
    ['the check skipped', {}, { skip: [ENDPOINT] }, 'pass', 0],
    ['the check blocked', { status: 404 }, {}, 'fail', 0],
    ['the server unavailable', { status: 503 }, {}, 'inconclusive', 0],
    ['the profile not asked for', {}, { profile: ['duadp'] }, 'absent', 0],
    ['the record unreadable while another fails', { set: { '/records/0': 7 }, ...without(1) }, {}, 'fail', 0],
  ])('%s', async (_, change, options, status, stale) => {
    const gated = gate(await reportAfter(change, options), 'must', await baselineOf(without(0)));
    expect([gated.status, gated.stale.length]).toEqual([status, stale]);
  });
});

test('one of two known findings, once mended, is stale', async () => {
  const { stale } = gate(await reportAfter(without(1)), 'must', await baselineOf(without(0, 1)));
  expect(stale).toMatchObject([{ subject: expect.stringMatching(/#\/records\/0\/endpoint$/) }]);
});

test('an entry with no subject covers the check, at its own target only', async () => {
  const report = await reportAfter(without(0, 1));
  expect(gate(report, 'must', [{ target: 'Changing.test.', check: ENDPOINT }]).status).toBe('pass');
  expect(gate(report, 'must', [{ target: 'other.test', check: ENDPOINT }]).status).toBe('fail');
});

test('an update keeps notes, other targets and what was not decided, and drops what is mended', async () => {
  const other = { target: 'other.test', check: ENDPOINT };
  const noted = { ...(await baselineOf(without(0)))[0], note: 'until March' };
  const update = async (change) => updatedBaseline([noted, other], [await reportAfter(change)], 'must');
  expect(await update(without(0))).toEqual([noted, other]);
  expect(await update({ status: 503 })).toEqual([noted, other]);
  expect(await update({})).toEqual([other]);
});
