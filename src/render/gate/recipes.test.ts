import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packagePath } from '../../base/package.js';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { examplesIn } from '../../testing/docs.js';
import { schemaErrors, serveSamples } from '../../testing/sample-reports.js';

const page = readFileSync(packagePath('docs/ci.md'), 'utf8');
const examples = examplesIn('implementers');
const [config, github] = ['ci/staging.yaml', '.github/workflows/discovery.yaml'].map((path) => parse(examples[path]));
const [baseline, gitlab] = [...page.matchAll(/```(?:yaml|json)\n(.*?)```/gs)].map(([, text]) => parse(text));
const steps = github.jobs.assay.steps;

const samples = await serveSamples();

test('the config and the baseline in the manual fit their schemas', () => {
  expect([...schemaErrors('config', config), ...schemaErrors('baseline', baseline)]).toEqual([]);
});

test.each([
  ['GitHub Actions', steps.map(({ run }) => run), ['summary', steps.at(-2).with.sarif_file, steps.at(-1).with.path]],
  ['GitLab CI', gitlab.assay.script, [...gitlab.assay.artifacts.paths, gitlab.assay.artifacts.reports.junit]],
])('the recipe for %s fails on a failure, and writes what it uploads', async (_, script, files) => {
  const cwd = scratchDirectory({ 'ci/staging.yaml': 'targets: [failing.test]' });
  const words = script
    .find((line) => line?.includes('assay'))
    .replace('"$GITHUB_STEP_SUMMARY"', 'summary')
    .split(' ');
  const { code } = await assay([...words.slice(words.indexOf('check')), ...samples.flags], { cwd });
  expect(code).toBe(1);
  expect(files.filter((file) => !existsSync(join(cwd, file)))).toEqual([]);
});
