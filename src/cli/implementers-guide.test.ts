import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { silentResolver } from '../testing/badges.js';
import { start, workspace } from '../testing/cli.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { listen } from '../testing/servers/scripted.js';

const blocksOf = (page) =>
  [...page.matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```/gms)].map(([, kind, file, text]) => ({ kind, file, text }));
const guide = readFileSync(packagePath('docs/guides/implementers.md'), 'utf8');
const blocks = blocksOf(guide.slice(0, guide.indexOf('## 5.')));

/** Serves `public/`, and at `/mcp` asks for a token. */
function devServerIn(cwd) {
  return createServer(({ url }, response) => {
    const file = join(cwd, 'public', url);
    if (url === '/mcp') response.writeHead(401, { 'www-authenticate': 'Bearer' }).end();
    else if (!url.includes('.', 2) || !existsSync(file)) response.writeHead(404).end();
    else response.setHeader('content-type', 'application/json').end(readFileSync(file));
  });
}

test('from an empty folder and with no network, the guide reaches org-verified', { timeout: 180_000 }, async () => {
  const { cwd, write } = workspace();
  const resolver = await silentResolver();
  const { port } = stoppedAfterUse(await listen(devServerIn(cwd)));
  const env = { NODE: process.execPath, MAIN: packagePath('dist/cli/main.js') };
  const alias = `assay() { case $1 in
    check) "$NODE" "$MAIN" "$@" --resolver ${resolver.address};;
    lint) "$NODE" "$MAIN" "$@" --fail-on should;;
    *) "$NODE" "$MAIN" "$@";; esac; }`;

  const printed = [];
  for (const { kind, file, text } of blocks) {
    if (file) write(file, text);
    if (kind !== 'sh') continue;
    const script = `${alias}\n${text.replace('localhost:3000', `localhost:${port}`)}`;
    const run = await start('sh', ['-ec', script], { cwd, env }).finished;
    expect(run, text).toMatchObject({ code: 0 });
    printed.push(run.stdout);
  }

  const shown = blocks.find(({ kind }) => kind === 'text').text;
  for (const part of shown.split('…\n')) expect(printed[0]).toContain(part);
  expect(printed[0]).toMatch(/my-agent +org-verified +org-verified/);
  expect(printed.at(-1)).toMatch(/translator +org-verified +org-verified/);
  expect([printed[0], printed.at(-1)].join()).not.toContain('Warnings');
  expect(resolver.questions).toBe(0);
});

test('the README leads with the same commands', () => {
  const readme = blocksOf(readFileSync(packagePath('README.md'), 'utf8'));
  expect(readme.find(({ text }) => /^assay /m.test(text)).text).toBe(blocks[0].text);
});
