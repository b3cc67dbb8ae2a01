import { expect, onTestFinished, test } from 'vitest';
import { issueBadges, signReport } from '../../badges/index.js';
import { REGISTRY } from '../../lab/extras/attest.js';
import { auditor, PLACES, reportOn } from '../../testing/badges.js';
import { labWith } from '../../testing/scenarios.js';

const ZONE = '/.well-known/agentroot.json';
const before = (name, added) => (text) => text.replace(`"${name}":`, `${added}, $&`);
const lab = await labWith('trust-agentroot-badged', 'trust-badged', 'node-badged');

async function expectNoTrust(name) {
  const report = await reportOn(lab, name);
  expect(new Set(report.agents.map(({ provenTier }) => provenTier))).toEqual(new Set(['self-declared']));
  const issuance = await issueBadges(signReport(report, auditor), { signer: auditor, ...PLACES, staging: true });
  expect(issuance).toMatchObject({
    badges: [],
    refusals: expect.arrayContaining([expect.stringContaining('parsers')]),
  });
}

test.each([
  ["a record's id", 'trust-agentroot-badged', ZONE, before('id', '"id": "other"')],
  ['the records, with an escape', 'trust-agentroot-badged', ZONE, before('records', '"r\\u0065cords": []')],
  ['the records, in another case', 'trust-agentroot-badged', ZONE, before('records', '"Records": []')],
  ["one agent's endpoint", 'trust-badged', REGISTRY, before('endpoint', '"endpoint": "https://new.test/"')],
  ["a registry's organization", 'trust-badged', REGISTRY, before('organization', '"organization": 1')],
  ["a node's endpoints", 'node-badged', '/.well-known/duadp.json', before('endpoints', '"endpoints": {}')],
])('with %s written twice, no tier is proven and no badge issued', async (_, name, route, repeat) => {
  const site = lab.site(name);
  const sound = await reportOn(lab, name);
  expect(sound.agents.map(({ provenTier }) => provenTier)).toContain('audited');
  const { body } = sound.evidence.http.find(({ request }) => request.url === site.url(route)).response;
  site.handle(route, () => ({ body: repeat(body) }));
  onTestFinished(() => site.handle(route, () => ({ body })));
  await expectNoTrust(name);
});

test("with a record's endpoint written twice, that record alone loses its tier", async () => {
  const site = lab.site('trust-agentroot-badged');
  const body = JSON.stringify(site.json(ZONE));
  site.handle(ZONE, () => ({ body: before('endpoint', '"endpoint": "https://new.test/"')(body) }));
  onTestFinished(() => site.handle(ZONE, () => ({ body })));
  const [first, ...others] = (await reportOn(lab, site.name)).agents;
  expect(first).toMatchObject({ provenTier: 'self-declared', badgeObstacle: expect.stringContaining('parsers') });
  expect(others.map(({ provenTier }) => provenTier)).toContain('audited');
});

test('no tier is proven when the TXT record gives two zone files', async () => {
  const site = lab.site('trust-agentroot-badged');
  site.setRecords('_agentroot TXT', `"v=ar1 manifest=${site.url(ZONE)} manifest=https://new.test/zone.json"`);
  await expectNoTrust(site.name);
});
