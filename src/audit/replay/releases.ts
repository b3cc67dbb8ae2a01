import { readdirSync } from 'node:fs';
import { packagePath, shippedJson } from '../../base/package.js';
import type { Level } from '../../model/check.js';
import type { Report } from '../../model/report.js';

/** What a release writes, from `suites/released/`. */
export interface Release {
  /** Of its suite. */
  digest: string;
  /** The level of each check. */
  rows: Record<string, Level | 'must-not-for-badge'>;
}

let files: string[] | undefined;

/** The release that a report names, if it is this one or an earlier one. */
export function releaseOf({ tool }: Report): Release | undefined {
  files ??= readdirSync(packagePath('suites/released'));
  const file = files.find((name) => name === `${tool.version}.json`);
  return file === undefined ? undefined : shippedJson<Release>(`suites/released/${file}`);
}
