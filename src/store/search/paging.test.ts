import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatTime } from '../../base/time.js';
import { compareText } from '../../base/values.js';
import { meetsTier, provenAt, TIERS, withBadge } from '../../model/tiers.js';
import { agentOf, emptyIndex } from '../../testing/indexes.js';
import { cursorAt } from './ranking.js';

const START = Date.parse('2030-01-01T00:00:00Z');
const day = (count) => formatTime(START + count * 86_400_000);
const STATES = ['verified', 'unverified', 'failed'];
const SIGNED = { provenTier: 'org-verified', key: 'did:key:z' };
const PROOFS = [
  {},
  {},
  {},
  SIGNED,
  { ...SIGNED, provenUntil: day(2) },
  withBadge({ ...SIGNED, provenUntil: day(4) }, day(1)),
  withBadge({ provenTier: 'self-declared' }, day(3)),
];

/** Enough that some filters are met by a walk in order, and others through their tags. */
function populated() {
  const store = emptyIndex();
  const all = Array.from({ length: 60 }, (_, at) => {
    const [domain, state] = [`p${at}.${at % 2 ? 'odd' : 'even'}.test`, STATES[at % 5] ?? 'verified'];
    const agents = Array.from({ length: 50 }, (_, n) =>
      agentOf(`a${n}`, {
        ...PROOFS[(at + n) % PROOFS.length],
        description: `ships ${n % 3 ? 'parcels' : 'crates'}`,
        capabilities: ['Common', `only ${n}`],
        protocols: [['mcp', 'a2a', 'ws'][n % 3]],
      }),
    );
    store.check(domain, { state, agents }, START);
    return agents.map((agent) => ({ ...agent, domain, state }));
  });
  return { ...store, all: all.flat() };
}

const keyOf = ({ domain, name, provenTier }) => `${domain} ${name} ${provenTier}`;

function everyPage(index, query, between = () => {}) {
  const found = [];
  for (let cursor = query.cursor; cursor !== null; between()) {
    const page = index.search({ ...query, cursor });
    found.push(...page.agents.map(keyOf));
    cursor = page.next;
  }
  return found;
}

test('pages, joined, are what filtering and sorting every entry gives', () => {
  const { index, all } = populated();
  const some = (...values) => fc.constantFrom(undefined, ...values);
  const queries = fc.record({
    text: some(undefined, 'crate'),
    capability: some(['common'], ['only 7'], ['COMMON', 'only 9', 'common']),
    protocol: some(['mcp'], ['mcp', 'a2a']),
    domain: some('test', 'odd.test'),
    minTier: some(...TIERS),
    includeFailed: fc.boolean(),
    at: fc.nat(5).map(day),
    limit: fc.integer({ min: 20, max: 400 }),
  });
  fc.assert(
    fc.property(queries, (query) => {
      const { text, capability = [], protocol, domain = '', minTier = TIERS[0], includeFailed, at } = query;
      const expected = all
        .map((agent) => provenAt(Date.parse(at), agent))
        .filter((one) => (!text || one.description.includes(text)) && one.domain.endsWith(domain))
        .filter((one) =>
          capability.every((wanted) => one.capabilities.some((has) => has.toLowerCase() === wanted.toLowerCase())),
        )
        .filter((one) => (!protocol || protocol.includes(one.protocols[0])) && meetsTier(one.provenTier, minTier))
        .filter((one) => includeFailed || one.state !== 'failed')
        .sort(
          (a, b) =>
            (a.state === 'failed') - (b.state === 'failed') ||
            TIERS.indexOf(b.provenTier) - TIERS.indexOf(a.provenTier) ||
            STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
            compareText(a.domain, b.domain) ||
            compareText(a.name, b.name),
        );
      expect(everyPage(index, query)).toEqual(expected.map(keyOf));
    }),
    { numRuns: 60, seed: 1 },
  );
});

test('a cursor neither repeats nor skips while publishers are checked again and others join', () => {
  const { index, check } = emptyIndex();
  const couriers = ['a', 'b', 'c'].map((name) => agentOf(name, { description: 'ships parcels' }));
  const checkAll = () => ['x.test', 'y.test'].map((domain) => check(domain, { agents: couriers }));
  let joined = 0;
  const join = () => check(`new${joined++}.test`, { agents: Array.from({ length: 9 }, (_, n) => agentOf(`n${n}`)) });
  checkAll();
  join();
  const query = { text: 'parcels', limit: 2 };
  const calm = everyPage(index, query);
  expect(calm).toHaveLength(6);
  expect(everyPage(index, query, () => [checkAll(), join()])).toEqual(calm);
});

test('a page is full however many repeats come before it, and none returns on a later page', () => {
  const { index, check } = emptyIndex();
  check('a.test', { agents: [...Array(40).fill(agentOf('a')), agentOf('b'), agentOf('c')] });
  expect(everyPage(index, { limit: 1 }).map((key) => key.split(' ')[1])).toEqual(['a', 'b', 'c']);
});

test('no position that a cursor can hold makes a search throw, or go on for ever', () => {
  const { index, check } = emptyIndex();
  check('a.test');
  const number = fc.oneof(fc.integer({ min: -2, max: 70 }), fc.double({ noNaN: true, noDefaultInfinity: true }));
  const positions = fc.tuple(
    number,
    number,
    fc.constantFrom('', 'a.test'),
    fc.constant('a'),
    fc.constant('agentroot'),
    number,
  );
  fc.assert(
    fc.property(positions, fc.constantFrom('', 'a'), (position, text) => {
      try {
        expect(index.search({ text, limit: 1, cursor: cursorAt(position) }).next).toBeNull();
      } catch (error) {
        expect(error.name).toBe('UsageError');
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(['', '!', 'bnVsbA', Buffer.from('[1,2,3,4,5,6]').toString('base64url')])(
  'the cursor %j is refused',
  (cursor) => {
    expect(() => emptyIndex().index.search({ limit: 1, cursor })).toThrow('cursor');
  },
);

describe('lists by page number', () => {
  test('of entries leave out failed publishers, and count the rest', () => {
    const { index, all } = populated();
    const sound = all.filter(({ state }) => state !== 'failed');
    const totalOf = (query) => index.entries({ page: 1, limit: 1, ...query }).total;
    const pages = [1, 2, 3, 4].flatMap((page) => index.entries({ page, limit: 1000, type: 'AGENT' }).rows);
    expect(new Set(pages.map(({ domain, name }) => domain + name)).size).toBe(sound.length);
    expect([{}, { type: 'Agent' }, { type: 'skill' }, { profile: 'duadp' }].map(totalOf)).toEqual([
      sound.length,
      sound.length,
      0,
      0,
    ]);
    expect([{ text: 'crates' }, { capability: 'only 7' }, { domain: 'p0.even.test', name: 'a1' }].map(totalOf)).toEqual(
      [48 * 17, 48, 1],
    );
    expect(index.entries({ page: 1e300, limit: 100 }).rows).toEqual([]);
  });

  test('of listings filter by name and by what the entries offer', () => {
    const { index, check } = emptyIndex();
    check('rail.example', { agents: [agentOf('a', { capabilities: ['book'] })] }, START + 5000);
    check('mail.test', { agents: [agentOf('a', { type: 'mcp' })] }, START);
    expect(
      [{}, { type: 'mcp' }].map((query) => index.listings({ profile: 'agentroot', page: 9, limit: 1, ...query }).total),
    ).toEqual([2, 1]);
    const names = (query) =>
      index
        .listings({ profile: 'agentroot', page: 1, limit: 9, ...query })
        .rows.map(({ domain }) => domain[0])
        .join('');
    const queries = [
      {},
      { recent: true },
      { text: 'RAIL' },
      { under: 'test' },
      { under: 'ail.test' },
      { type: 'mcp' },
      { capability: 'Book' },
      { page: 2, limit: 1 },
    ];
    expect(queries.map(names)).toEqual(['mr', 'rm', 'r', 'm', '', 'm', 'r', 'r']);
  });
});
