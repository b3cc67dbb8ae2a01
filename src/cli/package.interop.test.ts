import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { loadScenarios } from '../lab/lab.js';
import { scratchDirectory, start } from '../testing/cli.js';
import { writeExamples } from '../testing/docs.js';
import { labOf } from '../testing/scenarios.js';

const INSTALL_TIME = 900_000;
const scratch = scratchDirectory();
const scenarios = loadScenarios();
const lab = await labOf([
  { name: 'example', domain: 'example.com', base: scenarios.find(({ name }) => name === 'demo-harbour') },
  { name: 'auditor', domain: 'audit.example', dns: { '@ A': '127.0.0.1' } },
  ...scenarios,
]);

async function run(cwd, program, ...args) {
  const { code, stdout, stderr } = await start(program, args, { cwd }).finished;
  expect(code, `${program} ${args.join(' ')}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

const blocksIn = (file, language) =>
  [...readFileSync(packagePath(file), 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(
    (match) => match[1],
  );

describe('the packed package, installed elsewhere', () => {
  const project = join(scratch, 'project');

  beforeAll(async () => {
    const packed = await run(
      packagePath(''),
      'npm',
      'pack',
      '--ignore-scripts',
      '--json',
      '--pack-destination',
      scratch,
    );
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
    const tarball = join(scratch, /"filename": "(.*?)"/.exec(packed)[1]);
    await run(project, 'npm', 'install', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', tarball);
    // SQLite takes minutes to compile, and has been compiled for this checkout already.
    const binary = 'node_modules/better-sqlite3/build/Release/better_sqlite3.node';
    cpSync(packagePath(binary), join(project, binary));
  }, INSTALL_TIME);

  test('runs the demo, twice', { timeout: 300_000 }, async () => {
    for (let round = 0; round < 2; round++)
      expect(await run(project, 'npx', 'assay', 'demo')).toContain('\nVerified.\n');
    for (const page of ['harbour.html', 'broken.html', 'site/index.html'])
      expect(existsSync(join(project, 'assay-demo', page))).toBe(true);
  });

  test('runs the commands of the README and of two guides', { timeout: 300_000 }, async () => {
    writeExamples('ecosystem-reports', project);
    writeFileSync(join(project, 'lab.flags'), '');
    const commands = ['README.md', 'docs/guides/auditors.md', 'docs/guides/ecosystem-reports.md']
      .flatMap((page) => blocksIn(page, 'sh'))
      .filter((block) => /^assay (?!lab)/m.test(block));
    const hosted = ({ url }) => ({
      body: readFileSync(join(project, 'www', new URL(url, 'https://a').pathname), 'utf8'),
    });
    lab.site('auditor').handle('/*', hosted);
    // The lab's flags make every run a staging one.
    const alias = `assay() { case "$1 $2" in
      check*|crawl*|verify*) node_modules/.bin/assay "$@" ${lab.flags.join(' ')};;
      certify*) node_modules/.bin/assay "$@" --staging ${lab.flags.join(' ')};;
      *) node_modules/.bin/assay "$@";; esac; }`;
    const printed = await run(project, 'bash', '-ec', [alias, ...commands].join('\n'));
    for (const text of [
      'PASS  example.com',
      'badges/example.com/duadp/translator.json',
      'not revoked, and valid until',
      '13 targets: 8 pass, 2 fail, 0 inconclusive, 2 absent, 1 excluded.',
      '1. harbour.test  translator',
      'No regression in 14 targets: 1 new.',
      'as signed: summary.json',
    ]) {
      expect(printed).toContain(text);
    }
  });

  test("runs the library's examples", { timeout: 300_000 }, async () => {
    const printed = [];
    for (const example of blocksIn('docs/library.md', 'js')) {
      writeFileSync(join(project, 'example.js'), `const network = ${JSON.stringify(lab.options)};\n${example}`);
      printed.push(await run(project, process.execPath, 'example.js'));
    }
    expect(printed).toEqual([
      'pass\nfail\n',
      expect.stringMatching(/^translator org-verified verified https:/),
      expect.stringContaining("[ 'example.com translator' ]"),
      expect.stringMatching(/^(?:pass|verified)\n$/),
    ]);
  });

  test('has types that hold without our development dependencies', async () => {
    const source = `import { audit, type Report, search } from 'agent-assay';
      const report: Report = await audit('example.com', { only: ['agentroot'] });
      // @ts-expect-error: a tier is one of three words
      await search({ db: report.target, minTier: 'gold' });`;
    writeFileSync(join(project, 'typed.ts'), source);
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
    await run(
      project,
      process.execPath,
      packagePath('node_modules/typescript/bin/tsc'),
      ...options,
      '--typeRoots',
      packagePath('node_modules/@types'),
      'typed.ts',
    );
  });
});
