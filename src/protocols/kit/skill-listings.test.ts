import { expect, test } from 'vitest';
import { publish } from '../../testing/endpoints.js';
import { reasonsByCheck } from '../../testing/scenarios.js';

test('an index that repeats a long name for thousands of files is cut at the limit', async () => {
  const skills = [{ name: 'n'.repeat(250), description: 'Long.', files: Array(5000).fill('SKILL.md') }];
  const { audit } = await publish([{ type: 'skill', index: 'https://probed.test/index.json' }], {
    '/index.json': { json: { skills } },
    '/n*': { body: '---\nname: a\ndescription: A skill.\n---\n' },
  });
  const report = await audit();
  expect(Math.max(...report.results.map(({ examined }) => examined))).toBeLessThanOrEqual(100);
  expect(Object.values(reasonsByCheck(report, 'inconclusive')).flat()).toContain('limit-exceeded');
});
