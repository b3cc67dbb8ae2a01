import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../base/package.js';
import { start } from '../testing/cli.js';

const pages = [
  packagePath('README.md'),
  ...readdirSync(packagePath('docs'), { recursive: true }).flatMap((file) =>
    file.endsWith('.md') ? packagePath(`docs/${file}`) : [],
  ),
];
const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```.*?^```/gms, '');
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the generated pages are current', async () => {
  const run = await start(process.execPath, ['scripts/write-docs.mjs', '--check'], { cwd: packagePath('') }).finished;
  expect(run).toMatchObject({ code: 0, stderr: '' });
});

test('every link within the documentation leads somewhere', () => {
  const anchors = new Map(pages.map((page) => [page, anchorsOf(page)]));
  const broken = pages.flatMap((page) =>
    [
      ...proseOf(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchors.get(target)?.includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
