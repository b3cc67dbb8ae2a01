import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateKey } from '../crypto/signer.js';
import { assay } from '../testing/cli.js';
import { hub, publisher, worldOf, ZONE_PATH } from '../testing/crawls.js';

const TEXT = 'x\u009b31m\u0085\u007f\u202e\u2066\u061c\u2028y';
const RAW = /[\u007f-\u009f\p{Bidi_Control}\u2028\u2029]/u;

test("no output holds a publisher's control or bidi characters raw, and JSON keeps the values", async () => {
  const record = { type: 'agent', id: TEXT, name: TEXT, description: TEXT, capabilities: [TEXT], protocol: TEXT };
  const set = { '/records/0': { ...record, endpoint: `https://a.test/${TEXT}` }, '/subdomains': [TEXT] };
  const { lab, dir, db, run } = await worldOf(
    publisher('a', { http: { [ZONE_PATH]: { set } } }),
    hub('b', [`https://x.test/${TEXT}?${TEXT}#${TEXT}`]),
  );
  await run(['b.test']);
  await run(['a.test', 'b.test'], { again: true });
  writeFileSync(join(dir, 'key'), generateKey());
  const formats = ['text', 'json', 'html', 'markdown', 'junit', 'sarif'].map((name) => `--format=${name}=out.${name}`);
  const check = ['check', 'a.test', '--no-endpoints', ...lab.flags];
  const commands = {
    check: [...check, ...formats],
    baseline: [...check, '--baseline=known.json', '--update-baseline', '--fail-on=should'],
    sign: ['sign', 'out.json', '--key=key', '--out=signed.json'],
    jsonl: ['export', '--db', db],
    csv: ['export', '--db', db, '--format=csv'],
    stored: ['export', '--db', db, '--report=a.test'],
    search: ['search', '--db', db, '--format=json', '--include-failed'],
    diff: ['diff', db],
    diffJson: ['diff', db, '--format=json'],
    site: ['report', '--db', db, '--out=site'],
    verify: ['verify', 'signed.json', '--format=json', ...lab.flags],
  };
  const printed = {};
  for (const [name, args] of Object.entries(commands)) {
    const { code, stdout, stderr } = await assay(args, { cwd: dir });
    expect(code, stderr).not.toBe(2);
    expect(stdout + stderr, name).not.toMatch(RAW);
    printed[name] = stdout;
  }
  const files = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.includes('.db'))
    .map((entry) => join(entry.parentPath, entry.name));
  expect(files.length).toBeGreaterThan(15);
  expect(files.filter((file) => RAW.test(readFileSync(file, 'utf8')))).toEqual([]);

  const signed = JSON.parse(readFileSync(join(dir, 'signed.json'), 'utf8'));
  for (const { agents } of [JSON.parse(printed.jsonl.split('\n')[0]), JSON.parse(printed.stored), signed])
    expect(agents.flatMap(({ capabilities }) => capabilities)).toContain(TEXT);
  expect(JSON.parse(printed.verify).answers.signature.outcome).toBe('pass');
}, 120_000);
