import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { remember } from '../base/values.js';
import { reportFault } from '../engine/read-report.js';
import { type Lab, loadScenarios, startLab } from '../lab/lab.js';
import { filesOf, isServable, writeFolder, zoneOf } from '../testing/as-folder.js';
import { scratchDirectory } from '../testing/cli.js';
import { findingLapses } from '../testing/finding-rules.js';
import { RELEASED_SUITE, suiteOfFirstRelease } from '../testing/released-suite.js';
import { auditScenario, reasonsByCheck } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { assessmentOf, replay } from './replay/replay.js';
import { suiteFor } from './suite.js';

const filter = process.env.SCENARIOS;
const scenarios = loadScenarios();
const chosen = scenarios.filter(({ name }) => new RegExp(filter ?? '').test(name));
const EXPECTATIONS = ['verdict', 'findings', 'inconclusive', 'says', 'state', 'agents', 'outcomes', 'links', 'entries'];

const reports = new Map();
let lab: Lab;
const reportOf = (name) => remember(reports, name, () => auditScenario(lab, name));
const isPlain = (scenario) => !scenario || (!scenario.with && isPlain(scenario.base));
const asLists = (expected = {}) =>
  Object.fromEntries(Object.entries(expected).map(([check, reasons]) => [check, [reasons].flat().sort()]));

beforeAll(async () => {
  // Scenarios name each other as peers, so the plain ones are served even when only some are tested.
  lab = await startLab({ scenarios: scenarios.filter((one) => chosen.includes(one) || isPlain(one)) });
}, 300_000);
afterAll(() => lab?.close());

describe('audited in the lab', () => {
  test.each(chosen.map(({ name }) => name))('%s', async (name) => {
    const expected = lab.site(name).expect;
    expect(EXPECTATIONS).toEqual(expect.arrayContaining(Object.keys(expected)));
    const report = await reportOf(name);
    const present = report.profiles.filter(({ verdict }) => verdict !== 'absent');
    const messages = report.results.flatMap(({ check, outcome, findings }) =>
      findings.map(
        ({ subject, message, found, expected }) =>
          `${outcome} ${check} ${subject}: ${message} | ${found} | ${expected}`,
      ),
    );
    const tried = report.profiles.flatMap(
      ({ absence }) => absence?.tried.map(({ place, found }) => `${place}: ${found}`) ?? [],
    );
    const said = [...messages, ...tried, ...report.profiles.flatMap(({ notes }) => notes)].join('\n');

    expect(
      {
        verdict: report.verdict,
        findings: reasonsByCheck(report, 'fail'),
        inconclusive: reasonsByCheck(report, 'inconclusive'),
        errors: reasonsByCheck(report, 'error'),
      },
      messages.filter((line) => !line.startsWith('skipped')).join('\n'),
    ).toEqual({
      verdict: expected.verdict,
      findings: asLists(expected.findings),
      inconclusive: asLists(expected.inconclusive),
      errors: {},
    });
    for (const text of [expected.says ?? []].flat()) expect(said).toContain(text);
    if (expected.state) expect(present.map(({ state }) => state)).toEqual([expected.state].flat());
    if (expected.links)
      expect(present.flatMap(({ links }) => links.map(({ target }) => target))).toEqual(expected.links);
    const tiers = Object.fromEntries(report.agents.map((agent) => [agent.name, [agent.claimedTier, agent.provenTier]]));
    expect(tiers).toMatchObject(expected.agents ?? {});
    expect(Object.fromEntries(report.results.map((row) => [row.check, row.outcome]))).toMatchObject(
      expected.outcomes ?? {},
    );
    expect(report.results.filter(({ outcome, examined }) => outcome === 'pass' && examined === 0)).toEqual([]);
    const named = report.results.map(({ check, findings }) => [check, findings.flatMap(({ entries = [] }) => entries)]);
    expect(Object.fromEntries(named)).toMatchObject(expected.entries ?? {});
    expect(findingLapses(report)).toEqual([]);
    expect(reportFault(JSON.parse(JSON.stringify(report)))).toBeUndefined();
  });

  test.runIf(!filter)('every check has a scenario that passes it and one that fails it', async () => {
    const seen = new Set();
    for (const { name } of chosen) {
      for (const { check, outcome } of (await reportOf(name)).results) seen.add(`${outcome} ${check}`);
    }
    const wanted = (await suiteFor()).checks.flatMap(({ id }) => [`pass ${id}`, `fail ${id}`]);
    expect(wanted.filter((case_) => !seen.has(case_))).toEqual([]);
  });
});

test('a scenario that a folder can serve gives the same required outcomes in a preview, but for those skipped', {
  timeout: 600_000,
}, async () => {
  const differences = [];
  let compared = 0;
  for (const { name } of chosen) {
    const [live, files] = [await reportOf(name), filesOf(lab.site(name))];
    if (!isServable(live, files)) continue;
    const from = scratchDirectory();
    writeFolder(from, files);
    const { results } = await auditScenario(lab, name, { from, zone: { file: name, text: zoneOf(live) } });
    const required = (rows) => new Map(rows.filter(({ level }) => level === 'must').map((row) => [row.check, row]));
    const [before, after] = [required(live.results), required(results)];
    for (const check of new Set([...before.keys(), ...after.keys()])) {
      const [was, is] = [before.get(check), after.get(check)];
      const isSkipped = is?.outcome === 'skipped' && is.findings[0].reason === 'preview';
      if (was?.outcome !== is?.outcome && !isSkipped)
        differences.push(`${name} ${check}: ${was?.outcome}, ${is?.outcome}`);
    }
    compared++;
  }
  expect(differences).toEqual([]);
  if (!filter) expect(compared).toBeGreaterThan(300);
});

describe('replayed with the lab stopped', () => {
  beforeAll(async () => {
    for (const { name } of chosen) await reportOf(name);
    await lab.close();
  }, 600_000);

  test.each(chosen.filter(({ options }) => !options?.lint).map(({ name }) => name))('%s', async (name) => {
    const stored = JSON.parse(JSON.stringify(await reportOf(name)));
    expect(await replay(stored)).toEqual(assessmentOf(stored));
  });

  test('a suite written for 0.1.0 loads, and judges as the checks that it copied do', {
    timeout: 600_000,
  }, async () => {
    const suite = await suiteFor(suiteWith(...suiteOfFirstRelease()));
    const unchanged = RELEASED_SUITE.checks.filter(({ rule }) => suite.checks.some((check) => check.rule === rule));
    expect(unchanged.length).toBeGreaterThan(250);
    for (const { name } of chosen.filter(({ options }) => !options?.lint && !options?.only && !options?.skip)) {
      const { results } = await replay(await reportOf(name), { suite });
      const rows = new Map(results.map((row) => [row.check, [row.outcome, row.findings.map(({ reason }) => reason)]]));
      expect(results.filter(({ outcome }) => outcome === 'error')).toEqual([]);
      // A copy lacks any prerequisite that was added since, and never carries the cause for a whole profile.
      const judged = unchanged.filter(({ id }) => [id, `old.${id}`].every((one) => rows.get(one)?.[0] !== 'blocked'));
      const outcomes = (prefix) => judged.map(({ id }) => [id, rows.get(prefix + id)]);
      expect(outcomes('old.'), name).toEqual(outcomes(''));
    }
  });
});
