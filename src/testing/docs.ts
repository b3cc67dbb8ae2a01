import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packagePath } from '../base/package.js';

/** The example files of a guide, by path. Each is a fenced block whose first line ends in `file=PATH`. */
export function examplesIn(guide: string): Record<string, string> {
  const page = readFileSync(packagePath(`docs/guides/${guide}.md`), 'utf8');
  return Object.fromEntries([...page.matchAll(/^```\w+ file=(\S+)\n(.*?)^```/gms)].map((match) => match.slice(1)));
}

export function writeExamples(guide: string, folder: string): void {
  for (const [path, text] of Object.entries(examplesIn(guide))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
