/** What the launchers of real servers share. No launcher imports the product or vitest, so benchmarks can use them. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { listenOnBoth } from './scripted.js';

const DEBIAN_PACKAGES = {
  nsd: 'nsd',
  unbound: 'unbound',
  dnsmasq: 'dnsmasq-base',
  nginx: 'nginx',
  openssl: 'openssl',
  tinyproxy: 'tinyproxy-bin',
  'redis-server': 'redis-server',
  'dnssec-keygen': 'bind9-utils',
  'dnssec-signzone': 'bind9-utils',
  'dnssec-dsfromkey': 'bind9-utils',
};

type Program = keyof typeof DEBIAN_PACKAGES;

const START_ATTEMPTS = 3;
const START_TIMEOUT = 90_000;

function locate(program: Program): string {
  // An ordinary user's PATH lacks sbin on Debian.
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', '/usr/local/sbin'];
  const path = folders.map((folder) => join(folder, program)).find(existsSync);
  if (!path) throw new Error(`${program} is not installed; on Debian: apt-get install ${DEBIAN_PACKAGES[program]}`);
  return path;
}

export async function runTool(program: Program, args: string[], cwd: string): Promise<string> {
  return (await promisify(execFile)(locate(program), args, { cwd, maxBuffer: 2 ** 29 })).stdout;
}

export function writeFiles(dir: string, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
}

export function scratchDir(purpose: string): { dir: string; remove(): void } {
  const dir = mkdtempSync(join(tmpdir(), `assay-${purpose}-`));
  return { dir, remove: () => rmSync(dir, { recursive: true, force: true }) };
}

export interface Daemon {
  port: number;
  /** `127.0.0.1:PORT`. */
  address: string;
  pid: number;
  /** Its working folder, which `stop` removes. */
  dir: string;
  /** What it has written to stdout and stderr. */
  log(): string;
  stop(): Promise<void>;
}

export interface Recipe {
  program: Program;
  /** Writes the configuration, and returns the arguments that keep the program in the foreground. */
  prepare(dir: string, port: number): string[] | Promise<string[]>;
  /** What it logs once it serves. Without this, it is ready when it accepts a connection. */
  readyLine?: RegExp;
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export async function startDaemon(recipe: Recipe, attemptsLeft = START_ATTEMPTS): Promise<Daemon> {
  const path = locate(recipe.program);
  const { dir, remove } = scratchDir(recipe.program);
  const { port, stop: release } = await listenOnBoth(createServer());
  let args: string[];
  try {
    args = await recipe.prepare(dir, port);
  } catch (error) {
    remove();
    throw error;
  } finally {
    await release();
  }

  const child = spawn(path, args, { cwd: dir, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk));
  const closed = once(child, 'close');
  const end = (): boolean => child.kill();
  process.once('exit', end);
  const stop = async (): Promise<void> => {
    process.off('exit', end);
    end();
    await closed;
    remove();
  };

  const deadline = Date.now() + START_TIMEOUT;
  while (child.exitCode === null && child.signalCode === null && Date.now() < deadline) {
    if (recipe.readyLine?.test(log) ?? (await accepts(port))) {
      return { port, address: `127.0.0.1:${port}`, pid: child.pid as number, dir, log: () => log, stop };
    }
    await sleep(20);
  }
  await stop();
  // Another process can take the port between our releasing it and the server's binding it.
  if (/already in use/i.test(log) && attemptsLeft > 1) return startDaemon(recipe, attemptsLeft - 1);
  throw new Error(`${recipe.program} did not start:\n${log}`);
}
