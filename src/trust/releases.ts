import { readdirSync } from 'node:fs';
import type { Level } from '../engine/check.js';
import { readText } from '../files.js';
import { packagePath } from '../package.js';
import type { Report } from '../report/report.js';

/** What a release writes, from `suites/released/`. */
export interface Release {
  /** Of its suite. */
  digest: string;
  /** The level of each check. */
  rows: Record<string, Level | 'must-not-for-badge'>;
}

let releases: Map<string, Release> | undefined;

/** The release that a report names, if it is this one or an earlier one. */
export function releaseOf({ tool }: Report): Release | undefined {
  releases ??= new Map(
    readdirSync(packagePath('suites/released')).map((file) => [
      file.replace(/\.json$/, ''),
      JSON.parse(readText(packagePath(`suites/released/${file}`))),
    ]),
  );
  return releases.get(tool.version);
}
