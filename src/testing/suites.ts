import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDirectory } from './cli.js';

/** The `suite` option for an auditor's one check, with its wording filled in. */
export function suiteWith(check: object): string[] {
  const directory = scratchDirectory();
  const rest = {
    title: 'Ours',
    basis: 'convention',
    cite: 'https://a.test/',
    ifNone: 'not-applicable',
    fix: 'Mend it.',
  };
  writeFileSync(join(directory, 'ours.yaml'), JSON.stringify([{ ...rest, ...check }]));
  return [directory];
}
