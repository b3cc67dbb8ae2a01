import { expect, test } from 'vitest';
import { listingOf } from '../listings.js';
import { queryFor } from '../query.js';
import { asPublished, eachDidOnce, filteredBy, rankedByTier } from '../rules/results.js';
import { querySubjects } from './replies.js';

const now = Date.parse('2027-01-01T00:00:00Z');
const agent = (did, more = {}) => ({ did, capabilities: ['scan'], protocols: ['mcp'], status: 'active', ...more });
const attested = agent('did:x:peer', {
  trust: { level: 'org-verified', attestation: { expires_at: '2028-01-01T00:00:00Z' } },
});

function factsOf(own, peers, ...replies) {
  const answers = replies.map(([query, results]) => ({
    query: queryFor('scan', query),
    results,
    path: [],
    fetched: { url: 'https://node.test/', evidence: [] },
  }));
  const listings = (entries) => entries.map((entry) => listingOf(entry, now));
  const known = { own: listings(own), neighbours: { documents: [listings(peers)] }, now };
  return querySubjects(answers, known).map(({ value }) => value);
}

test("ranking a peer's agent low is a fault only if the node believes its claim", () => {
  const own = agent('did:x:own');
  const ranking = (verified) => {
    const [fact] = factsOf(
      [own],
      [attested],
      [{ federate: true }, [own, attested]],
      [{ federate: true, trust_minimum: 'verified' }, verified],
    );
    return rankedByTier(fact);
  };
  expect(ranking([])).toBeUndefined();
  expect(ranking([attested])).toMatchObject([{ reason: 'misranked', pointer: '/1' }]);
});

test('a registry may have its own ceiling of ten results, but not of nine', () => {
  const own = Array.from({ length: 15 }, (_, index) => agent(`did:x:${index}`));
  const [ten, nine] = factsOf(own, [], [{}, own.slice(0, 10)], [{}, own.slice(0, 9)]);
  expect(ten.expected).toEqual(ten.returned);
  expect(nine.expected).toHaveLength(15);
});

test('an agent that is not marked active may be returned or not', () => {
  const own = [agent('did:x:on'), agent('did:x:off', { status: 'inactive' }), agent('did:x:?', { status: undefined })];
  const facts = factsOf(own, [], [{}, own], [{}, own.slice(0, 1)]);
  expect(facts.map(({ expected }) => expected)).toEqual([['did:x:on'], ['did:x:on']]);
});

test('a result with only a DID is judged by its published entry', () => {
  const own = [agent('did:x:fits'), agent('did:x:other', { capabilities: ['draw'] })];
  const [fact] = factsOf(own, [], [{}, own.map(({ did }) => ({ did }))]);
  expect(filteredBy('capability')(fact)).toMatchObject([{ pointer: '/1' }]);
  expect(asPublished(fact)).toEqual([]);
});

test("a DID that a peer's document lists twice is not held against the node", () => {
  const [own, twice] = [agent('did:x:own'), agent('did:x:twice')];
  const [fact] = factsOf([own], [twice, twice], [{ federate: true }, [own, twice, twice]]);
  expect(eachDidOnce(fact)).toBeUndefined();
});

test('a DID that fills a reply is compared with what is published twice, and reported once', () => {
  const own = agent('did:x:own');
  const [fact] = factsOf([own], [], [{}, Array(500).fill(own)]);
  expect([fact.count, fact.results.length]).toEqual([500, 2]);
  expect(eachDidOnce(fact)).toMatchObject([{ reason: 'duplicate', pointer: '/1' }]);
});
