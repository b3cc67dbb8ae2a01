import { readFileSync, statSync } from 'node:fs';
import { LIMITS } from '../base/limits.js';
import { countUp } from '../base/values.js';

const WINDOW = 100;
const END_OF_FILE = '\uffff';

/**
 * Each line's `primaryLocationLineHash`, as github/codeql-action works it out: a 64-bit polynomial in 37 over the 100
 * UTF-16 units from the start of the line, without spaces and tabs, then a count that tells equal hashes apart.
 */
export function lineHashes(text: string): string[] {
  const packed = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE;
  const counts = new Map<bigint, number>();
  const hashes: string[] = [];
  let start = 0;
  do {
    let hash = 0n;
    for (let at = start; at < start + WINDOW; at++)
      hash = BigInt.asUintN(64, hash * 37n + BigInt(packed.charCodeAt(at) || 0));

    hashes.push(`${hash.toString(16)}:${countUp(counts, hash)}`);
    start = packed.indexOf('\n', start) + 1;
  } while (start > 0);
  return hashes;
}

/** None for what is not a plain file: `lint` also reads pipes and its own arguments. */
export function lineHashesOfFile(path: string): string[] {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.bodyBytes ? lineHashes(readFileSync(path, 'utf8')) : [];
  } catch {
    return [];
  }
}
