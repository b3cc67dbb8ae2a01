import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { generateKey } from '../crypto/signer.js';
import { assay, scratchDirectory } from '../testing/cli.js';

const cwd = scratchDirectory({ key: generateKey() });

const URLS = '--report-url=https://a.test/r --status-url=https://a.test/s';
// With no target, or one that is not a name, `check` cannot reach the network whatever it makes of the file.
const COMMANDS = {
  verify: 'verify FILE',
  sign: 'sign FILE --key=key --out=out',
  diff: 'diff FILE FILE',
  attest: 'attest FILE --key=key --domain=a.test',
  issue: `badge issue FILE --key=key --out=badges ${URLS}`,
  revoke: 'badge revoke FILE --key=key --status=FILE',
  baseline: 'lint v=ar1 --baseline=FILE',
  config: 'check --config=FILE',
};

/** What the command says as it refuses the text, with a heap of 512 MB. */
async function refusalOf(command, file, text) {
  if (text !== undefined) writeFileSync(join(cwd, file), text);
  const env = { NODE_OPTIONS: '--max-old-space-size=512' };
  const { code, stderr } = await assay(command.replaceAll('FILE', file).split(' '), { cwd, env });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^assay: .*\n$/)]);
  return stderr;
}

const many = (item, count) => `[${`${item},`.repeat(count - 1)}${item}]`;
const JUST_UNDER = LIMITS.signedValues - 100;

describe('a file of 20 million values', () => {
  writeFileSync(join(cwd, 'huge.json'), many('{}', 20_000_000));

  test.each(Object.entries(COMMANDS))('%s gives the one refusal', async (_, command) => {
    expect(await refusalOf(command, 'huge.json')).toMatch(
      /^assay: cannot read huge.json: the document is past the limit of 2,000,000 JSON values/,
    );
  });
});

describe('a file within that limit', () => {
  const faulty = many('{}', JUST_UNDER / 2);
  const zeros = many('0', JUST_UNDER);
  const report = `{"format":1,"kind":"audit","run":{},"results":${faulty}}`;
  const repeated = `{"kind":"baseline","format":1,"results":[],"run":{},"agents":${zeros},"a":1,"a":2}`;

  test.each(
    [
      ['sign', report, 'is damaged'],
      ['diff', report, 'is damaged'],
      ['baseline', `{"kind":"baseline","format":1,"known":${zeros}}`, 'is not'],
      ['baseline', repeated, 'is written twice'],
      ['issue', repeated, 'is written twice'],
      ['attest', repeated, 'is past the limit'],
      ['baseline', `${'\n'.repeat(60_000_000)}{"a"}`, ':60000001: not JSON'],
    ].map(([name, text, cause]) => ({ name, text, cause })),
  )('$name finds that it $cause', async ({ name, text, cause }) => {
    expect(await refusalOf(COMMANDS[name], 'faulty.json', text)).toContain(cause);
  });
});

describe.each([
  ['--config', COMMANDS.config],
  ['--manifest', 'check a.test --resolver=127.0.0.1:0 --manifest=FILE'],
  ['lint', 'lint FILE'],
])('YAML given to %s', (_, command) => {
  test.each([
    ['many bytes', () => `a: "${'x'.repeat(60_000_000)}"`, 'bytes in a YAML file'],
    ['many values', () => `a: ${many('0', 2_000_000)}`, 'tokens in a YAML file'],
  ])('is refused for %s', async (_, text, limit) => {
    expect(await refusalOf(command, 'large.yaml', text())).toContain(limit);
  });
});

test('the fullest YAML that is allowed can be read', async () => {
  const text = `a: ${many('[]', Math.floor(LIMITS.yamlTokens / 3) - 10)}`;
  expect(await refusalOf(COMMANDS.config, 'full.yaml', text)).toContain('"a" is not a flag');
});
