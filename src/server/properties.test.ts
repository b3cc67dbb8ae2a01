import { request } from 'node:http';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonIn } from '../base/values.js';
import { labWith } from '../testing/scenarios.js';
import { startServe } from '../testing/serve.js';

const lab = await labWith('agentroot-good', 'duadp-good');
// Whatever name or address is generated, a connection for it goes to the lab.
const toLab = ['--connect-to', `::127.0.0.1:${lab.httpsPort}`];
const served = await startServe([
  '--exempt',
  '127.0.0.1',
  '--peer',
  'https://agents.duadp-good.test',
  ...toLab,
  ...lab.flags,
]);
await Promise.all(['agentroot-good.test', 'duadp-good.test'].map((domain) => served.post('/api/submit', { domain })));
const { report } = (await served.get('/api/v1/domains/duadp-good.test')).json;

const { paths } = (await served.get('/openapi.json')).json;
const described = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { parameters = [] }]) => [
    method.toUpperCase(),
    path,
    parameters.map(({ name }) => name),
  ]),
);
const ROUTES = [
  ...described,
  ['GET', '/search', ['q', 'capability', 'protocol', 'min_tier', 'limit', 'cursor']],
  ['GET', '/verify', ['url']],
  ['POST', '/check', []],
  ...['/', '/robots.txt', '/domain/{domain}', '/report/{id}', '/{domain}'].map((path) => ['GET', path, []]),
];

const text = fc.oneof(
  fc.constantFrom(
    'agentroot-good.test',
    'duadp-good.test',
    'none.test',
    report,
    'https://duadp-good.test/a?b=%',
    'fare-rules',
  ),
  fc.constantFrom('translate', 'mcp', 'skill', 'audited', 'true', '1', '0', '-1', '100', '1e999', '1000000', ''),
  fc.constantFrom(
    '"',
    "' OR 1=1 --",
    'a AND',
    'NEAR(',
    '*',
    'name:',
    '\0',
    '__proto__',
    '<script>',
    '..',
    'a'.repeat(3000),
  ),
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.jsonValue({ maxDepth: 1 }).map((value) => Buffer.from(JSON.stringify(value)).toString('base64url')),
);
const value = fc.oneof(
  { arbitrary: text, weight: 4 },
  fc.boolean(),
  fc.integer(),
  fc.array(text, { maxLength: 2 }),
  fc.jsonValue({ maxDepth: 2 }),
);
const some = (names, of) => fc.record(Object.fromEntries(names.map((name) => [name, of])), { requiredKeys: [] });
const mostly = (sound) => fc.oneof({ arbitrary: sound, weight: 5 }, value);

const input = some(['q', 'domain', 'capability', 'cursor', 'limit'], value);
const skill = mostly(fc.constantFrom('search_agents', 'get_domain', 'check_domain'));
const rpc = (methods, params) =>
  fc.record({
    jsonrpc: fc.constant('2.0'),
    id: mostly(fc.nat()),
    method: mostly(fc.constantFrom(...methods)),
    params: mostly(params),
  });
const part = fc.oneof(
  fc.record({ text: value }),
  fc.tuple(skill, input).map(([skill, rest]) => ({ data: { skill, ...rest } })),
);
const BODIES = {
  '/mcp': rpc(
    ['tools/call', 'tools/list', 'initialize', 'subscriptions/listen'],
    fc.record({ name: skill, arguments: mostly(input) }),
  ),
  '/a2a': rpc(
    [
      'SendMessage',
      'SendStreamingMessage',
      'SubscribeToTask',
      'ListTasks',
      'CancelTask',
      'message/send',
      'message/stream',
    ],
    fc.record({
      id: value,
      message: mostly(fc.record({ messageId: text, parts: mostly(fc.array(mostly(part), { maxLength: 2 })) })),
    }),
  ),
  '/api/duadp/discover': fc.record(
    {
      capability: mostly(text),
      federate: mostly(fc.boolean()),
      max_results: mostly(fc.nat()),
      protocols: mostly(fc.array(text)),
    },
    { requiredKeys: ['capability'] },
  ),
};

const headers = fc.record(
  {
    'content-type': fc.oneof(
      { arbitrary: fc.constant('application/json'), weight: 6 },
      fc.constantFrom('text/plain', 'application/x-www-form-urlencoded', ';'),
    ),
    accept: fc.constantFrom('application/json, text/event-stream', 'application/json, text/event-stream', 'text/html'),
    'a2a-version': fc.constantFrom('1.0', '1.0', '0.3', 'é'),
    'accept-encoding': fc.constantFrom('identity', ';q='),
    'duadp-timeout-ms': fc.constantFrom('0', '1', '-1', '9'.repeat(400)),
  },
  { requiredKeys: ['content-type', 'accept'] },
);

/** Not `fetch`, which would mend the path. */
function send(options, body) {
  return new Promise((resolve, reject) => {
    const sent = request(served.address, options, async (response) =>
      resolve({
        status: response.statusCode,
        type: response.headers['content-type'],
        text: (await response.toArray()).join(''),
      }),
    );
    sent.on('error', reject).end(body);
  });
}

test('the description lists every route of the API', () => {
  expect(described.length).toBeGreaterThan(25);
});

test.each(ROUTES)('%s %s gives no 5xx, and no stack trace', async (method, template, names) => {
  const segment = fc.oneof(
    { arbitrary: text.map(encodeURIComponent), weight: 9 },
    fc.constantFrom('%', '%E0%A4', '%00'),
  );
  const query = fc.array(fc.tuple(fc.constantFrom('other', ...names), text), { maxLength: 3 });
  const json = mostly(BODIES[template] ?? some(['domain', 'manifest_url'], value)).map((sent) => JSON.stringify(sent));
  const body = fc.oneof({ arbitrary: json, weight: 9 }, text, fc.constant('['.repeat(30_000) + ']'.repeat(30_000)));
  const property = fc.asyncProperty(
    segment,
    segment,
    query,
    headers,
    body,
    async (first, second, pairs, given, sent) => {
      const path = `${template.replace(/{\w+}/, () => first).replace(/{\w+}/, () => second)}?${new URLSearchParams(pairs)}`;
      const answer = await send({ method, path, headers: given }, method === 'POST' ? sent : undefined);
      expect(answer.status, answer.text).toBeLessThan(500);
      expect(answer.text).not.toMatch(/\.js:\d+|failed to answer/);
      if (answer.status >= 400 && !answer.type.startsWith('text/html'))
        expect(jsonIn(answer.text)).toHaveProperty('error');
    },
  );
  await fc.assert(property, { seed: 15, numRuns: method === 'POST' ? 150 : 40 });
  expect(served.logs().filter(({ level }) => level === 'error')).toEqual([]);
});
