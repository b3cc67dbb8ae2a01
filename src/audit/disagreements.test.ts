import { expect, test } from 'vitest';
import { endpointDisagreements } from './disagreements.js';

const URL = 'https://example.test/a~b/mcp';
const agent = (profile, more) => ({ profile, name: 'trip-planner', endpoint: URL, protocols: ['mcp'], ...more });
const notesOn = (...agents) => endpointDisagreements(agents, (profile) => profile.toUpperCase());
const OTHER = { endpoint: 'https://example.test/old' };

test.each([
  ['another path', OTHER],
  ['another host', { endpoint: 'https://api.example.test/a~b/mcp' }],
  ['another port', { endpoint: 'https://example.test:8443/a~b/mcp' }],
  ['another case in the path', { endpoint: 'https://example.test/a~b/MCP' }],
  ['an escaped slash', { endpoint: 'https://example.test/a~b%2Fmcp' }],
  ['a card on another host', { endpoint: 'https://api.example.test/.well-known/agent-card.json' }],
  ['its name in another style', { ...OTHER, name: 'TripPlanner' }],
  ['its name as a title', { ...OTHER, name: 'r1', title: 'Trip Planner' }],
  ['several protocols', { ...OTHER, protocols: ['a2a', 'MCP'], title: 'Trip Planner' }],
])('an entry with %s gives one note', (_, more) => {
  expect(notesOn(agent('a', { protocols: ['mcp', 'a2a'] }), agent('b', more))).toEqual([
    `"trip-planner" has the endpoint "${URL}" in A, but "${more.endpoint}" in B; one of them may be out of date`,
  ]);
});

test.each([
  ['another spelling', { endpoint: 'HTTPS://Example.TEST.:443/x/../a%7eb/mcp/#top' }],
  ['a card at the same origin', { endpoint: 'https://example.test/.well-known/agent-card.json' }],
  ['another name', { ...OTHER, name: 'timetables' }],
  ['another protocol', { ...OTHER, protocols: ['a2a'] }],
  ['no endpoint', { endpoint: undefined }],
])('an entry with %s gives none, whichever comes first', (_, more) => {
  expect([notesOn(agent('a'), agent('b', more)), notesOn(agent('b', more), agent('a'))]).toEqual([[], []]);
});

test('namesakes in one profile are not compared, and one of them that agrees is enough', () => {
  expect(notesOn(agent('a', OTHER), agent('a'), agent('b'))).toEqual([]);
});

test('past ten, the rest are counted', () => {
  const names = Array.from({ length: 13 }, (_, index) => `n${index}`);
  const notes = notesOn(...names.flatMap((name) => [agent('a', { name }), agent('b', { ...OTHER, name })]));
  expect(notes.slice(10)).toEqual(['endpoints differ between profiles for 3 more agents']);
});
