import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Lab } from '../lab/lab.js';
import { packagePath, TOOL } from '../package.js';
import { labWith } from '../testing/badges.js';
import { verify } from './index.js';

const FOLDER = packagePath('src/trust/released');
const versions = readdirSync(FOLDER);
let lab: Lab;

beforeAll(async () => {
  lab = await labWith();
}, 60_000);
afterAll(() => lab?.close());

test('this release has its samples, from scripts/write-signed-samples.mjs', () => {
  expect(versions).toContain(TOOL.version);
});

// If one of these fails after a collector has changed, raise the `revision` of the checks whose outcome it changed.
describe.each(versions)('what release %s signed', (version) => {
  const sample = (name) => readFileSync(`${FOLDER}/${version}/${name}.json`, 'utf8');
  const { issuer, validFrom } = JSON.parse(sample('badge'));

  test('its report verifies with no network, and no unchanged check is contradicted', async () => {
    const asked = lab.requests.length;
    const { answers, differences } = await verify(sample('report'), {
      resolver: lab.options.resolver,
      auditor: [issuer],
    });
    expect(lab.requests).toHaveLength(asked);
    expect([answers.signature.outcome, answers.issuer.outcome]).toEqual(['pass', 'pass']);
    expect(differences.filter(({ kind }) => kind === 'contradicted')).toEqual([]);
    expect(answers.reproduced.outcome, answers.reproduced.message).toMatch(
      differences.length > 0 ? /pass|inconclusive/ : /pass/,
    );
  });

  test('its badge verifies as of the day it was issued', async () => {
    for (const name of ['report', 'status'])
      lab.site('trust-auditor').setRoute(`/${version}/${name}.json`, { body: sample(name) });
    const { answers, differences } = await verify(sample('badge'), {
      ...lab.options,
      auditor: [issuer],
      at: validFrom,
    });
    expect([answers.signature.outcome, answers.issuer.outcome, answers.current.outcome]).toEqual([
      'pass',
      'pass',
      'pass',
    ]);
    expect(answers.reproduced.outcome, answers.reproduced.message).toMatch(
      differences.length > 0 ? /pass|inconclusive/ : /pass/,
    );
  });
});
