import { expect, test } from 'vitest';
import { LIMITS } from '../../../base/limits.js';
import { fault, inconclusive } from '../../../model/problems.js';
import { fetchedFile } from '../../../observe/fetch.js';
import { didResolver } from './resolver.js';

const didsAt = (host, count) => Array.from({ length: count }, (_, index) => `did:web:${host}:n${index}`);
const reasons = (known) => [...known.values()].map(({ problem }) => problem?.reason);

function observerThat(problemAt) {
  const asked = [];
  const fetchJson = async (url) => {
    asked.push(url);
    const { host, pathname } = new URL(url);
    const id = `did:web:${host}:${pathname.split('/')[1]}`;
    const problem = problemAt(host);
    return problem ? { url, evidence: [], problem } : fetchedFile(url, Buffer.from(JSON.stringify({ id })));
  };
  return { asked, fetchJson };
}

test('a DID past the budget is undecided, and is not asked for, even by a later call in another order', async () => {
  const observer = observerThat(() => undefined);
  const resolve = didResolver(observer);
  const dids = didsAt('a.test', LIMITS.resourceLookups + 1);
  for (const order of [dids, dids.toReversed()]) {
    expect(reasons(await resolve(order)).filter(Boolean)).toEqual(['limit-exceeded']);
    expect(new Set(observer.asked).size).toBe(LIMITS.resourceLookups);
  }
});

test('a silent host is asked three times, while one that answers 404 is asked about every DID', async () => {
  const observer = observerThat((host) =>
    host === 'silent.test' ? inconclusive('timeout', '') : fault('not-found', ''),
  );
  const known = await didResolver(observer)([...didsAt('silent.test', 10), ...didsAt('empty.test', 10)]);
  expect(observer.asked).toHaveLength(13);
  expect(reasons(known)).toEqual([...Array(10).fill('timeout'), ...Array(10).fill('not-found')]);
});
