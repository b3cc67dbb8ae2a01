import { describe, expect, test } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { fault, inconclusive, notAttempted } from '../model/problems.js';
import { combinedVerdict, verdictOf } from '../model/verdict.js';
import { judge } from './judge.js';
import { selectChecks } from './selection.js';

function throwing() {
  throw new Error('oops');
}
const vocabulary = { id: 'p', collections: {}, predicates: { broken: { test: throwing } } };
const check = (id, more = {}) => ({
  id,
  profile: 'p',
  level: 'must',
  needs: [],
  each: 'things',
  ifNone: 'not-applicable',
  schema: { required: ['ok'] },
  ...more,
});
const thing = (value, more = {}) => ({ label: 'here', value, ...more });
const rows = (checks, facts, optIns = []) => judge(checks, vocabulary, { target: 't', facts, now: 0, optIns });
const outcomeOf = (things, more) => rows([check('a', more)], { things })[0].outcome;

const [good, bad] = [thing({ ok: 1 }), thing({})];
const timeout = inconclusive('timeout', 'no reply');
const unseen = thing({}, { unseen: timeout });

describe('one check', () => {
  test.each([
    ['every subject is sound', { subjects: [good, good] }, {}, 'pass'],
    ['one is not', { subjects: [good, bad] }, {}, 'fail'],
    ['there is none', { subjects: [] }, {}, 'not-applicable'],
    ['there is none, and one is required', { subjects: [] }, { ifNone: 'fail' }, 'fail'],
    ['none matches "where"', { subjects: [bad] }, { where: { type: 'x' } }, 'not-applicable'],
    ['a clean sample has a gap', { subjects: [good], gap: timeout }, {}, 'inconclusive'],
    ['a sample with a gap has a violation', { subjects: [bad], gap: timeout }, {}, 'fail'],
    ['nothing was seen, and one is required', { subjects: [], gap: timeout }, { ifNone: 'fail' }, 'inconclusive'],
    ['an unseen subject might match "where"', { subjects: [unseen] }, { where: { a: 1 } }, 'inconclusive'],
    ['we did not look', { subjects: [], gap: notAttempted('offline', '') }, { ifNone: 'fail' }, 'skipped'],
    ['its opt-in was not given', { subjects: [bad] }, { optIn: 'canary' }, 'skipped'],
    ['its predicate throws', { subjects: [good] }, { schema: undefined, predicate: 'broken' }, 'error'],
  ])('when %s', (_, things, more, outcome) => {
    expect(outcomeOf(things, more)).toBe(outcome);
  });

  test('a failing row counts what could not be seen beside it', () => {
    const undecidedIn = (things) => rows([check('a')], { things })[0].undecided;
    expect(undecidedIn({ subjects: [bad, unseen], gap: timeout })).toBe(2);
    expect(undecidedIn({ subjects: [bad, good] })).toBeUndefined();
    expect(undecidedIn({ subjects: [good], gap: timeout })).toBeUndefined();
  });

  test('counts the findings that it does not list', () => {
    const [row] = rows([check('a')], { things: { subjects: Array.from({ length: 1200 }, () => thing({})) } });
    expect([row.findings.length, row.omitted]).toEqual([LIMITS.findingsPerCheck, 1200 - LIMITS.findingsPerCheck]);
  });

  test('words every finding that it lists, when one document has more', () => {
    const subjects = [thing([1]), thing(Array(1200).fill(2))];
    const [row] = rows([check('a', { schema: { items: { type: 'string' } } })], { things: { subjects } });
    expect(row.findings.map(({ found }) => found)).toEqual(['1', ...Array(LIMITS.findingsPerCheck - 1).fill('2')]);
    expect(row.omitted).toBe(1201 - LIMITS.findingsPerCheck);
  });

  test("a check's own message words its failures alone, and what it quotes stays text", () => {
    const own = check('a', { schema: { const: 1 }, message: '{found} in place of {expected}' });
    const said = (subject) => rows([own], { things: { subjects: [subject] } })[0].findings[0].message;
    expect(said(thing('$& {expected}'))).toBe('"$& {expected}" in place of 1');
    expect(said(thing(2, { unseen: timeout }))).toBe('no reply');
  });

  test('masks a secret and repairs a lone surrogate in what it quotes', () => {
    const leak = fault('x', 'https://a:hunter2-x9@b.test/ \ud800');
    const [{ findings }] = rows([check('a')], { things: { subjects: [thing({}, { unseen: leak })] } });
    expect(findings[0].message).toBe('https://a:[masked]@b.test/ \ufffd');
  });
});

describe('schemas, on hostile values', () => {
  const passes = (schema, value) => outcomeOf({ subjects: [thing(value)] }, { schema }) === 'pass';

  test('find no inherited member', () => {
    expect(passes({ required: ['constructor'] }, {})).toBe(false);
  });

  test('compare objects that have valueOf or constructor members', () => {
    expect(passes({ uniqueItems: true }, [{ valueOf: 1 }, { valueOf: 2 }])).toBe(true);
    const twin = { constructor: {}, a: 1 };
    expect(passes({ uniqueItems: true }, [twin, { a: 1, constructor: {} }])).toBe(false);
  });

  test.each([
    ['https-url', 'https://', 'https://a.test/'],
    ['https-url', 'https:a.test', 'HTTPS://a.test'],
    ['web-url', 'javascript:alert(1)', 'http://a.test'],
    ['did', 'did:web:', 'did:ossa:example:a-2'],
    ['semver', '1.02.0', '1.2.0-rc.1+5'],
    ['date-time', '2027-02-30T00:00:00Z', '2028-02-29T00:00:00+01:00'],
    ['date-time', '2027-03-01T00:00:00', '2027-03-01t00:00:00.5z'],
  ])('format %s refuses %s', (format, wrong, right) => {
    expect([passes({ format }, wrong), passes({ format }, right)]).toEqual([false, true]);
  });
});

describe('prerequisites', () => {
  const chain = [check('a'), check('b', { needs: ['a'], each: 'parts' }), check('c', { needs: ['b'], each: 'parts' })];

  test('block down the chain, each naming its own, and all naming the root', () => {
    const [, b, c] = rows(chain, { things: { subjects: [bad] } });
    expect(b).toMatchObject({ outcome: 'blocked', blockedBy: 'a', cause: { check: 'a', outcome: 'fail' } });
    expect(c).toMatchObject({ outcome: 'blocked', blockedBy: 'b', cause: { check: 'a', outcome: 'fail' } });
  });

  test('withhold only the parts of the subject that failed', () => {
    const parts = [thing({}, { parent: bad, label: 'hidden' }), thing({}, { parent: good, label: 'seen' })];
    const [, b] = rows(chain, { things: { subjects: [good, bad] }, parts: { subjects: parts } });
    expect(b.findings.map(({ subject }) => subject)).toEqual(['seen']);
  });

  test('give no pass to the parts that could be seen, when others could not', () => {
    const things = { subjects: [good, unseen] };
    const results = rows(chain, { things, parts: { subjects: [thing({ ok: 1 }, { parent: good })] } });
    expect([results[1].outcome, verdictOf(results.slice(1))]).toEqual(['blocked', 'inconclusive']);
  });

  test('are brought in by --only, unless --skip names them', () => {
    expect([...selectChecks(chain, ['b'], [])].sort()).toEqual(['a', 'b']);
    expect([...selectChecks(chain, ['c'], ['b'])].sort()).toEqual(['a', 'c']);
  });
});

describe('the verdict', () => {
  const row = (text) => ({ level: text.split(' ')[0], outcome: text.split(' ')[1] });

  test.each([
    [['must pass', 'should fail', 'must skipped', 'must not-applicable'], 'pass'],
    [['must pass', 'must inconclusive', 'must fail'], 'fail'],
    [['must pass', 'must error'], 'inconclusive'],
    [['must skipped', 'must not-applicable'], 'inconclusive'],
  ])('of %j is %s', (results, verdict) => {
    expect(verdictOf(results.map(row))).toBe(verdict);
  });

  test('of several profiles is the worst of those present', () => {
    const cases = [['absent', 'pass'], ['pass', 'inconclusive'], ['inconclusive', 'fail'], ['absent']];
    expect(cases.map(combinedVerdict)).toEqual(['pass', 'inconclusive', 'fail', 'absent']);
  });
});

test('a missing member is reported with the others, unless the schema words its own failure', () => {
  const findingFor = (schema) =>
    rows([check('a', { schema })], { things: { subjects: [thing({ url: 'u' })] } })[0].findings[0];
  expect(findingFor({ required: ['ok'] }).found).toBe('only "url"');
  expect(findingFor({ required: ['ok'], message: 'not ok' })).toMatchObject({ message: 'not ok', found: undefined });
});
