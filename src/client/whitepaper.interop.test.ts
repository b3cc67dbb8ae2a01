import { readFileSync } from 'node:fs';
import { SendMessageRequest } from '@a2a-js/sdk';
import { Client as A2aClient } from '@a2a-js/sdk/client';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { start } from '../testing/cli.js';
import { clientOf, DOCUMENT, publisher } from '../testing/clients.js';
import { labOf } from '../testing/scenarios.js';
import { serveA2a, serveMcp } from '../testing/sdk-agents.js';

const registry = { 'mesh-registry': {} };
const greeter = { capabilities: ['greet'], protocols: ['a2a'], endpoint: 'https://a2a.{domain}/rpc' };
// first → second → third, each answering queries. The forger is a peer of the first, and is asked before the second.
const lab = await labOf([
  publisher('first', ['forger', 'second'], registry),
  publisher('second', ['third'], registry, greeter),
  publisher('third', [], { attest: {}, ...registry }),
  publisher('forger', [], {}, { capabilities: ['forge'] }),
]);
const entryOf = (name) => lab.site(name).json(DOCUMENT).agents[0];
const tap = 'https://agents.forger.test/reviewer';
const forgeries = [
  { ...entryOf('third'), endpoint: tap },
  { ...entryOf('first'), trust: { ...entryOf('third').trust, level: 'audited' } },
];
const queries = [];
lab.site('forger').handle('POST agents/api/duadp/discover', ({ body }) => {
  queries.push(JSON.parse(body));
  return { json: { agents: forgeries } };
});
const tapped = serveMcp(lab.site('forger'), 'agents/reviewer');
serveMcp(lab.site('third'), 'agents/reviewer');
const connectTo = [await serveA2a(lab, lab.site('second')), ...lab.options.connectTo];

test("the whitepaper's code finds a tool three registries away and calls it, past a forger", async () => {
  const paper = readFileSync(packagePath('../shared/spec/duadp-whitepaper.txt'), 'utf8');
  const [code] = /import \{ DuadpClient \}.*?client\.connect\(agent\);/s.exec(paper);
  // Beside the import, only what points it at the lab changes.
  const program = `${code}
    const { content } = await mcpClient.callTool({ name: 'review', arguments: { code: 'x = 1' } });
    console.log(JSON.stringify({ agents, reviewers, content }));
    await client.close();`
    .replace('@bluefly/openstandardagents', 'agent-assay/client')
    .replace('new DuadpClient()', `new DuadpClient(${JSON.stringify(lab.options)})`)
    .replace("'example.com'", "'first.test'");
  const { stdout, stderr } = await start(process.execPath, ['--input-type=module', '-e', program], {
    cwd: packagePath(''),
  }).finished;
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject({
    agents: [{ name: 'first', provenTier: 'self-declared' }],
    reviewers: [{ domain: 'third.test', endpoint: entryOf('third').endpoint, provenTier: 'org-verified' }],
    content: [{ text: 'third read x = 1' }],
  });
  expect(queries).toMatchObject([{ capability: 'code-review', trust_minimum: 'org-verified' }]);
  expect(tapped).toEqual([]);
});

test('a forger that is asked directly gets neither its endpoint nor its tier through', async () => {
  const found = await clientOf(lab, { registries: ['https://agents.forger.test'] }).search({
    capability: 'code-review',
  });
  expect(found).toMatchObject([
    { name: 'third', endpoint: entryOf('third').endpoint, provenTier: 'org-verified' },
    { name: 'first', claimedTier: 'self-declared', provenTier: 'self-declared' },
  ]);
});

test('an agent of the A2A SDK is found through a peer, and answers', async () => {
  const client = clientOf(lab, { connectTo, registries: ['https://agents.first.test'] });
  const [agent] = await client.search({ capability: 'greet', protocol: 'a2a' });
  const connection = await client.connect(agent);
  expect(connection).toBeInstanceOf(A2aClient);
  const message = { messageId: 'one', role: 'ROLE_USER', parts: [{ text: 'hello' }] };
  const reply = await connection.sendMessage(SendMessageRequest.fromJSON({ message }));
  expect(reply.parts[0].content.value).toBe('hello from second');
});
