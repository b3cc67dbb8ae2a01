import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTarget } from './target.js';

test.each([
  ['Example.COM.', 'example.com'],
  ['bücher.test', 'xn--bcher-kva.test'],
  ['http://example.com/?utm=1', 'example.com'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['example.com/.well-known/agentroot.json#top', 'https://example.com/.well-known/agentroot.json'],
  ['https://[::1]:8443/a.json', 'https://[::1]:8443/a.json'],
])('%s is the target %s', (typed, name) => {
  expect(parseTarget(typed).name).toBe(name);
});

test.each(['', 'localhost', 'a b.test', 'ftp://a.test/', 'ops@a.test', '-a.test', 'a..test', '42', '127.0.0.1'])(
  '%j is refused',
  (typed) => {
    expect(() => parseTarget(typed)).toThrow(expect.objectContaining({ name: 'UsageError' }));
  },
);

test("a target's name parses to the same target, as replay needs", () => {
  const part = fc.oneof(
    fc.constantFrom('https://', 'http://', 'a', '.test', '.', '/', ':', '443', '8', '?', '#', '%2e', 'ü', '\\', '_'),
    fc.string({ maxLength: 2 }),
  );
  const parsed = (text) => {
    try {
      return parseTarget(text);
    } catch (error) {
      expect(error.name).toBe('UsageError');
    }
  };
  const property = fc.property(fc.array(part, { maxLength: 9 }), (parts) => {
    const target = parsed(parts.join(''));
    if (target) expect(parsed(target.name)).toEqual(target);
  });
  fc.assert(property, { seed: 1, numRuns: 20_000 });
});
