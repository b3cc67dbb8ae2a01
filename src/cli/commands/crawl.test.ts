import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../base/package.js';
import { assay, start } from '../../testing/cli.js';
import { exported, hub, launch, plainSite, publisher, whenDone, worldOf, ZONE_PATH } from '../../testing/crawls.js';

const saying = (code: number, text: string) => ({ code, stderr: expect.stringContaining(text) });

/** Hubs that each lead to a peer, and at the end of the list a host that answers only once `open` is called. */
async function federation() {
  const numbers = Array.from({ length: 6 }, (_, index) => index);
  const world = await worldOf(
    ...numbers.flatMap((n) => [
      hub(`hub${n}`, [`peer${n}`]),
      hub(`peer${n}`, [`hub${(n + 1) % 6}`]),
      plainSite(`plain${n}`),
    ]),
    publisher('gate'),
  );
  const { lab, dir } = world;
  let open = () => {};
  const opened = new Promise<undefined>((resolve) => {
    open = () => resolve(undefined);
  });
  lab.site('gate').handle(ZONE_PATH, () => opened);
  const list = join(dir, 'list.txt');
  writeFileSync(list, [...numbers.flatMap((n) => [`hub${n}.test`, `plain${n}.test`]), 'gate.test'].join('\n'));
  const command = (db: string) => ['crawl', list, '--db', db, '--concurrency', '3', '--timeout', '60', ...lab.flags];
  const undisturbed = async () => {
    open();
    expect((await assay(command(join(dir, 'clean.db')))).code).toBe(0);
    const rows = await exported(join(dir, 'clean.db'));
    expect(rows).toHaveLength(19);
    return rows;
  };
  return { ...world, open, command, undisturbed };
}

describe('nothing is lost', () => {
  test.each([
    ['SIGKILL', null],
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const)('after %s', async (signal, code) => {
    const { db, open, command, undisturbed, requestsTo } = await federation();
    const first = launch(command(db));
    await whenDone(db, 4);
    first.child.kill(signal);
    const stopped = await first.finished;
    expect(stopped.code).toBe(code);
    if (code) expect(stopped.stderr).toContain('run the same command to resume');

    const kept = (await exported(db)).filter(({ verdict }) => verdict === 'absent').map(({ domain }) => domain);
    const asked = () => kept.map((domain) => requestsTo(domain).length);
    const before = asked();
    open();
    expect(await assay(command(db))).toMatchObject(saying(0, 'resuming crawl 1'));
    expect(asked()).toEqual(before);
    expect(await exported(db)).toEqual(await undisturbed());
  });

  test('after the disk takes no more', async () => {
    const { db, open, command, undisturbed } = await federation();
    open();
    // A limit on file size makes writes fail as a full disk does, and needs no root.
    const limited = ['-c', 'ulimit -f 760; exec "$@"', 'sh', process.execPath, packagePath('dist/cli/main.js')];
    const full = await start('sh', [...limited, ...command(db)]).finished;
    expect(full.code).toBe(2);
    expect(full.stderr).toMatch(/listed\n[\s\S]*disk is full.*resume\n$/);
    expect(full.stderr).not.toContain('    at ');
    expect((await assay(command(db))).code).toBe(0);
    expect(await exported(db)).toEqual(await undisturbed());
  });

  test('a second crawler is refused, while a reader is not', async () => {
    const { db, open, command } = await federation();
    const first = launch(command(db));
    await whenDone(db, 1);
    expect(await assay(command(db))).toMatchObject({ code: 2, stderr: `assay: another crawl is running on ${db}\n` });
    expect(await assay(['export', '--db', db])).toMatchObject(saying(0, 'not finished'));
    open();
    expect((await first.finished).code).toBe(0);
  });
});

test('a list on standard input, progress in plain lines, and each form of export', async () => {
  const { lab, db, dir } = await worldOf(publisher('a'), publisher('b', { http: { [ZONE_PATH]: { status: 404 } } }));
  const input = 'Rank;Domain\r\n1;B.test\r\n2;https://a.test/\r\n3;c.test\r\n4;a.test.\r\n5;oops\r\n';
  const { code, stdout, stderr } = await assay(['crawl', '-', '--db', db, ...lab.flags], { input });
  expect([code, stdout]).toEqual([
    0,
    'Crawl 1 is complete. 3 targets: 1 pass, 1 fail, 0 inconclusive, 1 absent, 0 excluded.\n',
  ]);
  expect(stderr).toMatch(/line 6: "oops"[\s\S]*1 repeat dropped[\s\S]*\n3 of 3 done, 2 found, [\d.,]+\/s, 0 s left\n$/);
  expect(stderr).not.toMatch(/[^\n -~]/);

  const verdicts = ['pass', 'fail', 'absent'].map((verdict, index) => ({ domain: `${'abc'[index]}.test`, verdict }));
  const lines = (await assay(['export', '--db', db, '--format', 'jsonl'])).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(verdicts);
  await assay(['export', '--db', db, '--out', join(dir, 'rows.csv')]);
  const table = parse(readFileSync(join(dir, 'rows.csv')), { columns: true });
  expect(table).toMatchObject(verdicts);
  expect(table[0]).toMatchObject({ agentroot_state: 'verified', agents: '5' });

  const report = await assay(['export', '--db', db, '--report', 'B.test']);
  expect(JSON.parse(report.stdout)).toMatchObject({ target: 'b.test', verdict: 'fail' });
  for (const [flags, cause] of [
    [['--report', 'c.test'], 'c.test is absent'],
    [['--crawl', '2'], 'holds 1 crawl, and no crawl 2'],
    [['--out', db], 'is the database'],
  ] as const) {
    expect(await assay(['export', '--db', db, ...flags])).toMatchObject(saying(2, cause));
  }
});

test('a mistake in the command creates no database', async () => {
  const { lab, db, dir } = await worldOf();
  const list = join(dir, 'list.csv');
  writeFileSync(list, 'a.test,b.test\n');
  writeFileSync(join(dir, 'empty.txt'), '# to do\n');
  for (const [args, cause] of [
    [[join(dir, 'missing.txt')], 'no such file'],
    [[join(dir, 'empty.txt')], 'holds no domain'],
    [[list], '--column'],
    [[list, '--column', '1', '--contact', 'two words'], '--contact takes'],
    [[list, '--column', '1', '--redis', '127.0.0.1'], '--redis takes a URL'],
  ] as const) {
    const { code, stderr } = await assay(['crawl', ...args, '--db', db, ...lab.flags]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^assay: .*${cause}.*\n$`))]);
    expect(existsSync(db)).toBe(false);
  }
});

test('a crawl without --redis loads neither BullMQ nor ioredis', async () => {
  const { lab, db } = await worldOf();
  const settings = { input: 'a.test', env: { NODE_DEBUG: 'esm' } };
  const { code, stderr } = await assay(['crawl', '-', '--db', db, ...lab.flags], settings);
  expect(code).toBe(0);
  expect(['better-sqlite3', 'bullmq', 'ioredis'].filter((name) => stderr.includes(`/${name}/`))).toEqual([
    'better-sqlite3',
  ]);
});
