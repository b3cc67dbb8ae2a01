import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { start, startAssay } from '../testing/cli.js';
import { agentrootClient, duadpClient, filesUnder, practiceWith, SITE_URL, ZONE_FILE } from '../testing/practice.js';

const CERTIFY = 'certify --key key --site www --no-endpoints';
const PLANNER = 'www/badges/a.test/agentroot/planner';

function expectFits(name, text) {
  const ajv = new Ajv2020();
  const value = JSON.parse(text);
  ajv.validate(JSON.parse(readFileSync(packagePath(`reports/${name}.schema.json`), 'utf8')), value);
  expect(ajv.errors).toBeNull();
  return value;
}

test('an auditor certifies from a config file, lists and revokes', async () => {
  const { lab, run, read, write } = await practiceWith(duadpClient('d'), agentrootClient('a'));
  write('logo.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>');
  write(
    'assay.yaml',
    `{ key: key, site: www, url: "${SITE_URL}", staging: true, endpoints: false, name: Quay & Co, logo: logo.svg }`,
  );
  const first = await run(
    'certify d.test missing.test a.test --config assay.yaml --format json=run.json --format markdown=run.md',
    ...lab.flags,
  );
  expect([first.code, first.stderr]).toEqual([4, '']);
  expect(first.stdout).toContain(
    `"trust_badge": "${SITE_URL}badges/d.test/duadp/translator.json"\n    in "trust": "level": "audited"\n`,
  );
  expect(first.stdout).toContain('3 clients audited: 2 pass, 1 absent. Staging badges: 2 issued.');
  expect(expectFits('certification', read('run.json')).clients).toHaveLength(3);
  expect(read('run.md')).toContain('### Not passing\n\n- `missing.test` `absent`');
  expect(read(`${PLANNER}.svg`)).toMatch(/planner at a\.test.*staging, until.*by Quay &#38; Co/s);

  expect(await run('badge revoke --site www --key key --domain a.test --agent nobody')).toMatchObject({
    code: 2,
    stderr: 'assay: a.test has no badge for "nobody"; it has one for "planner"\n',
  });
  expect(await run('badge revoke --site www --key key --domain A.test --reason', 'Left us')).toMatchObject({ code: 0 });
  expect(read(`${PLANNER}.svg`)).toContain('>revoked<');
  expect(read(`${PLANNER}.html`)).toMatch(/data:image\/svg\+xml.*Revoked.*Quay &amp; Co.*Left us/s);
  const { stdout: listed } = await run('badge list --site www');
  expect(listed).toMatch(/^a\.test +agentroot +planner +revoked .*: Left us$/m);
  expect(listed).toMatch(/^d\.test +duadp +translator +valid in staging /m);
  expect(expectFits('badge-list', (await run('badge list --site www --format json')).stdout).badges).toMatchObject([
    { domain: 'a.test', status: 'revoked', reason: 'Left us', url: `${SITE_URL}badges/a.test/agentroot/planner.json` },
    { domain: 'd.test', profile: 'duadp', agent: 'translator', status: 'valid' },
  ]);
});

test('bad usage says why, and leaves no site', async () => {
  const { run, cwd, write, read } = await practiceWith();
  write('public/key', read('key'));
  write('key.png', read('key'));
  symlinkSync('public', join(cwd, 'alias'));
  const place = `--key key --site www --url ${SITE_URL}`;
  for (const [line, message] of [
    ['certify --key key --site www', 'has no ledger.json'],
    [`certify ${place} https://a.test/x.json`, 'a badge is for a domain'],
    [`certify ${place} --skip duadp`, 'earns no badge'],
    [`certify ${place} --logo key.png`, 'is not an SVG, PNG, JPEG or WebP picture'],
    ['certify --key public/key --site alias', 'all of which is published'],
    ['badge revoke --site www --key key --domain a.test', 'has no ledger.json'],
  ]) {
    const network = line.startsWith('certify') ? ['--resolver', '127.0.0.1:1'] : [];
    expect(await run(line, ...network)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect(existsSync(join(cwd, 'www'))).toBe(false);
});

test('what badge issue wrote is taken in, renewed and revoked', async () => {
  const practice = await practiceWith(agentrootClient('a'));
  const { lab, run, read } = practice;
  await run('check a.test --no-endpoints --out report.json', ...lab.flags);
  await run('sign report.json --key key --out signed.json');
  const issue = `badge issue signed.json --key key --out old --staging --report-url ${SITE_URL}1.json --status-url ${SITE_URL}old/list.json`;
  await run(issue);
  await run(issue);
  const importing = `badge import --site www --key key --url ${SITE_URL}`;
  expect((await run(`${importing} old/planner.json`)).stderr).toContain('name the status list too');
  expect(await run(`${importing} old signed.json`)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Took in 2 badges'),
  });
  expect((await run(`${importing} old`)).stderr).toContain('Took in 0 badges');
  expect(read(`${PLANNER}.json`)).toBe(read('old/planner.json'));
  expect(read(`${PLANNER}.html`)).toContain('Read the audit');

  expect((await practice.takeOn([])).clients).toMatchObject([{ changes: [], lines: [{ agent: 'planner' }] }]);
  expect(await practice.check('a.test')).toEqual(['pass', 'planner']);
  await practice.certify(['a.test']);
  expect(practice.statuses()).toEqual([
    'a.test planner valid',
    'a.test planner superseded',
    'a.test planner superseded',
  ]);
  await run('badge revoke --site www --key key --domain a.test');
  expect(await run('verify old/planner.json', ...lab.flags)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('has revoked'),
  });
});

test('a full disk, a second run and a killed run all leave the site whole', async () => {
  const practice = await practiceWith(agentrootClient('a'), agentrootClient('b'));
  const { lab, run, cwd, site } = practice;
  await practice.takeOn(['a.test', 'b.test']);
  const before = filesUnder(site);
  const args = [...`${CERTIFY} a.test b.test --timeout 50`.split(' '), ...lab.flags];

  const limited = ['-c', 'ulimit -f 8; "$@"', 'bash', process.execPath, packagePath('dist/cli/main.js'), ...args];
  const full = await start('bash', limited, { cwd }).finished;
  expect(full).toMatchObject({ code: 2, stderr: expect.stringMatching(/^assay: cannot write .*\n$/) });
  expect(filesUnder(site)).toEqual(before);

  let isStalled = true;
  const reached = new Promise((resolve) =>
    lab.site('b').handle(ZONE_FILE, () => (isStalled ? new Promise(() => resolve(true)) : undefined)),
  );
  const { child, finished } = startAssay(args, { cwd });
  await reached;
  expect(await run(CERTIFY, ...lab.flags)).toMatchObject({
    code: 2,
    stderr: 'assay: another run is still updating www; try again\n',
  });
  child.kill('SIGKILL');
  await finished;
  isStalled = false;
  expect(filesUnder(site)).toMatchObject(before);
  expect(await practice.check('a.test')).toEqual(['pass', 'planner']);

  expect(await practice.certify()).toMatchObject({ verdict: 'pass' });
  expect(filesUnder(site)).toEqual(before);
  expect(readdirSync(site).filter((name) => name.startsWith('.'))).toEqual([]);
});
