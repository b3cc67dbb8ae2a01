import { expect, test } from 'vitest';
import { hasFrontMatter, inFile } from './rules.js';
import { readSkillMd } from './skill-md.js';

const fenced = (yaml) => Buffer.from(`---\n${yaml}\n---\nText\n`);

test.each([
  ['an empty file', Buffer.from('\n'), 'empty-body'],
  ['a blank line first', Buffer.from('\n---\nname: a\n---\n'), 'no-front-matter'],
  ['no closing fence', Buffer.from('---\nname: a\n'), 'no-front-matter'],
  ['UTF-16', Buffer.from('\ufeff---\nname: a\n---\n', 'utf16le'), 'not-utf8'],
  ['a field written twice', fenced('name: a\nname: b'), 'invalid-yaml'],
  ['a list', fenced('- name'), 'not-a-mapping'],
  ['a value that holds itself', fenced('name: &self [*self]'), 'invalid-yaml'],
  ['very deep nesting', fenced(`name: ${'['.repeat(8000)}${']'.repeat(8000)}`), 'invalid-yaml'],
  ['very long front matter', fenced(`name: ${'a'.repeat(20_000)}`), 'limit-exceeded'],
])('%s is named', async (_, body, reason) => {
  expect(hasFrontMatter({ skill: await readSkillMd(body) })?.reason).toBe(reason);
});

test('positions are those of the file, and a rule in the Markdown is no fence', async () => {
  const { yaml, lines } = await readSkillMd(
    Buffer.from('---\nname: a\ndescription: >\n  b\n---\nText\n---\nmore: text\n'),
  );
  expect(yaml.value).toEqual({ name: 'a', description: 'b\n' });
  expect(inFile(yaml.locate(['description']))).toEqual({ line: 3, column: 1 });
  expect(lines).toBe(8);
});
