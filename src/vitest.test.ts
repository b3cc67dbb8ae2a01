import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from './base/package.js';
import { start, workspace } from './testing/cli.js';
import { serveSamples } from './testing/sample-reports.js';

test("each check is a test in an implementer's own run", async () => {
  const { lab } = await serveSamples();
  const { cwd, read, write } = workspace({ 'package.json': { name: 'implementer' } });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(packagePath('.'), join(cwd, 'node_modules/agent-assay'));
  symlinkSync(packagePath('node_modules/vitest'), join(cwd, 'node_modules/vitest'));
  const known = [{ target: 'missing.test', check: 'agentroot.zone.status' }];
  write('baseline.json', { format: 1, kind: 'baseline', known });
  write(
    'conformance.test.mjs',
    `import { describeConformance } from 'agent-assay/vitest';
    import { beforeAll } from 'vitest';
    const lab = ${JSON.stringify(lab.options)};
    let started;
    beforeAll(() => { started = lab; });
    const options = { resolver: lab.resolver, network: () => started, endpoints: false, baseline: 'baseline.json' };
    for (const name of ['passing', 'failing', 'busy', 'nothing', 'missing']) describeConformance(name + '.test', options);`,
  );
  const args = [packagePath('node_modules/vitest/vitest.mjs'), 'run', '--reporter=json', '--outputFile=out.json'];
  const { code } = await start(process.execPath, args, { cwd }).finished;
  const file = JSON.parse(read('out.json')).testResults[0];
  const tests = file.assertionResults;
  const having = (status) =>
    tests.filter((one) => one.status === status).map((one) => `${one.ancestorTitles[0]} ${one.title.split(':')[0]}`);

  expect(file.message).toBe('');
  expect(code).toBe(1);
  expect(new Set(having('failed'))).toEqual(
    new Set([
      'failing.test agentroot.zone.domain-matches',
      'failing.test agentroot.record.mcp-transport',
      'busy.test something is published and could be examined',
      'busy.test agentroot.zone.status',
      'nothing.test something is published and could be examined',
    ]),
  );
  expect(having('passed')).toContain('passing.test agentroot.zone.status');
  expect(having('skipped')).toEqual(
    expect.arrayContaining(['missing.test agentroot.zone.status', 'passing.test duadp.srv.present']),
  );
  const failure = tests.find(({ status, title }) => status === 'failed' && title.includes('mcp-transport'));
  expect(failure.failureMessages[0]).toMatch(/found +"websocket"[\s\S]*fix +Set/);
  expect(failure.failureMessages[0]).toContain('entry "timetables"');
  const undecided = tests.find(({ status, title }) => status === 'failed' && title.includes('zone.status'));
  expect(undecided.failureMessages[0]).toMatch(/trouble +probably the publisher's\nnext +Try again later/);
});
