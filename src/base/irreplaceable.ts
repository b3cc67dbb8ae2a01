import { closeSync, openSync, readSync } from 'node:fs';

export const DATABASE = 'a database';
export const STATUS_LIST = 'a status list';

/** Files that no run can make again, by how they begin. */
const SIGNS: [kind: string, start: RegExp][] = [
  ['a private key', /^(?:\ufeff|[^{<]*\n)?\s*-----BEGIN [A-Z ]*PRIVATE KEY-----/],
  [DATABASE, /^SQLite format 3\0/],
  [STATUS_LIST, /^\s*\{\s*"@context"[^{]*"BitstringStatusListCredential"/],
  ["a site's ledger", /^\s*\{\s*"format": \d+,\s*"kind": "ledger"/],
];

function beginningOf(path: string): string {
  const [head, file] = [Buffer.alloc(4096), openSync(path, 'r')];
  try {
    return head.toString('utf8', 0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

/** What a regular file is, when a slip in `--out` must not destroy it. */
export function irreplaceableKindOf(path: string): string | undefined {
  const beginning = beginningOf(path);
  return SIGNS.find(([, start]) => start.test(beginning))?.[0];
}
