import { countUp } from '../base/values.js';
import { caseName, caseOf, overallCases, type TestCase } from './gate/cases.js';
import type { Gated } from './gate/gate.js';
import { type Html, html as xml } from './html/markup.js';
import { groupsOf } from './outline.js';
import { previewNotice } from './preview.js';
import { shown } from './shown.js';

type NamedCase = TestCase & { name: string };

interface TestSuite {
  name: string;
  gated: Gated;
  cases: NamedCase[];
}

/** A zone file gives several reports with one target, and GitLab keeps only the first test of each name. */
function labelsOf(runs: Gated[]): string[] {
  const totals = new Map<string, number>();
  for (const { report } of runs) countUp(totals, report.target);
  return runs.map(({ report: { target, profiles } }) => {
    if (totals.get(target) === 1) return target;
    const label = `${target} (${profiles.map(({ id, domain }) => (domain ? `${id} at ${domain}` : id))})`;
    const number = countUp(totals, label);
    return number === 1 ? label : `${label} ${number}`;
  });
}

function suitesOf(gated: Gated, label: string): TestSuite[] {
  const { report } = gated;
  const checks = groupsOf(report).map(({ id, results }) => ({
    name: shown(`${label} ${id}`),
    cases: results.map((result) => ({ name: caseName(result), ...caseOf(result, gated) })),
  }));
  const overall = overallCases(gated.minTier).map(([name, judge]) => ({ name, ...judge(gated) }));
  return [{ name: shown(label), cases: overall }, ...checks]
    .filter(({ cases }) => cases.length > 0)
    .map((suite) => ({ ...suite, gated }));
}

function totals(cases: TestCase[]): Html {
  const total = (wanted: TestCase['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return xml`tests="${cases.length}" failures="${total('failed')}" errors="${total('undecided')}" skipped="${total('skipped')}"`;
}

function testCase({ name, outcome, message, details }: NamedCase, suite: string): Html {
  const opening = xml`<testcase classname="${suite}" name="${name}"`;
  if (outcome === 'passed') return xml`${opening}/>\n`;
  const tag = { failed: 'failure', undecided: 'error', skipped: 'skipped' }[outcome];
  return xml`${opening}><${tag} message="${message}">${details.join('\n')}</${tag}></testcase>\n`;
}

function testSuite({ name, cases, gated: { report } }: TestSuite): Html {
  const properties = Object.entries({
    verdict: report.verdict,
    suite: report.suite.version,
    staging: report.run.staging.length > 0,
    ...(report.run.preview && { preview: shown(previewNotice(report.run.preview)) }),
  }).map(([key, value]) => xml`<property name="${key}" value="${String(value)}"/>`);
  // The format's timestamps have no zone.
  return xml`<testsuite name="${name}" ${totals(cases)} timestamp="${report.run.observedAt.slice(0, 19)}">
    <properties>${properties}</properties>
    ${cases.map((one) => testCase(one, name))}</testsuite>\n`;
}

/** A test suite for each profile of each target, and a test case for each check. */
export function renderJunit(runs: Gated[]): string {
  const labels = labelsOf(runs);
  const suites = runs.flatMap((gated, index) => suitesOf(gated, labels[index] as string));
  return xml`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="assay" ${totals(suites.flatMap(({ cases }) => cases))}>
    ${suites.map(testSuite)}</testsuites>\n`.toString();
}
