import { expect, test } from 'vitest';
import { eligibilityOf } from '../audit/replay/eligibility.js';
import { standingsOn } from '../audit/replay/policy.js';
import { suiteFor } from '../audit/suite.js';
import { signDocument } from '../crypto/proof.js';
import { loadScenarios } from '../lab/lab.js';
import { overallCases } from '../render/gate/cases.js';
import { gate } from '../render/gate/gate.js';
import { auditor, publishBadges, reportOn, withValue } from '../testing/badges.js';
import { workspace } from '../testing/cli.js';
import { duadpClient, ZONE_FILE } from '../testing/practice.js';
import { expectReplays, labOf, labWith, rowOf } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { verify } from './index.js';

const TIERED = ['badged', 'badge-unrecognised', 'badge-status-missing', 'agentroot-no-badge', 'self-declared'];
const lab = await labWith('agentroot-live', 'agentroot-good', ...TIERED.map((name) => `trust-${name}`));
const REACHABLE = 'endpoints.mcp.reachable';
const CARD = 'endpoints.a2a.card-found';

const site = lab.site('agentroot-live');
const { records } = site.json('/.well-known/agentroot.json');
const mcp = records.find(({ type }) => type === 'mcp');
const a2a = records.find(({ type }) => type === 'a2a');
const working = await reportOn(lab, site.name, { require: [REACHABLE, CARD] });
records.push({ ...mcp, id: 'dead', endpoint: 'https://nowhere.agentroot-live.test/mcp' });

const termsBy = ({ badges }) =>
  Object.fromEntries(badges.map(({ badge }) => [badge.credentialSubject.name, badge.evidence[0]]));

test('a badge lists the required checks that passed for its own entry apart from those that did not apply', async () => {
  await expectReplays(working);
  const issuance = await publishBadges(lab, working);
  const terms = termsBy(issuance);
  expect(terms[mcp.id]).toMatchObject({
    optIns: ['endpoints'],
    required: { passed: [REACHABLE], notApplicable: [CARD] },
  });
  expect(terms[a2a.id].required).toEqual({ passed: [CARD], notApplicable: [REACHABLE] });

  const { badge } = issuance.badges.find((one) => one.badge.credentialSubject.name === a2a.id);
  expect(await verify(badge, lab.options)).toMatchObject({
    verdict: 'pass',
    subject: { required: { passed: [CARD] } },
  });
  for (const [name, value] of [
    ['required', { passed: [CARD, REACHABLE], notApplicable: [] }],
    ['houseRules', ['acme.made-up']],
  ]) {
    const boastful = signDocument(withValue(badge, ['evidence', '0', name], value), auditor);
    expect((await verify(boastful, lab.options)).answers.reproduced.reason).toBe('unsupported-by-report');
  }
});

test.each([REACHABLE, 'endpoints.mcp.tool-fields'])('a dead server costs its own entry alone: %s', async (check) => {
  const report = await reportOn(lab, site.name, { require: [check] });
  expect([report.verdict, gate(report).status]).toEqual(['pass', 'fail']);
  const issuance = await publishBadges(lab, report);
  expect(issuance.refusals).toEqual([expect.stringContaining(`dead (agentroot): ${check} is required`)]);
  expect(termsBy(issuance)[mcp.id].required.passed).toEqual([check]);
});

test('an entry gets neither the credit nor the blame of another that has its name', async () => {
  const base = loadScenarios().find(({ name }) => name === 'agentroot-live');
  const twins = await labOf([duadpClient('twins'), base]);
  const home = twins.site('twins');
  const zone = twins.site(base.name).json(ZONE_FILE);
  const twin = { ...zone.records.find(({ type }) => type === 'mcp'), id: 'proofreader' };
  home.setRecords('_agentroot TXT', `"v=ar1 zone=https://twins.test${ZONE_FILE}"`);
  const standings = async (...published) => {
    home.setRoute(ZONE_FILE, { json: { ...zone, domain: 'twins.test', records: published } });
    const report = await reportOn(twins, 'twins', { require: ['endpoints.mcp.protocol'], endpoints: true });
    await expectReplays(report);
    const standingOf = standingsOn(report.run.required, report);
    const named = report.agents.filter(({ name }) => name === 'proofreader');
    const kindOf = (agent) => Object.entries(standingOf(agent)).find(([, list]) => list.length > 0)?.[0];
    return named.map((agent) => `${agent.profile} ${kindOf(agent) ?? 'unlisted'}`).sort();
  };
  expect(await standings(twin)).toEqual(['agentroot passed', 'duadp notApplicable']);
  const dead = { ...twin, endpoint: 'https://nowhere.twins.test/mcp' };
  expect(await standings(dead)).toEqual(['agentroot unmet', 'duadp notApplicable']);
  expect(await standings(twin, { type: 'agent', id: 'proofreader', name: 'Twin', description: 'Plans.' })).toEqual([
    'agentroot unlisted',
    'agentroot unlisted',
    'duadp notApplicable',
  ]);
});

test('a required check that could not be decided, or did not run, earns nothing', async () => {
  const undecided = structuredClone(working);
  Object.assign(rowOf(undecided, CARD), { outcome: 'inconclusive', byEntry: { passed: [], unmet: true } });
  const { candidates } = eligibilityOf(undecided, await suiteFor());
  expect(candidates.filter(({ obstacle }) => !obstacle?.startsWith(`${CARD} is required`))).toEqual([]);
  expect(gate(undecided).status).toBe('inconclusive');
  await expect(reportOn(lab, site.name, { require: [CARD], endpoints: false })).rejects.toThrow('does not run');
  await expect(reportOn(lab, site.name, { require: [CARD], skip: [CARD] })).rejects.toThrow('left out');
  await expect(reportOn(lab, site.name, { require: ['duadp.badge'] })).rejects.toThrow('no should check');
});

test('a report that names another build cannot pass a required check off as met', async () => {
  const report = await reportOn(lab, site.name, { require: [REACHABLE] });
  report.tool.build = 'another';
  Object.assign(rowOf(report, REACHABLE), { outcome: 'pass', findings: [], byEntry: { passed: true, unmet: [] } });
  expect(Object.keys(termsBy(await publishBadges(lab, report)))).toEqual([mcp.id]);
});

test('a badge does not list a group that failed, and one that does still verifies without it', async () => {
  const report = await reportOn(lab, site.name, { queries: true });
  expect(report.run.optIns).toEqual(['endpoints', 'queries']);
  const [{ badge }] = (await publishBadges(lab, report)).badges;
  expect(badge.evidence[0].optIns).toEqual(['queries']);
  const asReleased = signDocument(withValue(badge, ['evidence', '0', 'optIns'], report.run.optIns), auditor);
  expect(await verify(asReleased, lab.options)).toMatchObject({
    verdict: 'pass',
    subject: { optIns: ['queries'] },
    notes: [expect.stringContaining('"endpoints"')],
  });
});

test("house rules are listed, and a stranger verifies the rest without the auditor's suite", async () => {
  const rule = { profile: 'agentroot', each: 'zones', schema: { type: 'object' } };
  const suite = suiteWith({ ...rule, id: 'acme.rule', level: 'must' }, { ...rule, id: 'acme.hint', level: 'should' });
  const [{ badge }] = (await publishBadges(lab, await reportOn(lab, 'agentroot-good', { suite }))).badges;
  expect(badge.evidence[0].houseRules).toEqual(['acme.rule']);
  expect(await verify(badge, lab.options)).toMatchObject({
    verdict: 'pass',
    notes: [expect.stringMatching(/issuer's word.*acme\.rule/)],
  });
  expect(await verify(badge, { ...lab.options, suite })).toMatchObject({ verdict: 'pass', exact: true, notes: [] });
});

test.each([
  ['badged', 'audited', 'pass'],
  ['self-declared', 'audited', 'pass'],
  ['badge-unrecognised', 'org-verified', 'pass'],
  ['badge-unrecognised', 'audited', 'fail'],
  ['agentroot-no-badge', 'org-verified', 'fail'],
  ['badge-status-missing', 'audited', 'inconclusive'],
])('%s under --min-tier %s is a %s', async (name, tier, status) => {
  const gated = gate(await reportOn(lab, `trust-${name}`), 'must', [], undefined, tier);
  const { outcome } = overallCases(tier).at(-1)[1](gated);
  expect([gated.status, outcome]).toEqual([status, { pass: 'passed', fail: 'failed' }[status] ?? 'undecided']);
});

test('check takes both from a config file, and says why it fails', { timeout: 120_000 }, async () => {
  const { run } = workspace({
    'assay.yaml': 'min-tier: audited\nrequire: [duadp.dnssec]\nqueries: false\nendpoints: false\n',
  });
  const { code, stdout } = await run('check trust-badged.test --config assay.yaml', ...lab.flags);
  expect(code).toBe(1);
  expect(stdout).toContain('Below --min-tier audited: translator (duadp) claims audited');
  expect(stdout).toContain('that --require names');
});
