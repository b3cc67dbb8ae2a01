import { expect, test } from 'vitest';
import { lint } from '../../audit/lint/lint.js';
import { suiteFor } from '../../audit/suite.js';
import { LIMITS } from '../../base/limits.js';
import { distinct } from '../../base/values.js';
import { mcpRecord, outcomesOf, publish } from '../../testing/endpoints.js';
import { auditScenario, expectReplays, labWith, reasonsByCheck, rowOf } from '../../testing/scenarios.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const probesIn = (lab) => lab.requests.filter(({ url }) => url && !/(agentroot|ossa-agents|duadp)\.json$/.test(url));
const sent = (lab) => probesIn(lab).map(({ method, body }) => (body ? JSON.parse(body).method : method));

async function scenario(name, options?) {
  const lab = await labWith(name);
  return { lab, report: await auditScenario(lab, name, options) };
}

test('no check is a must, and each needs the opt-in', async () => {
  const checks = (await suiteFor()).checks.filter(({ profile }) => profile === 'endpoints');
  expect(distinct(checks.map(({ level, optIn }) => `${level} ${optIn}`)).sort()).toEqual([
    'may endpoints',
    'should endpoints',
  ]);
});

test('without the opt-in nothing is sent', async () => {
  expect(probesIn((await scenario('agentroot-live', { endpoints: false })).lab)).toEqual([]);
});

test('lint skips the probes of what a file declares', async () => {
  const content = JSON.stringify({
    domain: 'probed.test',
    records: [{ id: 'a', name: 'A', description: 'A.', ...mcpRecord() }],
  });
  const [report] = await lint({ name: 'agentroot.json', content }, {});
  const rows = report.results.filter(({ check }) => check.startsWith('endpoints.mcp.'));
  expect(distinct(rows.map(({ outcome }) => outcome))).toEqual(['skipped']);
});

test.each([
  [
    'agentroot-live',
    ['DELETE', 'GET', 'GetTask', 'initialize', 'notifications/initialized', 'tasks/get', 'tools/list'],
  ],
  ['duadp-live', ['DELETE', 'GET', 'GetTask', 'initialize', 'notifications/initialized', 'tools/list']],
])('%s gets only read-only requests', async (name, methods) => {
  expect(distinct(sent((await scenario(name)).lab)).sort()).toEqual(methods);
});

test.each([
  ['mcp-localhost', /\/\/localhost/],
  ['mcp-redirect-to-http', /^http:/],
  ['mcp-legacy-other-origin', /\/\/messages\./],
  ['a2a-bind-address', /invoke/],
  ['a2a-plain-http', /^http:/],
])('%s: the unusable address is not asked for', async (name, unusable) => {
  const { report } = await scenario(name);
  expect(report.evidence.http.map(({ request }) => request.url).filter((url) => unusable.test(url))).toEqual([]);
});

test('a URL is probed once however it is spelt, and each entry is held to its own tools', async () => {
  const records = [mcpRecord('/mcp', ['a']), mcpRecord('.:443/mcp#b', ['b'])];
  const { lab, audit } = await publish(records, {}, { 'mcp-server': { '/mcp': { tools: ['a'] } } });
  const { findings } = rowOf(await audit(), 'endpoints.mcp.declared-tools');
  expect(sent(lab)).toEqual(['initialize', 'notifications/initialized', 'tools/list', 'DELETE']);
  expect(findings.map(({ subject }) => subject)).toEqual(['https://probed.test/.well-known/agentroot.json#/records/1']);
});

test('a server that refuses our revision is asked again in one that it names', async () => {
  const { site, audit } = await publish([mcpRecord()], {}, { 'mcp-server': { '/mcp': { speaks: ['initialize'] } } });
  site.handle('POST /mcp', ({ body }) => {
    const { id, method, params } = JSON.parse(body.toString());
    const error = { code: -32602, message: 'Unsupported protocol version', data: { supported: ['2025-03-26'] } };
    return method === 'initialize' && params.protocolVersion !== '2025-03-26'
      ? { json: { jsonrpc: '2.0', id, error } }
      : undefined;
  });
  expect(outcomesOf(await audit())['endpoints.mcp.initialize-result']).toBe('pass');
});

test('a connection that is dropped once costs nothing', async () => {
  const { site, audit } = await publish([mcpRecord()], {}, { 'mcp-server': { '/mcp': {} } });
  let count = 0;
  site.handle('POST /mcp', () => (count++ === 0 ? { fault: 'reset' } : undefined));
  expect(outcomesOf(await audit())['endpoints.mcp.protocol']).toBe('pass');
});

test('past the budget of URLs, a clean sample does not pass', async () => {
  const records = many(LIMITS.endpointsProbed + 3, (index) => mcpRecord(`/mcp/${index}`));
  const { lab, audit } = await publish(records, {}, { 'mcp-server': { '/mcp/*': {} } });
  const report = await audit();
  expect(sent(lab).filter((method) => method === 'initialize')).toHaveLength(LIMITS.endpointsProbed);
  expect(rowOf(report, 'endpoints.mcp.address').findings[0].message).toContain('3 URLs not probed');
  expect([report.verdict, outcomesOf(report)['endpoints.mcp.protocol']]).toEqual(['pass', 'blocked']);
});

test('an origin that hangs is given up on, another is still probed, and no other row changes', async () => {
  const records = [
    ...many(10, (index) => mcpRecord(`/hangs/${index}`)),
    { ...mcpRecord(''), endpoint: 'https://api.probed.test/' },
  ];
  const { lab, audit } = await publish(
    records,
    { 'POST /hangs/*': { fault: 'hang' } },
    { 'mcp-server': { 'api/': {} } },
  );
  const report = await audit({ timeout: 2 });
  expect(probesIn(lab).filter(({ url }) => url.includes('hangs'))).toHaveLength(LIMITS.endpointTimeouts);
  expect(rowOf(report, 'endpoints.mcp.initialize-result').examined).toBe(1);
  await expectReplays(report);
  const others = ({ results }) => results.filter(({ profile }) => profile !== 'endpoints');
  expect(others(report)).toEqual(others(await audit({ endpoints: false })));
});

test.each([
  ['very many values', { skills: many(300_000, () => ({})) }],
  ['many values under a very long name', { skills: [], security: [{ ['k'.repeat(500_000)]: many(15_000, () => 1) }] }],
])('a small card of %s is refused, not examined', async (_, members) => {
  const body = JSON.stringify({ name: 'a', ...members });
  const { audit } = await publish([{ type: 'a2a', endpoint: 'https://probed.test/card.json' }], {
    '/card.json': { body },
  });
  expect(reasonsByCheck(await audit(), 'inconclusive')).toEqual({ 'endpoints.a2a.card-found': ['limit-exceeded'] });
});

test('an output schema too large to compile quickly is undecided', async () => {
  const properties = Object.fromEntries(many(LIMITS.outputSchemaValues, (index) => [`p${index}`, {}]));
  const tools = [{ name: 'a', inputSchema: { type: 'object' }, outputSchema: { type: 'object', properties } }];
  const { audit } = await publish([mcpRecord()], {}, { 'mcp-server': { '/mcp': { tools } } });
  expect(reasonsByCheck(await audit(), 'inconclusive')).toEqual({ 'endpoints.mcp.output-schema': ['limit-exceeded'] });
});

test('junk in any place of any document is a finding, never an error', async () => {
  const lab = await labWith('agentroot-live');
  const site = lab.site('agentroot-live');
  const keys = [
    '/agent/.well-known/agent-card.json',
    '/a2a/.well-known/agent-card.json',
    '/.well-known/agent-skills/index.json',
    '/.well-known/jwks.json',
  ];
  const originals = keys.map((key) => structuredClone(site.json(key)));
  const spoil = (value, depth, junk) => {
    if (depth === 0 || typeof value !== 'object') return depth === 0 ? junk : value;
    const spoilt = Object.entries(value).map(([name, item]) => [name, spoil(item, depth - 1, junk)]);
    return Array.isArray(value) ? spoilt.map(([, item]) => item) : Object.fromEntries(spoilt);
  };
  for (const junk of [null, 7, '\ud800', [[]], { toString: 1 }]) {
    for (const depth of [1, 2, 3]) {
      for (const [index, key] of keys.entries()) site.setRoute(key, { json: spoil(originals[index], depth, junk) });
      const report = await auditScenario(lab, 'agentroot-live');
      expect([report.verdict, reasonsByCheck(report, 'error')]).toEqual(['pass', {}]);
      expect(reasonsByCheck(report, 'fail')).not.toEqual({});
    }
  }
});
