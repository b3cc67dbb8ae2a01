import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { readCrawls } from '../dist/store/reader.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const ASSAY = here('../dist/cli/main.js');
export const NO_LIMITS = ['--rate', '0', '--ip-rate', '0', '--dns-rate', '0'];

const scratch = mkdtempSync(join(tmpdir(), 'assay-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
let files = 0;

export function scratchFile(lines) {
  const path = join(scratch, String(++files));
  if (lines) writeFileSync(path, `${lines.join('\n')}\n`);
  return path;
}

/** Runs a program to its end. The time is that of the whole process, start-up included. */
export async function timed(program, args) {
  const { NODE_EXTRA_CA_CERTS, ...env } = process.env;
  const start = performance.now();
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  const [[code], stdout, stderr, usage] = await Promise.all([once(child, 'exit'), ...child.stdio.slice(1).map(text)]);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} ended with ${code}:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1000, stdout, usage };
}

/** For a program that cannot say what it used. */
export async function timedWithCpu(program, args) {
  const run = await timed('bash', ['-c', '"$@" && times', 'bash', program, ...args]);
  const [user, system] = [...run.stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2).map(([, m, s]) => 60 * m + Number(s));
  return { ...run, cpuSeconds: user + system };
}

/** A crawl into a new database. It throws unless the verdicts are those expected: a fast wrong answer is no figure. */
export async function timedCrawl(list, flags, expected) {
  const db = scratchFile();
  const profiling = process.env.BENCH_PROFILE ? ['--cpu-prof', '--cpu-prof-dir', process.env.BENCH_PROFILE] : [];
  const node = [...profiling, '--require', here('usage.cjs')];
  const { seconds, usage } = await timed(process.execPath, [...node, ASSAY, 'crawl', list, '--db', db, ...flags]);
  const { verdicts, targets, bytes } = await readCrawls(db, (reader) => {
    const size = reader.sql('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size');
    return { ...reader.crawl(), bytes: size.pluck().get() };
  });
  rmSync(db);
  for (const [verdict, count] of Object.entries(verdicts)) {
    if (count !== (expected[verdict] ?? 0)) throw new Error(`wrong verdicts: ${JSON.stringify(verdicts)}`);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  return {
    seconds,
    perSecond: targets / seconds,
    cpuMicroseconds: (userCPUTime + systemCPUTime) / targets,
    megabytes: (maxRSS * 1024) / 1e6,
    bytesEach: bytes / targets,
  };
}

/** Runs the measurements in turn, several times over, so that a slow spell falls on all alike. Each gives its median. */
export async function medians(rounds, measurements) {
  const runs = Object.fromEntries(Object.keys(measurements).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(measurements)) runs[name].push(await measure());
  }
  const middle = (all) => all.toSorted((a, b) => a.seconds - b.seconds)[Math.floor(all.length / 2)];
  return Object.fromEntries(Object.entries(runs).map(([name, all]) => [name, middle(all)]));
}

export const whole = (value) => Math.round(value).toLocaleString('en-US');

export function costOf({ cpuMicroseconds: cpu, megabytes, bytesEach }) {
  const time = cpu < 1000 ? `${whole(cpu)} µs` : `${(cpu / 1000).toFixed(1)} ms`;
  return `${time} CPU and ${whole(bytesEach)} bytes each, ${whole(megabytes)} MB`;
}

export const atLeast = (value, least) => ({
  ratio: value.toFixed(2),
  target: `at least ${least}`,
  isMet: value >= least,
});
export const atMost = (value, most) => ({ ratio: value.toFixed(2), target: `at most ${most}`, isMet: value <= most });
