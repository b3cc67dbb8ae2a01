import { expect, test } from 'vitest';
import { workspace } from '../../testing/cli.js';
import { rowOf } from '../../testing/scenarios.js';
import { lint } from './lint.js';

const PART = '$ORIGIN rail.test.\n';
const WHOLE = '$ORIGIN rail.test.\n@ SOA ns admin 1 1 1 1 1\n';
const TXT = '_ossa-agent._tcp TXT "v=ossa1"\n';
const srv = (target, name = '_ossa-agent._tcp', port = 443) => `${name} SRV 10 1 ${port} ${target}\n`;
const POINTER = '"v=ar1 manifest=https://rail.test/.well-known/agentroot.json"';

async function faultsIn(content, options) {
  const reports = await lint({ name: 'rail.zone', content }, options);
  return reports.flatMap(({ results }) =>
    results
      .filter(({ outcome }) => outcome === 'fail' || outcome === 'inconclusive' || outcome === 'error')
      .flatMap(({ check, findings }) => findings.map(({ reason, line }) => [check, reason, line].join(' ').trim())),
  );
}

test.each([
  ['a target with no final dot', PART + srv('agents.rail.test'), 'duadp.srv.target-address no-address 2'],
  ['an address as the target', PART + srv('127.0.0.1.'), 'duadp.srv.target-address not-a-host-name 2'],
  [
    'an alias as the target',
    `${PART}${srv('www')}www CNAME host.test.`,
    'duadp.srv.target-not-alias target-is-alias 2',
  ],
  ['the port 0', PART + srv('@', undefined, 0), 'duadp.srv.present out-of-range 2'],
  ['a name with no _tcp', PART + srv('@', '_ossa-agent'), 'duadp.srv.present wrong-name 2'],
  ['an SRV name with no final dot', PART + srv('@', '_ossa-agent._tcp.rail.test'), 'duadp.srv.present wrong-name 2'],
  ['a TXT name with no final dot', `${PART}_ossa-agent._tcp.rail.test TXT v=ossa1`, 'duadp.txt.version wrong-name 2'],
  ['a pointer with no final dot', `${PART}_agentroot.rail.test TXT ${POINTER}`, 'agentroot.txt.present wrong-name 2'],
  ['a whole zone with no address', WHOLE + srv('agents') + TXT, 'duadp.srv.target-address no-address 3'],
  ['a whole zone with no SRV', WHOLE + TXT, 'duadp.srv.present no-record'],
  ['a whole zone with no TXT', WHOLE + srv('host.test.'), 'duadp.txt.version no-record'],
])('%s is found', async (_, content, fault) => {
  expect(await faultsIn(content)).toEqual([fault]);
});

test.each([
  ['a part of a zone', PART + srv('agents'), 'skipped'],
  ['a zone that includes another file', `${WHOLE}$INCLUDE hosts\n${srv('agents')}`, 'skipped'],
  ['a target in another zone', WHOLE + TXT + srv('host.test.'), 'skipped'],
  ['a delegated target', `${WHOLE + TXT + srv('a.sub')}sub NS ns.test.`, 'skipped'],
  ["a provider's alias", `${WHOLE + TXT + srv('@')}@ CNAME host.test.`, 'skipped'],
  ['a target with an address', `${WHOLE + TXT + srv('agents')}agents AAAA ::1`, 'pass'],
  ['a target under a wildcard', `${WHOLE + TXT + srv('agents')}* A 127.0.0.1`, 'pass'],
  ['a similar service', PART + srv('agents') + srv('@', '_ossa-agent-admin._tcp'), 'skipped'],
])('%s is no fault, and its address is %s', async (_, content, outcome) => {
  expect(await faultsIn(content)).toEqual([]);
  const [report] = await lint({ name: 'rail.zone', content });
  expect([report.verdict, rowOf(report, 'duadp.srv.target-address').outcome]).toEqual(['pass', outcome]);
});

test.each([
  ['a wildcard', `* TXT ${POINTER}`],
  ['an alias', `_agentroot CNAME shared\nshared TXT ${POINTER}`],
  ['a name that hides a wildcard', `* TXT "v=ar1 old"\n_agentroot TXT ${POINTER}`],
  ['a zone that declines DUADP', `${srv('.')}_agentroot TXT ${POINTER}`],
])('a record is found through %s', async (_, lines) => {
  const reports = await lint({ name: 'rail.zone', content: PART + lines });
  expect(reports).toMatchObject([{ verdict: 'pass', profiles: [{ id: 'agentroot', domain: 'rail.test' }] }]);
});

test('a line that is no record is named', async () => {
  const [report] = await lint({ name: 'z', content: `${PART + srv('@')}www AA ::1` });
  expect(report.profiles[0].notes).toEqual(['z: ignored "www AA ::1"']);
});

test('--domain is the origin of a file that has none', async () => {
  expect(await faultsIn(srv('rail.test'))).toEqual([]);
  expect(await faultsIn(srv('rail.test'), { domain: 'rail.test' })).toEqual(['duadp.srv.target-address no-address 1']);
});

test('records that are pasted under their full names need no final dot, but those of a zone file do', async () => {
  const pasted = `_agentroot.Rail.test TXT ${POINTER}\n`;
  const faults = (content) => faultsIn(content, { domain: 'rail.test' });
  expect(await faults(pasted + srv('agents.rail.test', '_ossa-agent._tcp.rail.test'))).toEqual([]);
  for (const other of [
    '$TTL 60',
    PART,
    'rail.test SOA ns admin 1 1 1 1 1',
    'www A 127.0.0.1',
    'rail.test. A 127.0.0.1',
  ])
    expect(await faults(pasted + other), other).toEqual(['agentroot.txt.present wrong-name 1']);
});

test('a file with no required check says so when it passes with warnings', async () => {
  const { code, stdout } = await workspace({ 'SKILL.md': '# Fares' }).run('lint SKILL.md');
  expect([code, stdout]).toEqual([0, expect.stringContaining('No required check applies, but there is 1 warning.')]);
}, 30_000);

test('a zone file of two protocols is listed once, and JSON keeps a report for each', async () => {
  const { run } = workspace({ 'rail.zone': `${PART + srv('@', undefined, 0)}_agentroot TXT ${POINTER}` });
  const { code, stdout } = await run('lint rail.zone');
  expect([code, stdout.match(/^(?:assay lint|PASS|FAIL).*/gm)]).toEqual([
    1,
    ['assay lint rail.zone', 'FAIL  rail.zone: 1 required check failed.'],
  ]);
  expect(stdout).toMatch(/DUADP \(whitepaper\) +fail.*\n +AgentRoot +pass/);
  expect(JSON.parse((await run('lint rail.zone --format json')).stdout).reports).toHaveLength(2);
}, 30_000);
