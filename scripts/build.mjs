import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
chmodSync('dist/cli/main.js', 0o755);
const { SOURCE_DIGEST_FILE } = await import('../dist/base/build-id.js');
writeFileSync(SOURCE_DIGEST_FILE, (await import('../dist/base/source-digest.js')).sourceDigest());
await import('./compile-suite.mjs');
await import('./bundle-check.mjs');
