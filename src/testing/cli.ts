import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packagePath } from '../base/package.js';
import { afterUse } from './lifetime.js';

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunSettings {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
}

export function start(
  program: string,
  args: string[],
  settings: RunSettings = {},
): { child: ChildProcess; finished: Promise<Finished> } {
  const child = spawn(program, args, { cwd: settings.cwd, env: { ...process.env, ...settings.env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      output[name] += chunk;
    });
  }
  child.stdin.on('error', () => {}).end(settings.input);
  const finished = new Promise<Finished>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }));
  });
  return { child, finished };
}

/** Starts the built command line, for tests that signal it. */
export function startAssay(args: string[], settings?: RunSettings): ReturnType<typeof start> {
  return start(process.execPath, [packagePath('dist/cli/main.js'), ...args], settings);
}

/** Runs the built command line to its end. */
export function assay(args: string[], settings?: RunSettings): Promise<Finished> {
  return startAssay(args, settings).finished;
}

function writeIn(directory: string, name: string, content: string | object): void {
  mkdirSync(dirname(join(directory, name)), { recursive: true });
  const text = typeof content === 'string' ? content : JSON.stringify(content);
  writeFileSync(join(directory, name), text, { mode: text.includes('PRIVATE KEY-----') ? 0o600 : undefined });
}

/** A directory with these files, which lasts for the current test or file. An object is written as JSON. */
export function scratchDirectory(files: Record<string, string | object> = {}): string {
  const directory = mkdtempSync(join(tmpdir(), 'assay-test-'));
  afterUse(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeIn(directory, name, content);
  return directory;
}

/** A scratch directory to run the command line in. `line` is split at its spaces. */
export function workspace(files?: Record<string, string | object>) {
  const cwd = scratchDirectory(files);
  return {
    cwd,
    run: (line: string, ...more: string[]) => assay([...line.split(' '), ...more], { cwd }),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    write: (name: string, content: string | object) => writeIn(cwd, name, content),
  };
}
