import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { parseJson } from './document.js';

const parse = (text) => parseJson(Buffer.from(text));

it.each([
  ['', 'empty'],
  ['<!DOCTYPE html><p>', 'HTML page'],
  ['version https://git-lfs.github.com/spec/v1', 'Git LFS'],
  ['{"a": [1', 'ends before'],
  ['{"a": "b', 'ends before'],
  ['{"a": 1,}', 'comma follows the last'],
  ['[1,\n]', 'comma follows the last'],
  ['{\n// why\n}', 'no comments'],
  ['{"a": /* why */ 1}', 'no comments'],
  ['{“a”: 1}', 'curly'],
  ['{"a": “b”}', 'curly'],
  ["{'a': 1}", 'double quotes'],
  ['{a: 1}', 'double quotes'],
  ['```json\n{}\n```', 'Markdown'],
  ['{"a": {{ name }}}', 'template'],
  ['{"a": <%= name %>}', 'template'],
  ['{\n<<<<<<< HEAD\n}', 'merge conflict'],
  ['{"a":\u00a01}', 'non-breaking'],
  ['{"a": 1\n"b": 2}', 'comma or colon is missing'],
  ['{"a": "one\ntwo"}', 'line break'],
  ['{"a": "C:\\dir"}', 'backslash'],
  ['{"a": True}', 'unexpected "True"'],
  [gzipSync('{}'), 'gzip'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'UTF-16'],
  [Buffer.from('{}', 'utf16le'), 'UTF-16'],
  [Buffer.from('"é"', 'latin1'), 'Latin-1'],
])('names the cause in %j', (body, cause) => {
  expect(parse(body).problem).toMatchObject({ outcome: 'fail', message: expect.stringContaining(cause) });
});

it('points at the line and column', () => {
  expect(parse('{\r\n  "a": 1,\r\n  "b": nope\r\n}').problem.position.line).toBe(3);
  const { document } = parse('\ufeff{\r\n  "a/b": [1,\r\n 2]}');
  expect(document.hasBom).toBe(true);
  expect(['/a~1b/1', '/a~1b/9/x'].map(document.locate)).toEqual([
    { line: 3, column: 2 },
    { line: 2, column: 10 },
  ]);
});

it.each([
  ['{"__proto__":1,"__proto__":2}', ['/__proto__']],
  ['{"a":{"b":1,"c":2},"a":{"b":1,"c":2,"d":3}}', ['/a']],
  ['{"a":[1,2,3],"b":"\\\\","b":":"}', ['/b']],
  ['{"a:":"\\":","b":[{"a:":null}]}', []],
  ['{"a":[{"b":1,"\\u0062":2}],"c":{"b":1}}', ['/a/0/b']],
  [
    String.raw`{"s": "{\"s\": 1, \\", "l": [0, [], {"a/": {}, "b": {"a/": 1}, "\u0061/" : 2}], "s": 3}`,
    ['/l/2/a~1', '/s'],
  ],
])('finds the repeated names in %s, however they are spelt, and none inside strings', (text, duplicates) => {
  expect(parse(text).document.duplicateKeys()).toEqual(duplicates);
});

it('keeps __proto__ as an ordinary member', () => {
  const { document } = parse('{"__proto__":{"admin":true}}');
  expect([Object.keys(document.value), document.value.admin]).toEqual([['__proto__'], undefined]);
});

it('refuses deep nesting, but not brackets in strings', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(parse(nested(LIMITS.jsonDepth)).problem).toBeUndefined();
  expect(parse(JSON.stringify(['\\', `"${nested(999)}`])).problem).toBeUndefined();
  for (const depth of [LIMITS.jsonDepth + 1, 1e6]) expect(parse(nested(depth)).problem.reason).toBe('limit-exceeded');
  expect(parse(`${'['.repeat(1e5)}x`).problem.reason).toBe('invalid-json');
});

it('agrees with JSON.parse on damaged documents, and can place whatever it accepts', () => {
  const damage = fc.string({
    unit: fc.constantFrom(...'{}[],:"\\ \n\t0-.eu\u2028\u007f😀', '\\ud800', '1e999'),
    maxLength: 3,
  });
  const property = fc.property(fc.json({ stringUnit: 'binary' }), fc.nat(), damage, (json, at, inserted) => {
    const text = (json.slice(0, at % json.length) + inserted + json.slice(at % json.length)).toWellFormed();
    const { document, problem } = parse(text);
    if (problem) return void expect(() => JSON.parse(text)).toThrow();
    expect(document.value).toEqual(JSON.parse(text));
    expect(document.locate('/0').line).toBeGreaterThan(0);
    expect(document.duplicateKeys()).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it('gives a document or a problem for any bytes', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => Object.keys(parse(bytes)).length === 1);
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it('a document of very many values is refused, repeated members included', () => {
  const body = Buffer.from(`{${'"a":1,'.repeat(300_000)}"b":1}`);
  expect(parseJson(body, { isFetched: true }).problem.reason).toBe('limit-exceeded');
});

it('repeats under a very long name are listed only as far as memory allows', () => {
  const { document } = parse(`{"${'k'.repeat(2 ** 20)}":{${'"a":1,'.repeat(5000)}"b":1}}`);
  expect(document.duplicateKeys()).toHaveLength(4);
});
