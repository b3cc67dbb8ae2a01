import { expect, test } from 'vitest';
import { readSuite } from '../audit/suite.js';
import { scratchDirectory } from '../testing/cli.js';

const SOUND = `- id: acme.record.has-docs
  title: A record links to its documentation
  level: must
  basis: convention
  cite: https://acme.test/policy#docs
  needs: [agentroot.zone.parses]
  each: records
  where: { type: mcp }
  ifNone: not-applicable
  schema: { required: [docs] }
  fix: Add "docs".
`;

const load = (text) => readSuite([scratchDirectory({ 'acme.yaml': text })]);

test('an added check joins the profile that has its collection, and leaves the digest of the suite alone', async () => {
  const { checks, digest } = await load(SOUND);
  expect(checks.at(-1)).toMatchObject({ id: 'acme.record.has-docs', profile: 'agentroot', custom: 'added' });
  expect(digest).toBe((await readSuite()).digest);
});

test('a file saved with a byte order mark and CRLF gives the same rule', async () => {
  const [clean, saved] = [await load(SOUND), await load(`\ufeff${SOUND.replaceAll('\n', '\r\n')}`)];
  expect(saved.checks.at(-1)).toEqual(clean.checks.at(-1));
});

test('a built-in id replaces that check', async () => {
  const { checks } = await load(SOUND.replace('acme.record.has-docs', 'agentroot.record.hints'));
  expect(checks.filter(({ id }) => id === 'agentroot.record.hints')).toMatchObject([
    { custom: 'replaced', level: 'must' },
  ]);
});

test('wording is no part of a rule, and the level is', async () => {
  const ruleOf = async (text) => (await load(text)).checks.at(-1).rule;
  expect(await ruleOf(SOUND.replace('Add', 'Please add'))).toBe(await ruleOf(SOUND));
  expect(await ruleOf(SOUND.replace('must', 'should'))).not.toBe(await ruleOf(SOUND));
});

test.each([
  ['each: records', 'each: recrods', /acme\.yaml:7: .*no collection is named "recrods"; there are: .*records/],
  ['type: mcp', 'typ: mcp', /:8: .*no field is named "typ"/],
  ['ifNone:', 'ifnone:', /:9: "ifnone" is not allowed/],
  ['level: must', 'level: MUST', /:3: "level" is not one of "must"/],
  ['zone.parses', 'zone.parse', /:6: .*has no check "agentroot.zone.parse"/],
  ['agentroot.zone.parses', 'acme.record.has-docs', /:6: .*go in a circle/],
  ['https://acme.test/policy#docs', 'acme#docs', /:5: .*neither a section/],
  ['required: [docs]', 'requierd: [docs]', /:10: .*unknown keyword: "requierd"/],
  ['required: [docs]', 'description: docs', /:10: .*could never fail/],
  ['schema: { required: [docs] }', 'predicate: uniq', /:10: .*no predicate is named "uniq"/],
  ['schema: { required: [docs] }', 'predicate: unique', /:10: .*needs the option "field"/],
  ['  title', '\ttitle', /acme\.yaml:2: /],
  ['Add "docs".\n', `Add "docs".\n${SOUND}`, /:12: .*another check has this id/],
])('%j written as %j is refused with its line and cause', async (right, wrong, message) => {
  await expect(load(SOUND.replace(right, wrong))).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

test('a folder with no checks is refused', async () => {
  await expect(readSuite([scratchDirectory()])).rejects.toThrow('holds no checks');
});
