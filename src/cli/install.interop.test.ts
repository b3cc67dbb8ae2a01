import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { scratchDirectory, start } from '../testing/cli.js';

const timeout = 900_000;
const scratch = scratchDirectory();

// Debian has no Node that npm 12 runs on. It is not the one that runs this test, so that their bindings differ.
const NODE = process.version.startsWith('v24.') ? 'nodejs>=22.22.2,<23' : 'nodejs>=24.15,<25';
const env = {
  // `npm run` leaves its own settings here, the global prefix among them.
  ...Object.fromEntries(
    Object.keys(process.env).flatMap((name) => (/^npm_(?!config_registry)/.test(name) ? [[name]] : [])),
  ),
  PATH: [
    ...['global/bin', 'npm/node_modules/.bin', 'node/bin'].map((bin) => join(scratch, bin)),
    process.env.PATH,
  ].join(delimiter),
  npm_config_prefix: join(scratch, 'global'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  // SQLite is really compiled, against that Node's own headers, and unoptimised to save minutes.
  npm_config_build_from_source: 'true',
  npm_config_nodedir: join(scratch, 'node'),
  CFLAGS: '-O0',
  CXXFLAGS: '-O0',
};

const shell = (cwd, script) => start('bash', ['-ec', script], { cwd, env }).finished;

async function run(cwd, script) {
  const { code, stdout, stderr } = await shell(cwd, script);
  expect(code, `${script}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

function readmeBlock(start) {
  const blocks = readFileSync(packagePath('README.md'), 'utf8').split('```sh\n');
  return blocks.find((block) => block.startsWith(start)).split('```')[0];
}

/** An empty project, with the tarball in it. */
async function project(name) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'cp ../agent-assay-*.tgz .');
  return folder;
}

describe('with npm 12', { timeout }, () => {
  beforeAll(async () => {
    await run(scratch, `micromamba create -q -y -p ./node -c conda-forge '${NODE}'; npm install --prefix npm npm@12`);
    expect(await run(scratch, 'npm --version')).toMatch(/^12\./);
    await run(packagePath(''), `npm pack --ignore-scripts --pack-destination '${scratch}'`);
  }, timeout);

  test("the README's global install runs the demo", async () => {
    const folder = await project('anywhere');
    await run(folder, readmeBlock('npm install -g'));
    expect(await run(folder, `'${scratch}/global/bin/assay' demo`)).toContain('\nVerified.\n');
  });

  test("the README's install into a project runs the demo", async () => {
    const folder = await project('project');
    await run(folder, readmeBlock('npm pkg set'));
    expect(await run(folder, 'npx --no assay demo')).toContain('\nVerified.\n');
  });

  test('a plain install works but for the database, and gives a command that mends that', async () => {
    const folder = await project('plain');
    await run(folder, 'npm install ./agent-assay-*.tgz');
    expect(await run(folder, "npx --no assay lint 'v=ar1 manifest=https://a.test/zone.json'")).toContain('PASS');
    await run(folder, `node --input-type=module -e "import 'agent-assay'"`);

    const { code, stdout, stderr } = await shell(folder, 'node_modules/.bin/assay demo');
    expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(/^assay: .*better-sqlite3\) is not built/)]);
    expect(existsSync(join(folder, 'assay-demo'))).toBe(false);

    await run(folder, /^ +npm run .*/m.exec(stderr)[0]);
    expect(await run(folder, 'npx --no assay demo')).toContain('\nVerified.\n');

    expect(await shell(folder, `'${process.execPath}' node_modules/.bin/assay demo`)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/was built for another version of Node.*\n +npm run install/),
    });
  });
});
