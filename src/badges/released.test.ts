import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { audit } from '../audit/auditor.js';
import { suiteFor } from '../audit/suite.js';
import { packagePath, TOOL } from '../base/package.js';
import { signDocument } from '../crypto/proof.js';
import type { Lab } from '../lab/lab.js';
import { auditor } from '../testing/badges.js';
import { labServing, RELEASED, samplesOf } from '../testing/released.js';
import { verify } from './index.js';

const versions = readdirSync(RELEASED);
const outcomes = ({ answers }) => Object.values(answers).map(({ outcome, reason }) => reason ?? outcome);

test('this release has its samples and its rows, from scripts/write-signed-samples.mjs', () => {
  expect(versions).toContain(TOOL.version);
  expect(readdirSync(packagePath('suites/released'))).toEqual(versions.map((version) => `${version}.json`));
});

// If one of these fails, a `must` or a tier has come to rest on something that the release did not record.
describe.each(versions)('what release %s signed', (version) => {
  const samples = samplesOf(version);
  let lab: Lab;
  beforeAll(async () => {
    lab = await labServing(samples);
  });
  afterAll(() => lab?.close());

  test('every check that it had is still here', async () => {
    const { rows } = JSON.parse(readFileSync(packagePath(`suites/released/${version}.json`), 'utf8'));
    expect((await suiteFor()).checks.map(({ id }) => id)).toEqual(expect.arrayContaining(Object.keys(rows)));
  });

  test.each([
    ['with a row taken out', (results) => results.slice(1), 'lacks the row'],
    ['with a row at another level', ([first, ...rest]) => [{ ...first, level: 'may' }, ...rest], 'does not write'],
  ])('a report %s is forged', async (_, edit, message) => {
    const [{ report }] = samples;
    const { answers } = await verify(signDocument({ ...report, results: edit(report.results) }, auditor), lab.options);
    expect(answers.reproduced).toMatchObject({ outcome: 'fail', message: expect.stringContaining(message) });
  });

  describe.each(samples)('about $name', ({ name, report, renewal, badges, statusList, revoked }) => {
    const [badge] = badges;
    const then = () => ({ ...lab.options, auditor: [badge.issuer], at: badge.validFrom });
    const tierNow = async () => {
      const { agents } = await audit(lab.site(name).domain, { ...then(), endpoints: false, queries: false });
      return agents.find((agent) => agent.name === badge.credentialSubject.name);
    };

    test('its reports verify with no network', async () => {
      const asked = lab.requests.length;
      for (const signed of [report, renewal]) {
        const verification = await verify(signed, { resolver: lab.options.resolver, auditor: [badge.issuer] });
        const differing = verification.differences.filter(({ kind }) => kind !== 'new');
        expect(verification.verdict, JSON.stringify([verification.answers, differing])).toBe('pass');
      }
      expect(lab.requests).toHaveLength(asked);
    });

    test('its badges verify, even for a stranger to the issuer', async () => {
      for (const one of badges) {
        expect(outcomes(await verify(one, { ...then(), auditor: [] }))).toEqual(['pass', 'not-asked', 'pass', 'pass']);
      }
    });

    test('its badge proves audited until it ends or is revoked', async () => {
      expect(await tierNow()).toMatchObject({ provenTier: 'audited', provenUntil: badge.validUntil });
      const serve = (json) => lab.site('trust-auditor').setRoute(badge.credentialStatus.statusListCredential, { json });
      onTestFinished(() => serve(statusList));
      serve(revoked);
      expect((await tierNow()).provenTier).not.toBe('audited');
    });
  });

  test.runIf(version === '0.1.0')('its loose files verify', async () => {
    const sample = (name) => readFileSync(`${RELEASED}/${version}/${name}.json`, 'utf8');
    const { issuer, validFrom } = JSON.parse(sample('badge'));
    for (const name of ['report', 'status'])
      lab.site('trust-auditor').setRoute(`/${version}/${name}.json`, { body: sample(name) });
    for (const name of ['report', 'badge']) {
      expect((await verify(sample(name), { ...lab.options, auditor: [issuer], at: validFrom })).verdict).toBe('pass');
    }
  });
});
