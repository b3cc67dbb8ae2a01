import { expect, test } from 'vitest';
import { auditAll } from '../../audit/auditor.js';
import { mcpRecord, outcomesOf, publish } from '../../testing/endpoints.js';
import { expectReplays, reasonsByCheck } from '../../testing/scenarios.js';

const RECORD = mcpRecord('/mcp', ['a']);
const URL = RECORD.endpoint;
const KNOWN = ['initialize', 'notifications/initialized', 'tools/list'];

const methodOf = ({ body }) => (body?.length ? JSON.parse(body.toString()).method : undefined);
const methodsIn = (lab) => lab.requests.flatMap((request) => methodOf(request) ?? []);
const error = (status, code, message = 'No', data?) => ({
  status,
  json: { jsonrpc: '2.0', id: 1, error: { code, message, data } },
});

/** A server that one unknown method breaks for good, as it does the Python SDK before 1.9.4. */
async function fragile(replies, record = RECORD, http = {}) {
  const settings = { speaks: ['initialize'], tools: ['a'], replies };
  const published = await publish([record], http, { 'mcp-server': { '/mcp': settings } });
  const server = { isBroken: false };
  published.site.handle('POST /mcp', (request) => {
    server.isBroken ||= !KNOWN.includes(methodOf(request));
    return server.isBroken ? { status: 500 } : undefined;
  });
  return { ...published, server };
}

test('a server that an unknown method would break passes, and passes again', async () => {
  const { audit, server } = await fragile();
  for (const report of [await audit(), await audit()]) {
    expect([reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([{}, {}]);
    expect(outcomesOf(report)['endpoints.mcp.declared-tools']).toBe('pass');
  }
  expect(server.isBroken).toBe(false);
});

test.each([
  ['a 500', { status: 500 }],
  ['a 500 that names the method', error(500, -32601)],
  ['an internal error', error(200, -32603, 'Could not read protocolVersion')],
  ['a 503', { status: 503 }],
  ['a 429', error(429, -32000)],
  ['a 401', error(401, -32601)],
  ['a 403', { status: 403 }],
  ['a bare 400', { status: 400 }],
  ['a bare 404', { status: 404 }],
  ['a 405', { status: 405 }],
  ['a 406', error(406, -32600)],
  ['a 421', { status: 421 }],
  ['a missing session', error(400, -32600, 'Bad Request: Missing session ID')],
  ['a list of older revisions', error(200, -32602, 'Unsupported protocol version', { supported: ['2024-10-07'] })],
  ['a page', { body: '<!doctype html><title>Protocol version</title>' }],
  ['a lost connection', { fault: 'reset' }],
  ['silence', { fault: 'hang' }],
])('%s in answer to initialize is not followed by server/discover', async (_, initialize) => {
  const { lab, audit, server } = await fragile({ initialize });
  await audit({ timeout: 2 });
  expect(methodsIn(lab)).toContain('initialize');
  expect(server.isBroken).toBe(false);
});

test('the other spelling of a URL behind a sign-in page gets initialize too', async () => {
  const { lab, audit } = await fragile({}, mcpRecord('/mcp/', ['a']), { 'POST /mcp/': { redirect: '/login' } });
  await audit();
  expect(methodsIn(lab)).toEqual(['initialize', 'initialize']);
});

test('nothing is asked of a server that has not taken notifications/initialized', async () => {
  const { lab, audit } = await fragile({ 'notifications/initialized': { status: 429 } });
  await audit();
  expect(methodsIn(lab)).toEqual(['initialize', 'notifications/initialized']);
});

test.each([
  ['names its revision', undefined],
  ['does not know the method', error(404, -32601)],
  ['does not know the method, with status 200', error(200, -32601)],
  ['misses its headers', error(400, -32020)],
  ['misses its _meta', error(400, -32602)],
  ['refuses the version in its own words', error(400, -32600, 'Unsupported protocol version')],
  ['refuses the version in plain text', { status: 400, body: 'MCP-Protocol-Version is required' }],
  ['settles on its revision', { json: { jsonrpc: '2.0', id: 1, result: { protocolVersion: '2026-07-28' } } }],
])('a server of 2026-07-28 alone that %s passes', async (_, initialize) => {
  const settings = { speaks: ['discover'], tools: ['a'], replies: { initialize } };
  const { lab, audit } = await publish([RECORD], {}, { 'mcp-server': { '/mcp': settings } });
  const report = await audit();
  expect(methodsIn(lab)).toEqual(['initialize', 'server/discover', 'tools/list']);
  expect([reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([{}, {}]);
  expect(outcomesOf(report)['endpoints.mcp.discover-result']).toBe('pass');
});

const CARD = {
  name: 'A',
  skills: [],
  supportedInterfaces: [{ url: URL, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
};

test.each([
  ['refuses initialize and the GET after it', RECORD, 2],
  ['is asked for an A2A card and a task', { type: 'a2a', endpoint: URL }, 2],
  ['is asked for a skill', { type: 'skill', skill_md: URL }, 1],
])('no session is left on a server that opens one for every request, and %s', async (_, record, count) => {
  const { site, audit } = await publish([record], { '/.well-known/agent-card.json': { json: CARD } });
  const open = new Set();
  let opened = 0;
  site.handle('/mcp', ({ method, headers }) => {
    if (method === 'DELETE') return { status: open.delete(headers['mcp-session-id']) ? 200 : 404 };
    open.add(`s${++opened}`);
    return { status: 400, headers: { 'mcp-session-id': `s${opened}` } };
  });
  const report = await audit();
  expect([opened, open.size]).toEqual([count, 0]);
  await expectReplays(report);
});

test('a session is ended even when the audit is stopped in the middle of it', async () => {
  const { lab, site } = await publish([RECORD], {}, { 'mcp-server': { '/mcp': { tools: ['a'] } } });
  const stop = new AbortController();
  site.handle('POST /mcp', (request) => void (methodOf(request) === 'notifications/initialized' && stop.abort()));
  await expect(auditAll([site.target], lab.options, stop.signal)).rejects.toThrow('was stopped');
  expect(methodsIn(lab)).not.toContain('tools/list');
  expect(lab.requests.at(-1)).toMatchObject({ method: 'DELETE', headers: { 'mcp-session-id': 'session-1' } });
});
