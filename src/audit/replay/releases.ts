import { readdirSync } from 'node:fs';
import { readText } from '../../base/files.js';
import { packagePath } from '../../base/package.js';
import type { Level } from '../../model/check.js';
import type { Report } from '../../model/report.js';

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
