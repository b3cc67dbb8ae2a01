import { expect, it } from 'vitest';
import { exported, plainSite, publisher, verdictsOf, worldOf } from '../testing/crawls.js';
import { CrawlStopped } from './options.js';

const named = (count, make = publisher) => Array.from({ length: count }, (_, index) => make(`site-${index}`));
const domainsOf = (sites) => sites.map(({ name, domain }) => domain ?? `${name}.test`);
const stored = async (db) => (await exported(db)).filter(({ verdict }) => verdict);

// Without the lab's root, every site shows one unknown issuer, as it would behind an inspector.
it.each([
  ['at the end of a short list', named(4), {}],
  ['on sites that publish nothing', named(4, plainSite), {}],
  ['when visits wait their turn at one address', named(6), { ipRate: 50, concurrency: 8 }],
])('stops %s, stores none of them, and resumes on a clear network', async (_, sites, options) => {
  const { run, db } = await worldOf(...sites);
  const error = await run(domainsOf(sites), { ...options, ca: undefined }).catch((error) => error);
  expect(error).toBeInstanceOf(CrawlStopped);
  expect(error.message).toMatch(/"assay lab root".*--ca/);
  expect(await stored(db)).toEqual([]);
  const rows = Object.values(await run(domainsOf(sites), { again: true }));
  expect(rows.filter(({ verdict }) => /pass|absent/.test(verdict))).toHaveLength(sites.length);
});

it('stops part of the way through a long list', async () => {
  const sites = named(200, plainSite);
  const { run, db, lab } = await worldOf(...sites);
  await expect(run(domainsOf(sites), { ca: undefined, concurrency: 2 })).rejects.toThrow(CrawlStopped);
  expect(await stored(db)).toEqual([]);
  expect(lab.requests.some(({ host }) => host === 'site-199.test')).toBe(false);
});

it('stores failures under one unknown issuer once another site is trusted', async () => {
  const sites = [...named(5, (name) => publisher(name, { tls: { '@': 'incomplete-chain' } })), publisher('sound')];
  const rows = await (await worldOf(...sites)).run(domainsOf(sites), { concurrency: 1 });
  expect(verdictsOf(rows).sort()).toEqual([...Array(5).fill('fail'), 'pass']);
});

it.each([
  ['too few sites', named(2)],
  ['hosts of one site', named(4, (name) => publisher(name, { domain: `${name}.shared.test` }))],
  ['self-signed certificates', named(4, (name) => publisher(name, { tls: { '@': 'self-signed' } }))],
])('does not stop for %s', async (_, sites) => {
  const rows = await (await worldOf(...sites)).run(domainsOf(sites), { ca: undefined });
  expect(verdictsOf(rows)).toEqual(sites.map(() => 'fail'));
});
