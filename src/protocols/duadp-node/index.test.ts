import { once } from 'node:events';
import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { eligibilityOf } from '../../audit/replay/eligibility.js';
import { readSuite } from '../../audit/suite.js';
import { LIMITS } from '../../base/limits.js';
import { LAB_TOKENS, nodeOn } from '../../lab/duadp-node/node.js';
import { type Lab, loadScenarios, startLab } from '../../lab/lab.js';
import { pathsIn, withValue } from '../../testing/badges.js';
import { startAssay } from '../../testing/cli.js';
import { auditScenario, reasonsByCheck } from '../../testing/scenarios.js';
import { entryDigest } from '../kit/entries.js';
import { endpointsOf } from './read/entries.js';

const base = loadScenarios().find(({ name }) => name === 'node-small');
const LIST = 'GET /api/v1/skills';
const WRITING = {
  allowWrites: true,
  credentials: { ASSAY_WRITE_TOKEN: LAB_TOKENS[0], ASSAY_SECOND_WRITE_TOKEN: LAB_TOKENS[1] },
};

let lab: Lab;
afterEach(() => lab?.close());

async function serve(options = {}) {
  lab = await startLab({ scenarios: [{ name: 'it', about: 'A node.', base, with: { 'duadp-node': options } }] });
  const site = lab.site('it');
  const audit = (more) => auditScenario(lab, 'it', { profile: ['duadp-node'], ...more });
  return { site, node: nodeOn(site), audit };
}

const outcomeOf = (report, check) => report.results.find((row) => row.check === `duadp-node.${check}`).outcome;
const writesIn = ({ evidence }) => evidence.http.map(({ request }) => request).filter(({ method }) => method !== 'GET');

describe('entries', () => {
  test('a proven one has what a badge is made from', async () => {
    const { node, audit } = await serve();
    const [{ signature, content_hash, ...unsigned }] = node.resources.skills;
    expect((await audit()).agents[0]).toEqual({
      profile: 'duadp-node',
      name: 'word-count',
      identity: 'agent://it.test/skills/word-count',
      type: 'skill',
      description: unsigned.metadata.description,
      capabilities: ['word-handling', 'word', 'demo'],
      protocols: [],
      status: 'active',
      claimedTier: 'org-verified',
      provenTier: 'org-verified',
      entryDigest: entryDigest(unsigned),
      key: `did:key:${unsigned.identity.keys.signing.public_key_multibase}`,
      provenUntil: unsigned.identity.lifecycle.expires,
    });
  });

  test.each([
    [{ signer: 'none' }, 'it is not signed'],
    [{ signer: 'key' }, 'its signer is not a did:web at or under it.test'],
    [{ set: { '/identity/gaid': 'agent://b.test/skills/word-count' } }, 'its GAID is not in the namespace of it.test'],
    [{ set: { '/identity/lifecycle/status': 'suspended' } }, 'its status is suspended'],
  ])('%j earns no badge', async (edit, obstacle) => {
    const { audit } = await serve({ edit: { 'word-count': edit } });
    expect((await audit()).agents[0].badgeObstacle).toBe(obstacle);
  });

  test.each([
    [
      { spec: { protocol: 'mcp', transport: 'sse', endpoint: 'https://a.test/sse', tools: [{ name: 'add' }] } },
      [{ kind: 'mcp', url: 'https://a.test/sse', transport: 'sse', tools: ['add'] }],
    ],
    [
      { identity: { operational: { protocol: 'mcp', transport: 'https', endpoint: 'https://a.test/mcp' } } },
      [{ kind: 'mcp', transport: 'streamable-http' }],
    ],
    [{ identity: { operational: { protocol: 'a2a', endpoint: 'https://a.test/' } } }, [{ kind: 'a2a' }]],
    [{ spec: { protocol: 'mcp', transport: 'stdio', endpoint: 'https://a.test/' } }, []],
    [{ spec: { protocol: 'rest', endpoint: 'https://a.test/' } }, []],
  ])('the endpoints of %j', (value, endpoints) => {
    expect(endpointsOf({ type: 'tools', subject: { label: 'tool', value } })).toMatchObject(endpoints);
  });
});

describe('a signature', () => {
  test('is void when its resource repeats a key, and no resource on that page proves a tier', async () => {
    const { site, node, audit } = await serve();
    site.handle(LIST, ({ url }) => {
      const { json, ...reply } = node.list('skills', url.searchParams);
      return { ...reply, body: JSON.stringify(json).replace('"name":"word-count"', '"name":"other",$&') };
    });
    const report = await audit();
    expect(reasonsByCheck(report, 'fail')['duadp-node.signature.verifies']).toEqual(['duplicate-key']);
    expect(report.agents.map(({ provenTier }) => provenTier)).toEqual(Array(3).fill('self-declared'));
  });

  test('is verified on the default page too, where that differs from the page of 100', async () => {
    const { site, node, audit } = await serve();
    site.handle(LIST, ({ url }) => {
      const [first, ...rest] = node.resources.skills;
      return url.search ? undefined : node.page([{ ...first, spec: {} }, ...rest], url.searchParams);
    });
    expect(outcomeOf(await audit(), 'signature.verifies')).toBe('fail');
  });
});

describe('a copy that is served by name', () => {
  test.each([
    ['signature.verifies', { spec: { endpoint: 'https://elsewhere.test/' } }],
    ['tier.signed', { signature: undefined }],
  ])('is held to %s', async (check, change) => {
    const { site, node, audit } = await serve();
    site.handle(`${LIST}/word-count`, () => ({ json: { ...node.resources.skills[0], ...change } }));
    const report = await audit();
    expect([report.verdict, outcomeOf(report, check)]).toEqual(['fail', 'fail']);
  });

  test('is asked for after the errors, so that a rate limit leaves no must undecided', async () => {
    const { site, audit } = await serve();
    let isLimited = false;
    site.handle(`${LIST}/*`, ({ url }) => {
      isLimited ||= url.pathname.endsWith('/spell-check');
      return isLimited ? { status: 429 } : undefined;
    });
    const report = await audit();
    expect([report.verdict, outcomeOf(report, 'item.by-name')]).toEqual(['pass', 'inconclusive']);
  });
});

describe('the walk', () => {
  const plain = (name) => ({ apiVersion: 'ossa/v0.4', kind: 'Skill', metadata: { name } });
  const pageOf = (data, total, page, limit) => ({ json: { data, meta: { total, page, limit, node_name: 'Node' } } });

  test('goes on when a node grants less than it says', async () => {
    const { site, node, audit } = await serve();
    site.handle('GET /api/v1/skills?limit=100', ({ url }) => {
      const data = node.resources.skills.slice(Number(url.searchParams.get('page') ?? 1) - 1).slice(0, 1);
      return pageOf(data, 1, 1, 100);
    });
    site.handle(LIST, ({ url }) =>
      url.search ? undefined : node.page(node.resources.skills.slice(0, 1), url.searchParams),
    );
    expect((await audit()).agents).toHaveLength(3);
  });

  test('leaves a node undecided when its pages repeat and hide the rest', async () => {
    const { node, audit } = await serve({ breaks: ['ignores-page', 'no-webfinger', 'wraps-items'] });
    node.resources.skills = Array.from({ length: 101 }, (_, index) => plain(`n${index}`));
    const report = await audit();
    expect(report.verdict).toBe('inconclusive');
    expect(reasonsByCheck(report, 'inconclusive')['duadp-node.list.served']).toEqual(['pages-repeat']);
  });

  test.each([
    ['numbers its pages from 0', 0, undefined, 'fail'],
    ['has an empty page in the middle', 1, 2, 'inconclusive'],
  ])('does not pass a node with a late fault that %s', async (_, first, hole, verdict) => {
    const { site, audit } = await serve();
    const all = Array.from({ length: 5 }, (_, index) => (index === 2 ? {} : plain(`n${index}`)));
    site.handle(LIST, ({ url }) => {
      const page = Number(url.searchParams.get('page') ?? first);
      return pageOf(page === hole ? [] : all.slice((page - first) * 2).slice(0, 2), 5, page, 2);
    });
    expect((await audit()).verdict).toBe(verdict);
  });

  test('stops at its budget in a list with no end, and does not pass', async () => {
    const { site, audit } = await serve();
    site.handle(LIST, ({ url }) => {
      const page = Number(url.searchParams.get('page') ?? 1);
      return pageOf([plain(`n${page}`)], 1, page, 1);
    });
    const report = await audit();
    expect([report.verdict, report.agents.length]).toEqual(['inconclusive', LIMITS.listPages]);
  }, 60_000);

  test('reads a static host that takes the query for part of the name', async () => {
    const { site, node, audit } = await serve();
    site.handle(LIST, ({ url }) =>
      url.search ? { status: 404, body: '<html>' } : node.list('skills', url.searchParams),
    );
    const report = await audit();
    expect([reasonsByCheck(report, 'fail'), report.agents.length]).toEqual([{}, 3]);
  });
});

describe('requests other than GET', () => {
  test('are not sent unless asked for, and queries add only the validation POSTs', async () => {
    const { audit } = await serve();
    expect(writesIn(await audit({ credentials: WRITING.credentials }))).toEqual([]);
    expect(writesIn(await audit({ allowWrites: true }))).toEqual([]);
    const urls = writesIn(await audit({ queries: true })).map(({ url }) => url);
    expect(new Set(urls)).toEqual(new Set(['https://it.test/api/v1/validate']));
  });

  test.each([[[]], [['any-token', 'publishes-anything', 'no-ownership', 'anonymous-delete']]])(
    'leave a node that breaks %j as it was, and no token in the report',
    async (breaks) => {
      const { node, audit } = await serve({ breaks });
      const before = structuredClone(node.resources);
      const report = await audit(WRITING);
      expect(node.publishers.size).toBeGreaterThan(4);
      expect(node.resources).toEqual(before);
      expect(report.profiles[0].notes.join()).not.toContain('left behind');
      for (const token of LAB_TOKENS) expect(JSON.stringify(report)).not.toContain(token);
    },
  );

  test('do not show that revoking hides a resource which was never served', async () => {
    const { site, node, audit } = await serve({ breaks: ['hides-published'] });
    site.handle(LIST, ({ url }) => (url.searchParams.has('search') ? node.page([], url.searchParams) : undefined));
    expect(outcomeOf(await audit(WRITING), 'write.revoked-hidden')).toBe('skipped');
  });

  test('hold back a badge when one fails, and not when one is skipped', async () => {
    const heldBy = async (report) =>
      eligibilityOf(report, await readSuite()).obstacles.flatMap(({ check }) => check ?? []);
    const { audit } = await serve({ breaks: ['no-ownership'] });
    expect(await heldBy(await audit({ ...WRITING, credentials: { ASSAY_WRITE_TOKEN: LAB_TOKENS[0] } }))).toEqual([]);
    expect(await heldBy(await audit(WRITING))).toEqual(['duadp-node.write.owned']);
  });

  test('use new names each time, and name each resource that they could not remove', async () => {
    const { node, audit } = await serve({ breaks: ['no-delete'] });
    const notes = (await audit(WRITING)).profiles[0].notes.filter((note) => note.includes('left behind'));
    const first = [...node.publishers.keys()];
    expect(notes.map((note) => /assay-probe-\w+/.exec(note)[0])).toEqual(first);
    await audit(WRITING);
    expect(node.publishers.size).toBe(first.length * 2);
  });

  /** Ctrl-C arrives while the node holds back its reply to the first update. */
  async function interrupt(site) {
    const args = ['check', site.domain, '--profile', 'duadp-node', '--allow-writes', ...lab.flags];
    const { child, finished } = startAssay(args, { env: WRITING.credentials });
    site.handle('PUT /api/v1/skills/*', async () => {
      child.kill('SIGINT');
      await once(child.stderr, 'data');
    });
    return finished;
  }

  test('are taken back after Ctrl-C, and no verdict is given', async () => {
    const { site, node } = await serve();
    const before = structuredClone(node.resources);
    const { code, stdout, stderr } = await interrupt(site);
    expect({ code, stdout }).toEqual({ code: 130, stdout: '' });
    expect(stderr).toMatch(/the audit of it.test was stopped\n$/);
    expect(stderr).not.toContain('left behind');
    expect(node.publishers.size).toBeGreaterThan(1);
    expect(node.resources).toEqual(before);
    const methods = lab.requests.flatMap(({ method }) => method ?? []);
    expect(new Set(methods.slice(methods.indexOf('PUT') + 1))).toEqual(new Set(['DELETE', 'GET']));
  });

  test('are named after Ctrl-C, when the node keeps them', async () => {
    const { site, node } = await serve({ breaks: ['no-delete'] });
    const { stderr } = await interrupt(site);
    expect(stderr.match(/assay-probe-\w+/g)).toEqual([...node.publishers.keys()]);
  });
});

test('no value anywhere in a resource, a peer or a revocation makes an error', async () => {
  const { node, audit } = await serve({
    skills: ['word-count'],
    edit: { 'word-count': { set: { '/identity/operational': { endpoint: 'https://it.test/', protocol: 'mcp' } } } },
  });
  const awkward = [null, '', '..', '\ud800', '%', 'did:web:', 'did:key:z', 'agent://[/a/b', [], { toString: 1 }];
  const values = fc.oneof(fc.constantFrom(...awkward), fc.jsonValue({ maxDepth: 1 }));
  const spoilt = (sound, seed) =>
    pathsIn(sound).flatMap((path, index) =>
      fc.sample(values, { seed: seed + index, numRuns: 8 }).map((value) => {
        const copy = sound.metadata ? withValue(sound, ['metadata', 'version'], `${index}.0.0`) : sound;
        return withValue(copy, path, value);
      }),
    );
  node.resources.skills = [...spoilt(node.resources.skills[0], 1), ...awkward.slice(1)];
  node.peers = [...spoilt({ url: 'https://a.it.test', name: 'A', status: 'healthy' }, 2), ...awkward];
  node.revocations = [...spoilt({ gaid: 'agent://it.test/skills/a', reason: 'expired' }, 3), ...awkward];
  const report = await audit();
  expect(reasonsByCheck(report, 'error')).toEqual({});
  expect(report.agents.length).toBeGreaterThan(300);
}, 60_000);
