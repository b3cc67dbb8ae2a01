import { expect, test } from 'vitest';
import { parseYaml } from './yaml-file.js';

test.each(['\n', '\r\n', '\r'])('lines may end in %j', (end) => {
  expect(parseYaml(['- id: a', '  level: must', '---', ''].join(end)).value).toEqual([{ id: 'a', level: 'must' }]);
});

test.each([
  ['- id: a\n\tlevel: must\n', 'a tab'],
  ['- id:\u00a0a\n  level: must\n', 'a non-breaking space'],
  ['```yaml\n- id: a\n```\n', 'code fence'],
  ['- id: a\n---\n- id: b\n', 'a second document'],
])('the fault of %j is named', (text, cause) => {
  expect(parseYaml(text).error?.message).toContain(cause);
});
