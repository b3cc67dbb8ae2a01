import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../base/package.js';
import { type Finished, start } from './cli.js';

/** The package's source in a folder of its own, for a test to change, build and run. */
export class PackageCopy {
  readonly folder = mkdtempSync(join(tmpdir(), 'assay-copy-'));

  constructor() {
    for (const name of ['src', 'suites', 'reports', 'scripts', 'package.json', 'tsconfig.json']) {
      cpSync(packagePath(name), this.path(name), { recursive: true });
    }
    symlinkSync(packagePath('node_modules'), this.path('node_modules'));
  }

  path(file: string): string {
    return join(this.folder, file);
  }

  edit(file: string, pattern: RegExp, replacement: string): void {
    const text = readFileSync(this.path(file), 'utf8');
    if (!pattern.test(text)) throw new Error(`${file} has nothing that matches ${pattern}`);
    writeFileSync(this.path(file), text.replace(pattern, replacement));
  }

  build(): void {
    execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: this.folder, encoding: 'utf8' });
  }

  assay(...args: string[]): Promise<Finished> {
    return start(process.execPath, ['dist/cli/main.js', ...args], { cwd: this.folder }).finished;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}
