import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assay, scratchDirectory } from '../testing/cli.js';
import { serveSamples } from '../testing/sample-reports.js';
import { gate } from './gate/gate.js';
import { lineHashes } from './line-hashes.js';
import { renderSarif } from './sarif.js';

const samples = await serveSamples();

const runOf = async (...names) =>
  JSON.parse(renderSarif(await Promise.all(names.map(async (name) => gate(await samples.report(name)))))).runs[0];
const hashesOf = ({ results }) => results.map((result) => result.partialFingerprints.primaryLocationLineHash);

// The expected values are those in the tests of github/codeql-action, src/fingerprints.test.ts.
test("line hashes are GitHub's", () => {
  expect(lineHashes('')).toEqual(['c129715d7a2bc9a3:1']);
  for (const ending of ['\n', '\r', '\r\n']) {
    expect(lineHashes([' a', 'b', '  \t\tc', ' d'].join(ending)).join(' ')).toBe(
      '271789c17abda88f:1 54703d4cd895b18:1 180aee12dab6264:1 a23a3dc5e078b07b:1',
    );
  }
  expect(lineHashes('Lorem ipsum dolor sit amet.\n'.repeat(10)).slice(4, 7).join(' ')).toBe(
    'a7f2ff13bc495cf2:5 a7f2ff13bc495cf2:6 a7f2ff1481e87703:1',
  );
});

test('each finding of an audit has a hash of its own, and the same one next time', async () => {
  const hashes = hashesOf(await runOf('hostile', 'failing'));
  expect(hashes.length).toBeGreaterThan(10);
  expect(new Set(hashes).size).toBe(hashes.length);
  for (const hash of hashes) expect(hash).toMatch(/^[0-9a-f]{16}:1$/);
  expect(hashesOf(await runOf('hostile', 'failing'))).toEqual(hashes);
});

async function linted(indent) {
  const cwd = scratchDirectory();
  const records = ['a', 'b'].map((id) => ({ type: 'mcp', id, name: id, description: id, transport: 'websocket' }));
  const text = JSON.stringify({ domain: 'a.test', records }, null, indent);
  writeFileSync(join(cwd, 'agentroot.json'), text);
  const { results } = JSON.parse((await assay(['lint', 'agentroot.json', '--format=sarif'], { cwd })).stdout).runs[0];
  return { text, results: results.filter(({ ruleId }) => ruleId === 'agentroot.record.mcp-transport') };
}

test("a linted file's findings have the hashes of their lines", async () => {
  const { text, results } = await linted(2);
  const lines = results.map(({ locations }) => locations[0].physicalLocation.region.startLine);
  expect(lines).toEqual([9, 16]);
  expect(hashesOf({ results })).toEqual(lines.map((line) => lineHashes(text)[line - 1]));
});

test('two findings of one rule on one line stay two alerts', async () => {
  expect(new Set(hashesOf(await linted(0))).size).toBe(2);
});

test.each([
  [['passing', 'busy'], true, 'warning'],
  [['busy', 'failing', 'nothing'], true, 'warning'],
  [['busy', 'nothing'], false, 'error'],
])('for %j, executionSuccessful is %s, and the undecided target is still named', async (names, isSuccess, level) => {
  const [{ executionSuccessful, toolExecutionNotifications: said }] = (await runOf(...names)).invocations;
  expect(executionSuccessful).toBe(isSuccess);
  expect(said.find(({ message }) => message.text.startsWith('busy.test: '))).toMatchObject({ level });
  expect(said.some((one) => one.level === 'error')).toBe(!isSuccess);
});
