import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signReport } from '../badges/index.js';
import { REGISTRY } from '../lab/extras/attest.js';
import { auditor, auditorKey, PLACES, reportOn } from '../testing/badges.js';
import { workspace } from '../testing/cli.js';
import { labWith } from '../testing/scenarios.js';

const ISSUE = `badge issue signed.json --key auditor.key --report-url ${PLACES.reportUrl} --status-url ${PLACES.statusUrl} --out badges`;
const SLOW = { timeout: 180_000 };
const lab = await labWith('duadp-good', 'agentroot-good');

test('from a first key to a published badge, and its revocation', SLOW, async () => {
  const { run, read, write } = workspace();
  const [site, home] = [lab.site('duadp-good'), lab.site('trust-auditor')];
  const ok = async (...args) => {
    const { code, stdout, stderr } = await run(...args);
    expect(code, stdout + stderr).toBe(0);
    return stdout;
  };

  site.setRoute('/.well-known/ossa-root.pem', { body: await ok('keygen --out root.key --print pem') });
  write('agents.json', site.body(REGISTRY).toString());
  await ok(`attest agents.json --key root.key --domain ${site.domain} --out agents.json`);
  site.setRoute(REGISTRY, { json: JSON.parse(read('agents.json')) });

  const did = 'did:web:trust-auditor.test';
  home.setRoute('/.well-known/did.json', { body: await ok(`keygen --out auditor.key --print did.json --did ${did}`) });
  await ok(`check ${site.domain} --format json --out report.json`, ...lab.flags);
  await ok(`sign report.json --key auditor.key --did ${did} --out signed.json`);
  expect(await run(ISSUE)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('need --staging') });
  expect(await ok(`${ISSUE} --staging`)).toBe('badges/translator.json\nbadges/proofreader.json\n');
  home.setRoute('/report.json', { body: read('signed.json') });
  home.setRoute('/status.json', { body: read('badges/status.json') });
  Object.assign(site.json(REGISTRY).agents[0], JSON.parse(read('badges/trust/translator.json')));

  const provenTiers = async () =>
    (await reportOn(lab, site.name, { auditor: [did] })).agents.map(({ provenTier }) => provenTier);
  expect(await provenTiers()).toEqual(['audited', 'org-verified']);
  expect(await ok(`verify badges/translator.json --auditor ${did}`, ...lab.flags)).toMatch(/(yes .*\n.*){4}\nVerified/);

  await ok('badge revoke badges/translator.json --key auditor.key --status badges/status.json');
  home.setRoute('/status.json', { body: read('badges/status.json') });
  const revoked = await run('verify badges/translator.json --format json', ...lab.flags);
  expect([revoked.code, JSON.parse(revoked.stdout).answers.current.reason]).toEqual([1, 'revoked']);
  expect(await provenTiers()).toEqual(['org-verified', 'org-verified']);
  home.setRoute('/status.json', { status: 503 });
  expect((await run('verify badges/proofreader.json', ...lab.flags)).code).toBe(3);
});

test('keygen prints the did:key alone, keeps the key private, and never overwrites', SLOW, async () => {
  const { cwd, run, read } = workspace();
  const { stdout } = await run('keygen --out a.key');
  expect(stdout).toMatch(/^did:key:z6Mk\w{44}\n$/);
  expect(statSync(join(cwd, 'a.key')).mode & 0o777).toBe(0o600);
  const key = read('a.key');
  expect(await run('keygen --out a.key')).toMatchObject({ code: 2, stdout: '' });
  expect(await run('sign a.json --key a.key --out ./a.key')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('key file'),
  });
  expect(read('a.key')).toBe(key);
  expect((await run('keygen --key a.key')).stdout).toBe(stdout);
  expect((await run('keygen --key a.key --print tlsa --domain a.test')).stdout).toMatch(
    /^_ossa-agent\._tcp\.a\.test\. IN TLSA 3 1 0 302a300506032b6570032100[0-9a-f]{64}\n$/,
  );
});

test('verify exits 1 for an edited report, signed again or not, and 2 for a file that is not ours', SLOW, async () => {
  const { run, write } = workspace();
  const report = await reportOn(lab, 'agentroot-good');
  const signed = signReport(report, auditor);
  write('auditor.key', `\ufeff${auditorKey.replaceAll('\n', '\r\n')}`);
  write('signed.json', signed);
  write('edited.json', { ...signed, verdict: 'fail' });
  write('cut.json', JSON.stringify(signed).slice(0, 999));
  expect((await run('sign edited.json --key auditor.key --out again.json')).code).toBe(0);
  const verified = (name) => run(`verify ${name}.json --resolver ${lab.options.resolver[0]}`);
  const results = await Promise.all(['signed', 'edited', 'again', 'cut', 'missing'].map(verified));
  expect(results.map(({ code }) => code)).toEqual([0, 1, 1, 2, 2]);
  expect(results.slice(3).map(({ stderr }) => stderr)).toEqual(Array(2).fill(expect.stringMatching(/^assay: .*\n$/)));
});

test("badge files never take another's place, and a renewal keeps the earlier badge", SLOW, async () => {
  const { cwd, run, read, write } = workspace();
  const { records } = lab.site('agentroot-good').json('/.well-known/agentroot.json');
  records.splice(2);
  [records[0].id, records[1].id] = ['status', 'notes'];
  write('auditor.key', auditorKey);
  write('signed.json', signReport(await reportOn(lab, 'agentroot-good'), auditor));
  expect((await run(ISSUE)).code).toBe(1);
  expect(existsSync(join(cwd, 'badges'))).toBe(false);

  write('twice.json', read('signed.json').replace('{', '{"verdict":"fail",'));
  expect(await run(`${ISSUE.replace('signed', 'twice')} --staging`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('written twice'),
  });

  write('trust/status-2.json', 'mine');
  write('notes.json', 'mine');
  const here = `${ISSUE.replace(/badges$/, '.')} --staging`;
  expect((await run(here)).stdout).toBe('status-3.json\nnotes-2.json\n');
  const earlier = read('notes-2.json');
  expect((await run(here)).stdout).toBe('status-3.json\nnotes-2.json\n');
  expect([read('notes.json'), read('trust/status-2.json')]).toEqual(['mine', 'mine']);
  expect(readdirSync(join(cwd, 'superseded')).map((name) => read(`superseded/${name}`))).toContain(earlier);

  rmSync(join(cwd, 'status.json'));
  expect(await run(here)).toMatchObject({ code: 2, stderr: expect.stringContaining('is already on the list') });

  const mistyped = `${ISSUE}-2 --staging --status stauts.json`;
  expect((await run(mistyped)).stderr).toContain('stauts.json is a NEW status list');
  expect((await run(mistyped)).stderr).toMatch(/^(?!.*NEW).*the earlier badge is now/s);
});
