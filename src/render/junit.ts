import { type Case, caseName, caseOf, OVERALL_CASES } from '../ci/cases.js';
import type { Gated } from '../ci/gate.js';
import { type Html, html as xml } from './html/markup.js';
import { groupsOf } from './outline.js';
import { shown } from './shown.js';

type NamedCase = Case & { name: string };

interface TestSuite {
  name: string;
  gated: Gated;
  cases: NamedCase[];
}

function suitesOf(gated: Gated): TestSuite[] {
  const { report } = gated;
  const checks = groupsOf(report).map(({ id, results }) => ({
    name: shown(`${report.target} ${id}`),
    cases: results.map((result) => ({ name: caseName(result), ...caseOf(result, gated) })),
  }));
  const overall = Object.entries(OVERALL_CASES).map(([name, judge]) => ({ name, ...judge(gated) }));
  return [{ name: shown(report.target), cases: overall }, ...checks]
    .filter(({ cases }) => cases.length > 0)
    .map((suite) => ({ ...suite, gated }));
}

function totals(cases: Case[]): Html {
  const total = (wanted: Case['outcome']): number => cases.filter(({ outcome }) => outcome === wanted).length;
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
  }).map(([key, value]) => xml`<property name="${key}" value="${String(value)}"/>`);
  // The format's timestamps have no zone.
  return xml`<testsuite name="${name}" ${totals(cases)} timestamp="${report.run.observedAt.slice(0, 19)}">
    <properties>${properties}</properties>
    ${cases.map((one) => testCase(one, name))}</testsuite>\n`;
}

/** A test suite for each profile of each target, and a test case for each check. */
export function renderJunit(runs: Gated[]): string {
  const suites = runs.flatMap(suitesOf);
  return xml`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="assay" ${totals(suites.flatMap(({ cases }) => cases))}>
    ${suites.map(testSuite)}</testsuites>\n`.toString();
}
