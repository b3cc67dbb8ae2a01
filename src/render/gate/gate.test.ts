import { describe, expect, test } from 'vitest';
import { workspace } from '../../testing/cli.js';
import { reportAfter } from '../../testing/sample-reports.js';
import { suiteWith } from '../../testing/suites.js';
import { renderJunit } from '../junit.js';
import { renderSarif } from '../sarif.js';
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

test('a level that is not one is refused, as nothing would count', async () => {
  const report = await reportAfter(without(0));
  expect(() => gate(report, 'error')).toThrow(/must or should/);
});

test('a warning that blocks a required check counts as that check would', async () => {
  const suite = suiteWith({
    id: 'acme.subdomain.short',
    level: 'must',
    needs: ['agentroot.subdomain.label'],
    each: 'subdomains',
    schema: { type: 'object' },
  });
  const report = await reportAfter({ set: { '/subdomains': ['a b'] } }, { suite });
  expect(gate(report).status).toBe('fail');
  expect(renderJunit([gate(report)])).toMatch(/<testsuites [^>]*failures="1"/);
  expect(JSON.parse(renderSarif([gate(report)])).runs[0].results).toContainEqual(
    expect.objectContaining({ ruleId: 'agentroot.subdomain.label', level: 'error' }),
  );
  expect(gate(report, 'must', updatedBaseline([], [report], 'must')).status).toBe('pass');
});

test.each([
  [503, 'inconclusive'],
  [404, 'fail'],
])('a known failure of an endpoint stands while the zone file gives %i', async (code, status) => {
  const baseline = updatedBaseline([], [await reportAfter({}, { endpoints: true })], 'should');
  expect(baseline).toContainEqual(expect.objectContaining({ check: expect.stringMatching(/^endpoints/) }));
  const unread = await reportAfter({ status: code }, { endpoints: true });
  expect(gate(unread, 'should', baseline)).toMatchObject({ status, stale: [] });
  const withdrawn = await reportAfter({ set: { '/records': [] } }, { endpoints: true });
  expect(gate(withdrawn, 'should', baseline).stale).not.toEqual([]);
});

test('a known failure does not hide that another subject of its check gave no answer', async () => {
  const nodeWith = (agents) => {
    const manifest = { set: { '/endpoints/agents': '/agents', '/endpoints/tools': '/tools' } };
    const http = { '/.well-known/duadp.json': manifest, '/tools': { status: 404 }, '/agents': agents };
    return reportAfter({}, {}, { base: 'node-static', http });
  };
  const meta = { total: 0, page: 1, limit: 20, node_name: 'Static node' };
  const answering = await nodeWith({ json: { data: [], meta } });
  const baseline = updatedBaseline([], [answering], 'must');
  expect([answering.verdict, gate(answering, 'must', baseline).status]).toEqual(['fail', 'pass']);
  const gated = gate(await nodeWith({ status: 503 }), 'must', baseline);
  expect(gated.status).toBe('inconclusive');
  expect(renderJunit([gated])).toMatch(/<testsuites [^>]*failures="0" errors="1"/);
  expect(JSON.parse(renderSarif([gated])).runs[0].invocations[0].executionSuccessful).toBe(false);
});

test('the names in one zone file are known apart', async () => {
  const { run, write } = workspace();
  const [broken, sound] = ['v=ar1; type=agent', 'v=ar1 type=agent name=a endpoint=https://a.test/'];
  const lint = (values, ...flags) => {
    write('zone', values.map((value, n) => `_agentroot.n${n}.test. TXT "${value}"\n`).join(''));
    return run('lint zone --baseline b.json', ...flags);
  };
  expect((await lint([broken, sound], '--update-baseline')).code).toBe(0);
  expect((await lint([broken, broken])).code).toBe(1);
  expect((await lint([sound, sound])).stdout).toContain('Stale baseline entry');

  const { results } = JSON.parse((await lint([broken, broken], '--format', 'sarif')).stdout).runs[0];
  expect(new Set(results.map((one) => one.partialFingerprints['assayFinding/v1'])).size).toBe(results.length);

  const known = [{ target: 'zone', check: 'agentroot.txt.version' }];
  write('b.json', { format: 1, kind: 'baseline', known });
  expect((await lint([broken, sound])).code).toBe(0);
});
