import { expect, test } from 'vitest';
import { TOOL } from '../base/package.js';
import { silentResolver } from '../testing/badges.js';
import { assay } from '../testing/cli.js';

const resolver = await silentResolver();

test('help and the version exit 0', async () => {
  expect(await assay(['--version'])).toMatchObject({ code: 0, stdout: `${TOOL.version}\n` });
  expect(await assay(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/check .*\n(?:.*\n)* +lint /),
  });
});

test.each([
  [[], 'Usage: assay'],
  [['chekc'], 'Did you mean'],
  [['check'], 'name a domain'],
  [['check', 'agentroot.json'], '`assay lint` checks files'],
  [['check', 'not a domain'], 'neither a domain nor an HTTPS URL'],
  [['check', 'a.test', '--timeout', 'soon'], 'It takes a number'],
  [['check', 'a.test', '--resolver', '127.0.0.1:99999'], 'is not a port'],
  [['check', 'a.test', '--ca', 'missing.pem'], 'cannot read missing.pem: no such file'],
  [['checks', 'agentroot.nothing'], 'no check matches'],
])('assay %j exits 2 with a message and no stack trace', async (args, message) => {
  const { code, stdout, stderr } = await assay(args[0] === 'check' ? [...args, '--resolver', resolver.address] : args);
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('checks lists by prefix, and explains an id', async () => {
  const listed = (await assay(['checks', 'agentroot.subdomain'])).stdout.trim().split('\n');
  expect(listed.map((line) => line.split(' ')[0])).toEqual(
    ['list', 'label', 'announced'].map((name) => `agentroot.subdomain.${name}`),
  );
  expect((await assay(['checks', 'agentroot.record.mcp-transport'])).stdout).toMatch(
    /source +AgentRoot.*\n(?:.*\n)* +fix +Set "transport"/,
  );
});
