import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { DAY, formatTime } from '../../base/time.js';
import { startLab } from '../../lab/lab.js';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { crawlLab, registry, registryUrl, WITHOUT_DNS, zone } from '../../testing/ecosystem.js';
import { SAMPLES, SECRET, ZONE } from '../../testing/sample-reports.js';
import { outranks } from './identity.js';
import { search } from './search.js';

const db = join(scratchDirectory(), 'crawl.db');

const record = (id, more = {}) => ({
  type: 'agent',
  id,
  name: id,
  description: 'Ships parcels.',
  endpoint: 'https://{domain}/a',
  protocol: 'a2a',
  ...more,
});
const only = (name, id) => zone(name, { '/records': [record(id)] });
const claiming = (name, did, capability, more = {}) =>
  registry(name, { '/agents/0/did': did, '/agents/0/capabilities': [capability] }, more);
const OWNED = 'did:web:owner.test:agents:translator';
const UNOWNED = 'did:ossa:shared';

const found = async (query) => (await search({ db, ...query })).map(({ domain, name }) => `${domain} ${name}`);

beforeAll(async () => {
  const scenarios = [
    { name: 'signed', base: 'trust-attested' },
    { name: 'vetted', base: 'trust-badged' },
    { name: 'boastful', base: 'trust-badged', with: { badge: { recognised: false } } },
    claiming('owner', OWNED, 'original'),
    claiming('copycat', OWNED, 'imitation'),
    claiming('first', UNOWNED, 'contested'),
    claiming('second', UNOWNED, 'contested'),
    claiming('aloof', UNOWNED, 'contested', WITHOUT_DNS),
    registry('bare', {}, WITHOUT_DNS),
    registry(
      'twice',
      {},
      {
        dns: {
          '_agentroot TXT':
            '"v=ar1 type=mcp name=translator transport=sse endpoint=https://agents.{domain}/translator"',
        },
      },
    ),
    zone('rail'),
    zone('cafe', { '/records': [record('barista', { description: 'Serves a café crème, and NOT tea.' })] }),
    ...['steady', 'breaks', 'vanishes', 'stalls', 'sinks'].map((name) => only(name, 'courier')),
    ...SAMPLES.filter(({ name }) => name === 'hostile' || name === 'leaking'),
  ];
  const lab = await startLab({ scenarios });
  try {
    const list = scenarios.map(({ name }) => (['aloof', 'bare'].includes(name) ? registryUrl(name) : `${name}.test`));
    const couriers = ['breaks', 'vanishes', 'stalls', 'sinks'].map((name) => `${name}.test`);
    lab.site('sinks').setRoute(ZONE, { set: { '/domain': 'other.test' } });
    await crawlLab(lab, db, couriers);
    lab.site('breaks').setRoute(ZONE, { set: { '/domain': 'other.test' } });
    lab.site('vanishes').setRecords('_agentroot TXT', []);
    lab.site('vanishes').setRoute(ZONE, { status: 404, body: 'Gone' });
    for (const name of ['stalls', 'sinks']) lab.site(name).setRoute(ZONE, { status: 503, body: 'Later' });
    await crawlLab(lab, db, list);
  } finally {
    await lab.close();
  }
});

test('results are ranked by proven tier, then by how the publisher stands; a claim counts for nothing', async () => {
  const agents = await search({ db, capability: 'translate' });
  expect(agents.map(({ domain, provenTier, state }) => [domain, provenTier, state])).toEqual([
    ['vetted.test', 'audited', 'verified'],
    ['boastful.test', 'org-verified', 'verified'],
    ['signed.test', 'org-verified', 'verified'],
    ['twice.test', 'self-declared', 'verified'],
    ['agents.bare.test', 'self-declared', 'unverified'],
  ]);
  expect(agents[1]).toEqual({
    ...{ domain: 'boastful.test', state: 'verified', profile: 'duadp', name: 'translator', type: 'agent' },
    ...{ identity: 'did:web:boastful.test:agents:translator', endpoint: 'https://agents.boastful.test/translator' },
    ...{ capabilities: ['translate', 'summarise'], protocols: ['mcp'], status: 'active' },
    ...{ claimedTier: 'audited', provenTier: 'org-verified', entryDigest: expect.any(String) },
    ...{ key: expect.stringMatching(/^did:key:/), provenUntil: expect.any(String) },
  });
});

test.each([
  [{ minTier: 'org-verified' }, ['vetted.test translator', 'boastful.test translator', 'signed.test translator']],
  [{ minTier: 'audited' }, ['vetted.test translator']],
  [{ text: 'planning journey' }, ['rail.test trip-planner']],
  [{ text: 'CAFE creme' }, ['cafe.test barista']],
  [{ type: 'Skill' }, ['rail.test fare-rules']],
  [{ protocol: 'mcp', domain: 'RAIL.test.' }, ['rail.test timetables']],
  [{ protocol: 'agentroot', capability: ['plan-trip', 'HOLD-SEAT'] }, ['rail.test trip-planner']],
  [{ capability: ['plan-trip', 'translate'] }, []],
  [{ domain: 'ail.test' }, []],
  [{ text: 'translator', limit: 1 }, ['vetted.test translator']],
])('%j', async (query, expected) => {
  expect(await found(query)).toEqual(expected);
});

test('a proof that has run out since the crawl no longer counts', async () => {
  const [{ provenUntil, withoutBadge }] = await search({ db, minTier: 'audited' });
  const tierAt = async (time) =>
    (await search({ db, domain: 'vetted.test', capability: 'translate', at: formatTime(time) }))[0].provenTier;
  expect(Math.round((Date.parse(provenUntil) - Date.now()) / DAY)).toBe(90);
  expect(await tierAt(Date.parse(provenUntil) - 1000)).toBe('audited');
  expect(await tierAt(Date.parse(provenUntil))).toBe('org-verified');
  expect(await tierAt(Date.parse(withoutBadge.until))).toBe('self-declared');
  expect(await found({ minTier: 'org-verified', at: formatTime(Date.now() + 4000 * DAY) })).toEqual([]);
});

describe('text is never query syntax', () => {
  test.each([
    ['NOT tea', ['cafe.test barista']],
    ['"tea', ['cafe.test barista']],
    ['tea - \0', ['cafe.test barista']],
    ['tea OR parcels', []],
    ['name:barista', []],
    ['baris*', []],
    ['*', []],
  ])('%j', async (text, expected) => {
    expect(await found({ text })).toEqual(expected);
  });

  test('no text makes it throw', async () => {
    const unit = fc.constantFrom(...'"\'*^:(){}+-,\\ \0é', '\ud800', 'NEAR', 'AND', 'tea');
    await fc.assert(
      fc.asyncProperty(fc.string({ unit }), async (text) =>
        Array.isArray(await search({ db, text, includeFailed: true })),
      ),
    );
  });
});

describe('one identity, several entries', () => {
  test('one agent under two profiles of a domain is one result', async () => {
    expect(await found({ domain: 'twice.test' })).toEqual(['twice.test proofreader', 'twice.test translator']);
    for (const protocol of ['duadp', 'agentroot']) {
      expect(await found({ domain: 'twice.test', protocol })).toContain('twice.test translator');
    }
  });

  test("a foreign claim to a domain's DID is dropped, even when only it matches", async () => {
    expect(await found({ text: 'original' })).toEqual(['owner.test translator']);
    expect(await found({ text: 'imitation', includeFailed: true })).toEqual([]);
    expect(await found({ domain: 'copycat.test' })).toEqual(['copycat.test proofreader']);
  });

  test('where no domain owns it, DNS-verified entries all stay, and one by URL alone goes', async () => {
    expect(await found({ text: 'contested', includeFailed: true })).toEqual([
      'first.test translator',
      'second.test translator',
    ]);
  });

  test('an entry that DNS leads to yields only to its owner, anchored too', () => {
    const claim = (domain, anchored) => ({
      identity: 'agent://a.owner.test/agents/x',
      domain,
      anchored,
      hasFailed: false,
    });
    expect(outranks(claim('owner.test', false), claim('mirror.test', true))).toBe(false);
    expect(outranks(claim('mirror.test', true), claim('owner.test', false))).toBe(false);
    expect(outranks(claim('a.mirror.test', true), claim('owner.test', true))).toBe(false);
    expect(outranks(claim('owner.test', true), claim('mirror.test', true))).toBe(true);
  });
});

test('failed and vanished publishers stay out unless asked for, and a silent one keeps its last standing', async () => {
  const states = async (query) =>
    (await search({ db, text: 'courier parcels', ...query })).map(({ domain, state }) => `${domain} ${state}`);
  expect(await states({})).toEqual(['steady.test verified', 'stalls.test pending']);
  expect((await states({ includeFailed: true })).slice(2).sort()).toEqual([
    'breaks.test failed',
    'sinks.test failed',
    'vanishes.test failed',
  ]);
});

test.each([
  [{ minTier: 'gold' }, /not a tier/],
  [{ at: 'yesterday' }, /RFC 3339/],
  [{ domain: 'https://a.test/' }, /not a domain/],
  [{ limit: -1 }, /whole number/],
  [{ text: 'a '.repeat(600) }, /over 1000/],
  [{ db: join(scratchDirectory(), 'none.db') }, /no such file/],
])('a mistake is a UsageError: %#', async (query, message) => {
  await expect(search({ db, ...query })).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

describe('assay search', () => {
  const run = (...flags) => assay(['search', '--db', db, ...flags]);

  test('prints what the function gives, and says when there is more', async () => {
    const { stdout, stderr } = await run('translator', '--format', 'json', '--limit', '2');
    expect(JSON.parse(stdout)).toEqual({
      format: 1,
      kind: 'search',
      more: true,
      agents: await search({ db, text: 'translator', limit: 2 }),
    });
    expect(stderr).toContain('--limit 0');
    expect((await run('boastful', '--capability', 'translate')).stdout).toContain(
      'org-verified, claims audited, verified by DNS',
    );
    expect(await run('zebra')).toEqual({ code: 0, stdout: '', stderr: 'assay: no agent matches\n' });
  });

  test.each(['text', 'json'])('%s holds no control code and no secret', async (format) => {
    const { stdout } = await run('--include-failed', '--limit', '0', '--format', format);
    expect(stdout).toMatch(/hostile\.test/);
    expect(stdout).toContain('[masked]');
    expect(stdout).not.toContain(SECRET);
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(stdout).not.toMatch(/^\s*::/m);
  });

  test('the chart libraries are not loaded', async () => {
    const { stderr } = await assay(['search', '--db', db, 'tea'], { env: { NODE_DEBUG: 'esm' } });
    expect(stderr).toContain('commands/search.js');
    expect(stderr).not.toMatch(/observablehq|linkedom|d3-force/);
  });
});
