import { expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { lint } from '../../audit/lint/lint.js';
import { writeFolder } from '../../testing/as-folder.js';
import { scratchDirectory } from '../../testing/cli.js';
import { watched } from '../../testing/clients.js';
import { plainSite, worldOf } from '../../testing/crawls.js';
import { registryIn } from '../../testing/registries.js';
import { labOf, reasonsByCheck } from '../../testing/scenarios.js';

const profile = ['aid'];
const FALLBACK = { v: 'aid2', uri: 'https://example.test/api', p: 'openapi' };

test('a domain that publishes nothing costs a sweep one question, and a probe one GET for this profile', async () => {
  const { lab, run, requestsTo } = await worldOf(plainSite('none'), { name: 'some', base: 'aid-proof' });
  const { result, all } = await watched(lab, () => run(['none.test', 'some.test'], { profile, dnsOnly: true }));
  expect(result).toMatchObject({ 'none.test': { verdict: 'absent' }, 'some.test': { verdict: 'pass' } });
  expect(all.filter(({ name }) => name?.endsWith('none.test'))).toMatchObject([{ name: '_agent.none.test' }]);

  await run(['none.test'], { profile, again: true });
  const paths = requestsTo('none.test').map(({ path }) => path);
  expect(paths.filter((path) => path !== '/robots.txt')).toEqual(['/.well-known/agent']);
});

test('the registry lists an entry with the tier that it proves, until its proof stops holding', async () => {
  const world = await worldOf({ name: 'some', base: 'aid-proof' });
  const { check, index } = await registryIn(world);
  const proven = () => index.search({}).agents.filter(({ provenTier }) => provenTier === 'org-verified');
  await check('some.test');
  expect(proven()).toMatchObject([{ domain: 'some.test', profile: 'aid' }]);
  world.lab.site('some').handle('GET api/mcp', () => ({ status: 401 }));
  await check('some.test');
  expect(proven()).toEqual([]);
});

test.each([
  [FALLBACK, 'pass', ['_agent.example.test. 300 IN TXT "v=aid2;u=https://example.test/api;p=openapi"']],
  [{ ...FALLBACK, s: 'one; two' }, 'pass', []],
  [{ ...FALLBACK, p: 'rest' }, 'fail', []],
])('a preview judges the fallback %j, and advises only a sound record', async (json, verdict, records) => {
  const from = scratchDirectory();
  writeFolder(from, new Map([['/.well-known/agent', Buffer.from(JSON.stringify(json))]]));
  const report = await audit('example.test', { ...(await labOf([])).options, profile, from });
  expect([report.verdict, report.run.preview.records]).toEqual([verdict, records]);
  expect(reasonsByCheck(report, 'fail')).toMatchObject({ 'aid.record.has-auth': ['missing'] });
});

test('lint knows a fallback by its content, and not by the word "agent" in a name', async () => {
  const [report] = await lint({ name: 'agent', content: JSON.stringify({ ...FALLBACK, a: 'bearer' }, null, 1) });
  expect(report.results.flatMap(({ outcome, findings }) => (outcome === 'fail' ? findings : []))).toMatchObject([
    { subject: 'agent#/a', line: 5 },
  ]);
  await expect(lint({ name: 'my-agent.json', content: '{"title":"x"}' })).rejects.toThrow('cannot tell what');
});
