import { expect, test } from 'vitest';
import { asOne, sameAgents } from './same-agent.js';

const AT = 'https://example.test/mcp';
const entry = (profile, name, more) => ({
  profile,
  name,
  identity: `${profile}:${name}`,
  type: 'agent',
  protocols: ['mcp'],
  provenTier: 'self-declared',
  ...more,
});
const grouped = (...entries) => sameAgents(entries).map((same) => same.map(({ identity }) => identity).join(' '));

test.each([
  ['a name in another style', [entry('a', 'trip-planner'), entry('b', 'TripPlanner')]],
  ['a name that is the title of the other', [entry('a', 'trips'), entry('b', 'r1', { title: 'Trips' })]],
  ['an endpoint', [entry('a', 'x', { endpoint: AT }), entry('b', 'y', { endpoint: 'HTTPS://Example.test/mcp/' })]],
  [
    'a name with one, and an endpoint with another',
    [entry('a', 'x', { endpoint: AT }), entry('b', 'x'), entry('c', 'z', { endpoint: AT })],
  ],
  [
    'a name and an endpoint, in one profile',
    [entry('a', 'x', { endpoint: AT }), entry('a', 'x', { endpoint: AT, type: 'tool' })],
  ],
])('entries that share %s are one agent', (_, entries) => {
  expect(sameAgents(entries)).toEqual([entries]);
});

test('namesakes that speak different protocols are two', () => {
  expect(grouped(entry('a', 'x'), entry('b', 'x', { protocols: ['a2a'] }))).toEqual(['a:x', 'b:x']);
});

test('agents that one profile tells apart stay apart, whatever another says of their endpoint', () => {
  const [x, y] = ['x', 'y'].map((name) => entry('a', name, { endpoint: AT }));
  expect(grouped(x, y, entry('b', 'gateway', { endpoint: AT }))).toEqual(['a:x', 'a:y', 'b:gateway']);
  expect(grouped(entry('a', 'z'), y, entry('b', 'z', { endpoint: AT }))).toEqual(['a:z b:z', 'a:y']);
});

test('each announcement keeps its own tier and endpoint, and a second reading of one is none', () => {
  const proven = entry('a', 'x', { endpoint: AT, provenTier: 'org-verified' });
  expect(asOne(proven, [{ ...proven }])).toBe(proven);
  expect(asOne(proven, [entry('b', 'X', { endpoint: `${AT}/2` })]).announcements).toEqual([
    { profile: 'a', name: 'x', endpoint: AT, provenTier: 'org-verified' },
    { profile: 'b', name: 'X', endpoint: `${AT}/2`, provenTier: 'self-declared' },
  ]);
});
