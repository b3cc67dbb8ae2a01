import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { createSigner, generateKey, issueBadges, revokeBadges, signReport, verify } from '../../badges/index.js';
import { signingAs } from '../../crypto/signer.js';
import { scratchDirectory } from '../../testing/cli.js';
import { agentrootClient, changesOf, passDays, practiceWith, SITE_URL, WEB_DID } from '../../testing/practice.js';
import { stored } from '../../testing/scenarios.js';
import { importBadges } from './upkeep.js';

const CHECK = 'agentroot.dnssec.not-denied';

/** Badges for two agents, as `sign` and `badge issue` make them. */
async function issuedByHand({ did, auditWith, edit = (report) => report } = {}) {
  const practice = await practiceWith(agentrootClient('a', ['one', 'two']));
  const signer = did ? signingAs(practice.signer, did) : practice.signer;
  const report = signReport(edit(stored(await audit('a.test', { ...practice.network, ...auditWith }))), signer);
  const places = { reportUrl: `${SITE_URL}1.json`, statusUrl: `${SITE_URL}list.json` };
  const { badges, statusList } = await issueBadges(report, { signer, staging: true, ...places });
  const [one, two] = badges.map(({ badge }) => badge);
  const takeIn = async (documents, more) => {
    const folder = scratchDirectory(Object.fromEntries(documents.map((value, at) => [`${at}.json`, value])));
    return importBadges([folder], { site: practice.site, signer: practice.signer, url: SITE_URL, ...more });
  };
  const revoking = (...revoked) => revokeBadges(revoked, { signer, statusList });
  return { practice, report, one, two, statusList, takeIn, revoking };
}

test('a list that the site cannot sign is served with every revocation that the site shows', async () => {
  const { practice, report, one, two, statusList, takeIn, revoking } = await issuedByHand();
  const newKey = { signer: createSigner(generateKey()), earlierKey: [practice.signer.did] };
  await takeIn([one, two, report, statusList], newKey);
  for (const lists of [[revoking(one), statusList], [statusList]]) {
    await takeIn([one, ...lists], newKey);
    expect(practice.statuses()).toEqual(['a.test one revoked', 'a.test two valid']);
    expect((await verify(one, practice.lab.options)).answers.current.reason).toBe('revoked');
  }
  await expect(takeIn([one, revoking(two)], newKey)).rejects.toThrow('lacks some of what it holds');
});

test.each(['with', 'without'])('a renewal keeps the required checks, %s the report', async (how) => {
  const { practice, report, one, statusList, takeIn } = await issuedByHand({ auditWith: { require: [CHECK] } });
  await takeIn([one, statusList, ...(how === 'with' ? [report] : [])]);
  passDays(70);
  expect(changesOf(await practice.certify())).toContain('a.test one renewed');
  expect(JSON.parse(practice.read('www/badges/a.test/agentroot/one.json')).evidence[0].required.passed).toEqual([
    CHECK,
  ]);
});

test('a renewal keeps the --profile of a report that records it as 0.1.0 did', async () => {
  const edit = ({ run: { namedProfiles: _, ...run }, ...rest }) => ({ ...rest, run });
  const { practice, report, one, statusList, takeIn } = await issuedByHand({
    auditWith: { profile: ['agentroot'] },
    edit,
  });
  await takeIn([one, statusList, report]);
  expect(JSON.parse(practice.read('www/ledger.json')).records[0].terms).toEqual({ profile: ['agentroot'] });
});

test('an altered report is refused, and a missing or replaced one draws a warning', async () => {
  const { practice, report, one, two, statusList, takeIn } = await issuedByHand();
  for (const change of [{ verdict: 'fail' }, { proof: one.proof }]) {
    await expect(takeIn([one, statusList, { ...report, ...change }])).rejects.toThrow('2.json was altered');
  }
  await expect(takeIn([one, statusList], { url: undefined })).rejects.toThrow('give --url');
  expect(existsSync(practice.site)).toBe(false);
  const warnings = [expect.stringContaining(`saved as ${join(practice.site, '1.json')}`)];
  expect(await takeIn([one, statusList])).toMatchObject({ warnings });
  practice.write('www/1.json', {});
  expect(await takeIn([two, report])).toMatchObject({ warnings });
});

test.each([
  [WEB_DID, 'retireKey', 'has retired'],
  [`${WEB_DID}#key-1`, 'earlierKey', 'now names another key'],
])('a badge of %s that cannot verify is not taken in', async (did, flag, message) => {
  const { practice, one, statusList, takeIn } = await issuedByHand({ did });
  const [signer, earlierKey] = [createSigner(generateKey()), [practice.signer.did]];
  if (flag === 'retireKey') await practice.certify(['a.test'], { did });
  await practice.certify(['a.test'], { did, signer, [flag]: earlierKey });
  await expect(takeIn([one, statusList], { signer, earlierKey })).rejects.toThrow(message);
});
