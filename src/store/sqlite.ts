import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { codeOf, messageOf, UsageError } from '../base/errors.js';

/** What is wrong with the native part of better-sqlite3, if that is what the error is about. */
function bindingFault(error: unknown): string | undefined {
  const message = messageOf(error);
  if (message.startsWith('Could not locate the bindings file'))
    return 'is not built; npm 12, pnpm and --ignore-scripts leave that step out';
  if (codeOf(error) !== 'ERR_DLOPEN_FAILED') return undefined;
  return /NODE_MODULE_VERSION|did not self-register/.test(message)
    ? `was built for another version of Node than this ${process.version}`
    : `cannot be loaded (${message.split('\n')[0]})`;
}

/** The binding is loaded with the first database, so commands that open none work without it. */
export function openSqlite(path: string, options?: Sqlite.Options): Database {
  try {
    return new Sqlite(path, options);
  } catch (error) {
    const fault = bindingFault(error);
    if (!fault) throw error;
    // Unlike `npm rebuild`, this is the same for a local and a global install, and needs no approval under npm 12.
    const folder = dirname(createRequire(import.meta.url).resolve('better-sqlite3/package.json'));
    const quoted = process.platform === 'win32' ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`;
    throw new UsageError(
      `this command needs SQLite, whose binding (better-sqlite3) ${fault}. To build it, run:\n` +
        `  npm run install --prefix ${quoted}\n` +
        'Where no prebuilt binary can be downloaded, that takes a C++ compiler, make and Python.\n' +
        'For `npm ci` and `npm rebuild` to build it in a project: npm pkg set --json allowScripts.better-sqlite3=true',
    );
  }
}
