import { join } from 'node:path';
import { expect, it } from 'vitest';
import { UsageError } from '../base/errors.js';
import { scratchDirectory } from '../testing/cli.js';
import { loadScenarios, startLab } from './lab.js';

it('serves a subset whose base is in another file', async () => {
  const directory = scratchDirectory({
    'a/heir.yaml': '- { name: heir, base: first, http: { /x: { set: { /__proto__: 1 } } } }',
    'b/first.yaml': '\uFEFF- name: first\r\n  http:\r\n    /x: { json: { "{name}": "{id}" } }\r\n',
  });
  const lab = await startLab({ scenarios: loadScenarios(directory).filter(({ name }) => name === 'heir') });
  await lab.close();
  expect(lab.scenarios.map(({ domain, file }) => [domain, file])).toEqual([
    ['heir.test', join(directory, 'a/heir.yaml')],
  ]);
  expect(JSON.stringify(lab.site('heir').json('/x'))).toBe('{"heir":"{id}","__proto__":1}');
});

it.each([
  ['  htp: {}', 4, '"htp" is not allowed here'],
  ['  base: none', 4, 'there is no scenario named none'],
  ['  base: second', 4, 'the bases go round in a loop'],
  ['- name: first', 4, 'there is already a scenario named first'],
  ['  domain: first.test', 4, 'first.test is already the domain of first'],
  ['  domain: a b', 4, 'a b is not a domain name'],
  ['  dnssec: sined', 4, 'is not one of "signed"'],
  ['  dns:\n    a MX: 1 b', 5, 'is not an owner and one of the types'],
  ["  dns:\n    a TXT: '\"open'", 5, 'a quote is not closed'],
  ['  dns:\n    a TXT: { fault: gone }', 5, 'is not one of "servfail"'],
  ['  dns:\n    a SRV: 1 1 70000 b', 5, 'field 3 is not a number below 65536'],
  ['  dns:\n    a A: 192.0.2.1', 5, 'loopback addresses only'],
  ['  dns:\n    other.test. A: 127.0.0.1', 5, 'other.test is outside second.test'],
  ['  http:\n    x: {}', 5, 'is not of the form'],
  ['  http:\n    /x: { json: 1, body: a }', 5, 'one kind of content, not json and body'],
  ['  http:\n    /x: { set: { /a: 1 } }', 5, 'no json to edit'],
  ['  base: first\n  http:\n    /x: { set: { /b/c: 1 } }', 6, 'no object or array at "/b"'],
  ['  base: first\n  http:\n    /x: { set: { /a/3: 1 } }', 6, 'no item "/a/3"'],
  ['  base: first\n  http:\n    /x: { remove: [/b] }', 6, 'no "/b" to remove'],
  ['  tls:\n    a:8443: expired', 5, 'only "refused" takes a port'],
  ['  with:\n    nothing: {}', 5, 'there is no such extra'],
])('refuses %j with the file, line and cause', async (rest, line, cause) => {
  const directory = scratchDirectory({
    'x.yaml': `- name: first\n  http: { /x: { json: { a: [] } } }\n- name: second\n${rest}\n`,
  });
  const error = await (async () => startLab({ scenarios: loadScenarios(directory) }))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(`${join(directory, 'x.yaml')}:${line}: `);
  expect(error.message).toContain(cause);
});

it('names a wrong scenario that has no file', async () => {
  await expect(startLab({ scenarios: [{ name: 'made', tls: { '@': 'odd' } }] })).rejects.toThrow(
    /^scenario made, at tls > @: /,
  );
});
