import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** The path of a file that ships with the package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** The value of a JSON file that ships with the package. It is read once. */
export function shippedJson<T = object>(relative: string): T {
  return createRequire(import.meta.url)(packagePath(relative));
}

const { name, version } = shippedJson<{ name: string; version: string }>('package.json');

export const TOOL = { name, version };
