import { expect, test } from 'vitest';
import { packagePath } from '../../base/package.js';
import { auditScenario, labWith } from '../../testing/scenarios.js';
import { readBaseline, updatedBaseline } from './baseline.js';
import { gate } from './gate.js';

// Release 0.1.0 wrote it with `--fail-on should --update-baseline`, for scenarios whose checks have since been eased.
const baseline = readBaseline(packagePath('src/render/gate/released/0.1.0/baseline.json'));
const names = [...new Set(baseline.map(({ target }) => target.replace('.test', '')))];
const lab = await labWith(...names, 'agentroot-good');

test.each(names)('a baseline of 0.1.0 still lets %s through', async (name) => {
  const report = await auditScenario(lab, name);
  for (const failOn of ['must', 'should']) {
    expect(gate(report, failOn, baseline), failOn).toMatchObject({ status: 'pass', stale: [] });
  }
});

test('an entry that followed its finding into another check goes stale once that is mended', async () => {
  const report = { ...(await auditScenario(lab, 'agentroot-good')), target: 'agentroot-skill-md-url.test' };
  expect(gate(report, 'must', baseline)).toMatchObject({
    status: 'fail',
    stale: [{ check: 'agentroot.record.skill-source' }],
  });
});

test('an update drops the entry of a finding that is no longer given', async () => {
  const updated = updatedBaseline(baseline, [await auditScenario(lab, 'agentroot-install-package')], 'should');
  expect(updated).toEqual(baseline.filter(({ target }) => target !== 'agentroot-install-package.test'));
  expect(updated.length).toBeLessThan(baseline.length);
});
