import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../base/package.js';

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

/** A directory that lasts until the current test ends. */
export function scratchDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'assay-test-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
