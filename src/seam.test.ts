import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from './base/package.js';
import { COMPANIONS, PROTOCOLS } from './protocols/index.js';

/** The protocols and their list, the lab and its demo, and the commands that belong to one: `attest` and `keygen --print`. */
const MAY_KNOW =
  /^(?:protocols\/(?!kit\/)|lab\/|testing\/|cli\/demo\/|cli\/commands\/attest\.ts|badges\/(?:index|public-forms)\.ts)/;

/** The registry's routes that are one protocol's own API. */
const OWN_ROUTES = /^server\/routes\/(?:agentroot|agentroot-publishers|duadp)\.ts$/;

const SIGNS = [
  ...PROTOCOLS.flatMap(({ id, records, paths }) => [
    `'${id}'`,
    `/${id}/`,
    ...records.map(({ prefix }) => `'${prefix}`),
    ...paths.map(({ path }) => path),
  ]),
  ...[...PROTOCOLS, ...COMPANIONS].flatMap(({ id }) => [`'${id}.`, `\`${id}.`]),
];
const READS_AN_ID = /\bcheck\.(?:split|startsWith|endsWith|includes|match)\(|\.(?:test|exec)\(check\)/;

function signsIn(source) {
  const code = source.replace(/^\s*(?:\/\/|\/?\*).*$/gm, '');
  // One protocol's path may be the start of another's.
  const has = (sign) =>
    code.split(sign).some((rest, index) => index > 0 && !(/^\/.*\w$/.test(sign) && /^[\w-]/.test(rest)));
  return [...SIGNS.filter(has), ...(READS_AN_ID.exec(code) ?? [])];
}

test('no code outside a protocol names a profile or its locators, or matches on a check id', () => {
  const files = readdirSync(packagePath('src'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && !MAY_KNOW.test(file) && !OWN_ROUTES.test(file));
  expect(files).toContain('protocols/kit/protocol.ts');
  const found = files.flatMap((file) =>
    signsIn(readFileSync(packagePath(`src/${file}`), 'utf8')).map((sign) => `${file} has ${sign}`),
  );
  expect(found).toEqual([]);
});

test.each([
  "if (profile === 'duadp') return;",
  "import { parseGaid } from '../protocols/duadp-node/resources.js';",
  "const path = '/.well-known/agentroot.json';",
  "rows.find((row) => row.check === 'agentroot.txt.present');",
  "const area = row.check.split('.')[1];",
])('%s is found', (source) => {
  expect(signsIn(source)).toHaveLength(1);
});
