import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { Client } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test } from 'vitest';
import { Network } from '../net/network.js';
import { clientOf, publisher } from '../testing/clients.js';
import { publish } from '../testing/endpoints.js';
import { closedAfterUse } from '../testing/lifetime.js';
import { labOf } from '../testing/scenarios.js';
import { serveMcp } from '../testing/sdk-agents.js';
import { endpointOf } from './connect.js';

const lab = await labOf([
  publisher('signed', [], { attest: {} }),
  publisher('plain'),
  publisher('both', [], {}, { protocols: ['mcp', 'a2a'] }),
  publisher('older'),
  publisher('oldest'),
  publisher('newest'),
  publisher('silent'),
  publisher('astray', [], {}, { endpoint: 'https://agents.broken.test/reviewer' }),
  { ...publisher('broken'), dnssec: 'expired' },
]);
const seen = Object.fromEntries(
  ['signed', 'plain', 'both', 'broken'].map((name) => [name, serveMcp(lab.site(name), 'agents/reviewer')]),
);
const agentOf = async (client, name) => (await client.discover(`${name}.test`))[0];
const connect = async (client, name, options) => client.connect(await agentOf(client, name), options);

test("the connection is the SDK's own client, has credentials for one agent alone, and ends with the client", async () => {
  const client = clientOf(lab);
  const connection = await connect(client, 'signed', { token: 'sesame', headers: { 'X-Key': 'k' } });
  expect(connection).toBeInstanceOf(Client);
  const { content } = await connection.callTool({ name: 'review', arguments: { code: 'this' } });
  expect(content).toEqual([{ type: 'text', text: 'signed read this' }]);
  expect(new Set(seen.signed.map((headers) => `${headers.authorization} ${headers['x-key']}`))).toEqual(
    new Set(['Bearer sesame k']),
  );
  await connect(client, 'signed');
  expect(seen.signed.at(-1)).not.toHaveProperty('authorization');
  await client.close();
  await expect(connection.callTool({ name: 'review', arguments: { code: 'that' } })).rejects.toThrow();
});

test('credentials do not follow a redirect to another origin', async () => {
  const keys = [];
  const site = lab.site('both');
  const card = {
    name: 'Both',
    skills: [],
    supportedInterfaces: [{ url: 'https://agents.both.test/rpc', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  };
  site.handle('agents/reviewer/.well-known/agent-card.json', ({ headers }) => {
    keys.push(headers['x-key']);
    return { status: 307, headers: { location: 'https://agents.plain.test/card.json' } };
  });
  lab.site('plain').handle('agents/card.json', ({ headers }) => {
    keys.push(headers['x-key']);
    return { json: card };
  });
  const client = clientOf(lab);
  expect(await connect(client, 'both')).toBeInstanceOf(Client);
  const [agent] = await client.search({ protocol: 'a2a' });
  expect(await client.connect(agent, { headers: { 'x-key': 'k' } })).toHaveProperty('sendMessage');
  expect(keys).toEqual(['k', undefined]);
});

test("credentials do not go to a card's interface at another origin", async () => {
  const url = 'https://agents.plain.test/rpc';
  const supportedInterfaces = [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }];
  const tokens = [];
  const answer = (json) => (request) => {
    tokens.push(request.headers.authorization);
    return { json };
  };
  const card = { name: 'Both', skills: [], supportedInterfaces };
  lab.site('both').handle('agents/reviewer/.well-known/agent-card.json', answer(card));
  lab.site('plain').handle('POST agents/rpc', answer({ jsonrpc: '2.0', id: 1, result: { id: 'a' } }));
  const connection = await connect(clientOf(lab), 'both', { protocol: 'a2a', token: 'sesame' });
  expect(await connection.getTask({ id: 'a' })).toMatchObject({ id: 'a' });
  expect(tokens).toEqual(['Bearer sesame', undefined]);
});

test('server/discover, which can harm a server, is sent only to one that asks for its revision', async () => {
  const client = clientOf(lab);
  const methodsAt = async (legacy) => {
    const requests = serveMcp(lab.site('newest'), 'agents/reviewer', legacy);
    expect((await (await connect(client, 'newest')).listTools()).tools).toMatchObject([{ name: 'review' }]);
    return requests.map((headers) => headers['mcp-method']);
  };
  expect(await methodsAt('stateless')).not.toContain('server/discover');
  expect((await methodsAt('reject')).slice(0, 2)).toEqual([undefined, 'server/discover']);
});

test('servers with sessions, and with the older transport, are reached', async () => {
  const server = () => new McpServer({ name: 'earlier', version: '1.0.0' });
  const sessions = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server().connect(sessions);
  lab.site('older').handle('agents/reviewer', async ({ req, res, body }) => {
    await sessions.handleRequest(req, res, body.length > 0 ? JSON.parse(body) : undefined);
    return 'handled';
  });
  let stream: SSEServerTransport;
  lab.site('oldest').handle('GET agents/reviewer', async ({ res }) => {
    stream = new SSEServerTransport('/messages', res);
    await server().connect(stream);
    return 'handled';
  });
  lab.site('oldest').handle('POST agents/messages', async ({ req, res, body }) => {
    await stream.handlePostMessage(req, res, JSON.parse(body));
    return 'handled';
  });
  const client = clientOf(lab);
  for (const name of ['older', 'oldest']) expect(await (await connect(client, name)).ping()).toEqual({});
});

test("the tier and the endpoint are the publisher's, whatever the caller's copy says", async () => {
  const client = clientOf(lab, { trustMinimum: 'org-verified' });
  const [plain, signed] = [await agentOf(client, 'plain'), await agentOf(client, 'signed')];
  await expect(client.connect({ ...plain, provenTier: 'audited' })).rejects.toThrow('its proven tier is self-declared');
  await expect(client.connect({ ...signed, endpoint: plain.endpoint })).rejects.toThrow('publishes another endpoint');
  await expect(client.connect({ ...signed, identity: 'other' })).rejects.toThrow('does not publish it');
  await expect(client.connect(signed, { protocol: 'a2a' })).rejects.toThrow('no A2A endpoint');
  expect(seen.plain).toEqual([]);
});

test('a proof that ended while the site was being read does not count', () => {
  const agent = { name: 'late', provenTier: 'org-verified', provenUntil: new Date(Date.now() - 1).toISOString() };
  const site = { listed: [{ agent, endpoints: [{ kind: 'mcp', url: 'https://late.test/' }] }] };
  expect(() => endpointOf(agent, site, 'org-verified', ['mcp'])).toThrow('its proven tier is self-declared');
});

test('a stdio command is never started', async () => {
  const { lab: own } = await publish([{ type: 'mcp', transport: 'stdio', install: { command: 'true' } }]);
  await expect(connect(clientOf(own), 'probed')).rejects.toThrow('a stdio command is never started');
});

test('an address with broken DNSSEC is not dialled', async () => {
  await expect(connect(clientOf(lab), 'astray')).rejects.toThrow('DNSSEC is broken');
  expect(seen.broken).toEqual([]);
});

test("an SDK's requests pass the address guard, and are never plain HTTP", async () => {
  const network = closedAfterUse(new Network({ ...lab.options, allowPrivate: false }));
  const fetcher = closedAfterUse(await network.fetcher(async () => network.open().dns));
  const fetch = fetcher.fetchWith('', {});
  await expect(fetch('https://agents.plain.test/reviewer')).rejects.toThrow('a loopback address');
  await expect(fetch('http://agents.plain.test/reviewer')).rejects.toThrow('plain HTTP');
});

test('an abort ends the attempt, and hangs up', async () => {
  const stop = new AbortController();
  let socket: Socket;
  lab.site('silent').handle('agents/reviewer', ({ req }) => {
    socket = req.socket;
    stop.abort();
    return new Promise(() => {});
  });
  await expect(connect(clientOf(lab), 'silent', { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' });
  await expect.poll(() => socket.destroyed, { timeout: 20_000 }).toBe(true);
});
