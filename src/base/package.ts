import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The path of a file that ships with the package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

const manifest: { name: string; version: string } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

export const TOOL = { name: manifest.name, version: manifest.version };
