import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signReport } from '../badges/index.js';
import { updateStatusFile } from '../badges/status-file.js';
import { packagePath } from '../base/package.js';
import { signDocument } from '../crypto/proof.js';
import { bitAt, revocationsIn } from '../protocols/kit/badges/bitstring.js';
import { auditor, auditorKey, PLACES } from '../testing/badges.js';
import { scratchDirectory, start, workspace } from '../testing/cli.js';
import { auditAlone } from '../testing/scenarios.js';

const signed = signReport(await auditAlone('agentroot-good'), auditor);

function practice() {
  const { cwd, write, ...files } = workspace({ 'signed.json': signed, key: auditorKey });
  const read = (name) => JSON.parse(files.read(name));
  const run = async (line) => expect(await files.run(line)).toMatchObject({ code: 0 });
  return {
    cwd,
    read,
    write,
    async issue(out) {
      const places = `--report-url ${PLACES.reportUrl} --status-url ${PLACES.statusUrl}`;
      await run(`badge issue signed.json --key key ${places} --staging --status status.json --out ${out}`);
      return [read(`${out}/timetables.json`), read(`${out}/trip-planner.json`)];
    },
    revoke: (line, status = 'status.json') => run(`badge revoke ${line} --key key --status ${status}`),
    revoked: (badges) =>
      badges.map((badge) => bitAt(revocationsIn(read('status.json')), Number(badge.credentialStatus.statusListIndex))),
  };
}

test("revoking a badge revokes its agent's earlier ones, wherever they are kept, and no later one", async () => {
  const { issue, revoke, revoked } = practice();
  const badges = [...(await issue('a')), ...(await issue('b')), ...(await issue('c'))];
  await revoke('b/timetables.json');
  expect(revoked(badges)).toEqual([true, false, true, false, false, false]);
  await revoke('c/trip-planner.json --only-this');
  expect(revoked(badges)).toEqual([true, false, true, false, false, true]);
});

test('on a list of 0.1.0, the earlier ones are found in superseded/', async () => {
  const { read, write, issue, revoke, revoked } = practice();
  const badges = [...(await issue('a')), ...(await issue('a'))];
  const list = read('status.json');
  delete list.credentialSubject.holderList;
  write('status.json', signDocument(list, auditor));
  await revoke('a/timetables.json');
  expect(revoked(badges)).toEqual([true, false, true, false]);
});

test('runs that reach one list by different paths take turns', async () => {
  const { cwd, read, issue, revoke, revoked } = practice();
  const badges = await issue('a');
  mkdirSync(join(cwd, 'site'));
  symlinkSync('../status.json', join(cwd, 'site/link.json'));
  const order = [];
  let waiting: Promise<unknown>;
  await updateStatusFile(join(cwd, 'status.json'), async (write) => {
    const stale = read('status.json');
    waiting = Promise.all([revoke('a/timetables.json', 'site/link.json'), revoke('a/trip-planner.json')]);
    await Promise.race([waiting.then(() => order.push('revoked')), new Promise((done) => setTimeout(done, 3000))]);
    await write(stale);
    order.push('written');
  });
  await waiting;
  expect([order[0], ...revoked(badges)]).toEqual(['written', true, true]);
});

test('a run that has lost its lock writes nothing', async () => {
  const file = join(scratchDirectory(), 'status.json');
  const updating = updateStatusFile(file, (write) => {
    writeFileSync(file, '{}');
    return write({ stale: true });
  });
  await expect(updating).rejects.toThrow('another run has changed');
  expect(readFileSync(file, 'utf8')).toBe('{}');
});

test('the lock of a killed run holds up no revocation for good', async () => {
  const { cwd, issue, revoke, revoked } = practice();
  const badges = await issue('a');
  const holder = `const { updateStatusFile } = await import(${JSON.stringify(packagePath('dist/badges/status-file.js'))});
    await updateStatusFile('status.json', () => process.kill(process.pid, 'SIGKILL'));`;
  await start(process.execPath, ['--input-type=module', '-e', holder], { cwd }).finished;
  expect(readdirSync(cwd)).toContain('.status.json.lock');
  await revoke('a/timetables.json');
  expect(revoked(badges)).toEqual([true, false]);
});
