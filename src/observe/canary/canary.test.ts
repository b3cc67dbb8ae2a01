import { Agent, request } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { replay, replayLoosely } from '../../audit/replay/replay.js';
import { suiteFor } from '../../audit/suite.js';
import { holdClosedPort, listen } from '../../lab/listener.js';
import { assay, scratchDirectory } from '../../testing/cli.js';
import { expectReplays, labOf, reasonsByCheck, rowOf, stored } from '../../testing/scenarios.js';
import { startPlainRegistry } from '../../testing/servers/plain-registry.js';

// The lab gives only a resolver and a CA here. The registry is one that shares no code with it.
const lab = await labOf([]);
const tls = await lab.certificateFor('127.0.0.1');

async function stage(settings = {}) {
  const { port, close } = await holdClosedPort();
  const canary = `https://127.0.0.1:${port}`;
  const registry = await startPlainRegistry({ tls, ca: lab.options.ca, peer: canary, ...settings });
  onTestFinished(() => Promise.all([close(), registry.close()]));
  const options = { ...lab.options, connectTo: [], endpoints: false, canary, canaryCert: tls.cert, canaryKey: tls.key };
  return {
    registry,
    port,
    canary,
    run: (more = {}) => audit(registry.url, { ...options, timeout: 30, canaryWait: 0.2, ...more }),
  };
}

const canaryRow = (report, name) => rowOf(report, `duadp.canary.${name}`);

describe('through the command line', () => {
  async function check(target, ...flags) {
    const directory = scratchDirectory({ ca: lab.options.ca, ...tls });
    const network = ['--resolver', lab.options.resolver[0], '--ca', 'ca', '--allow-private', '--timeout', '30'];
    return assay(['check', target, '--no-endpoints', '--format', 'json', ...network, ...flags], { cwd: directory });
  }
  const files = ['--canary-cert', 'cert', '--canary-key', 'key'];

  test('a correct registry passes every mesh check that its data can exercise', async () => {
    const { registry, canary } = await stage();
    const { code, stdout, stderr } = await check(registry.url, '--canary', canary, ...files);
    expect(code, stderr).toBe(0);
    const report = JSON.parse(stdout);
    const rows = report.results.filter(({ check }) => /^duadp\.(mesh|canary)\./.test(check));
    expect(
      Object.fromEntries(rows.filter((row) => row.outcome !== 'pass').map((row) => [row.check, row.outcome])),
    ).toEqual({
      'duadp.mesh.ranked': 'not-applicable',
      'duadp.mesh.claims-stand': 'not-applicable',
      'duadp.mesh.peer-results-match': 'not-applicable',
      'duadp.mesh.rate-limited': 'skipped',
      'duadp.mesh.retry-after': 'skipped',
    });
    expect(report.profiles[0].notes).toContainEqual(expect.stringContaining('stopped at depth 2'));
    expect(report.run.canary).toEqual({ url: canary, rounds: 32 });
    expect(stdout).not.toContain('PRIVATE KEY');
    await expectReplays(report);
  });

  test('an endless one fails, though the default rate limits are on', async () => {
    const { registry, canary } = await stage({ depth: Number.POSITIVE_INFINITY });
    const { code, stdout } = await check(registry.url, '--canary', canary, ...files);
    expect(code).toBe(1);
    expect(canaryRow(JSON.parse(stdout), 'depth-bounded').findings).toMatchObject([{ reason: 'unbounded' }]);
    expect(registry.queries.filter(({ headers }) => headers['x-hops'])).toHaveLength(32);
  });

  test.each([
    [['--canary-cert', 'cert'], '--canary-cert needs --canary URL'],
    [['--canary', 'https://127.0.0.1:1'], '--canary needs --canary-cert and --canary-key, or --canary-listen'],
    [['--canary', 'https://127.0.0.1:1', '--canary-cert', 'gone', '--canary-key', 'key'], 'cannot read gone'],
  ])('%j is refused in one line', async (flags, message) => {
    const { code, stderr } = await check('absent.test', ...flags);
    expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(message)]]);
  });
});

describe('a loop that may have ended for another reason does not pass', () => {
  const endless = { depth: Number.POSITIVE_INFINITY };

  test.each([
    [429, 'inconclusive'],
    [503, 'inconclusive'],
    [403, 'inconclusive'],
    [500, 'inconclusive'],
    [508, 'pass'],
  ])('an echo that gets %i is %s', async (status, outcome) => {
    const { run } = await stage({ ...endless, before: (hops) => (hops > 0 ? status : undefined) });
    expect(canaryRow(await run({ queries: false }), 'depth-bounded').outcome).toBe(outcome);
  });

  test('an echo that is answered only once the node has given up on the canary', async () => {
    const wait = () => new Promise((resolve) => setTimeout(resolve, 5000));
    const { run } = await stage({ depth: 1, before: (hops) => (hops > 0 ? wait() : undefined) });
    expect(canaryRow(await run({ queries: false }), 'depth-bounded')).toMatchObject({
      outcome: 'inconclusive',
      findings: [{ reason: 'timeout' }],
    });
  });

  test('a node that stops forwarding altogether', async () => {
    let isSpent = false;
    const before = (hops) => {
      isSpent ||= hops > 2;
      return isSpent ? 200 : undefined;
    };
    const { run } = await stage({ ...endless, before });
    expect(canaryRow(await run({ queries: false }), 'depth-bounded')).toMatchObject({
      outcome: 'inconclusive',
      findings: [{ reason: 'canary-not-reached' }],
    });
  });
});

test("a node that distrusts the canary's certificate is not blamed", async () => {
  const report = await (await stage({ ca: undefined })).run();
  expect(reasonsByCheck(report, 'inconclusive')).toEqual({ 'duadp.canary.asks-peers': ['canary-unreachable'] });
  expect(canaryRow(report, 'asks-peers').findings[0].message).toContain('does the node trust --canary-cert?');
  expect(canaryRow(report, 'stays-local').outcome).toBe('blocked');
});

test('an echo carries end-to-end headers unchanged, and their credentials stay out of the report', async () => {
  const credentials = { authorization: 'Bearer peer-token-0123', cookie: 'sid=cookie-4567', 'x-api-key': 'key-890123' };
  const headers = (received) => ({
    ...credentials,
    'x-trace': 'kept',
    'x-gate': received['x-gate'],
    connection: 'close, x-private',
    'x-private': 'one hop',
  });
  // Its refusal repeats the headers that it heard.
  const { registry, run } = await stage({ headers, before: (hops) => (hops > 0 ? 508 : undefined) });
  const report = await run({ header: ['X-Gate: staging-gate-13579'] });
  const echoes = registry.queries.filter((query) => query.headers['x-hops']);
  expect(echoes).toHaveLength(1);
  expect(echoes[0].headers).toMatchObject({ ...credentials, 'x-trace': 'kept', 'x-gate': 'staging-gate-13579' });
  expect(echoes[0].headers['x-private']).toBeUndefined();
  expect(registry.queries.filter(({ body }) => body === echoes[0].body)).toHaveLength(2);
  expect(JSON.stringify(report)).not.toMatch(/peer-token-0123|cookie-4567|key-890123|staging-gate-13579/);
  expect(canaryRow(report, 'depth-bounded').outcome).toBe('pass');
  await expectReplays(report);
});

test("other people's queries are answered, but neither sent back nor recorded", async () => {
  const dispatcher = new Agent({ connect: { ca: lab.options.ca } });
  onTestFinished(() => dispatcher.close());
  const statuses = [];
  const send = async (body) => {
    const reply = await request(`${staged.canary}/api/duadp/discover`, { method: 'POST', body, dispatcher });
    statuses.push(reply.statusCode);
    await reply.body.dump();
  };
  const staged = await stage({
    depth: 1,
    patience: 6000,
    async before(hops) {
      if (hops === 0) return;
      for (const body of ['{"capability":"private-matter","federate":true}', '{', ' '.repeat(70_000)]) await send(body);
    },
  });
  const report = await staged.run({ queries: false });
  expect(statuses).toEqual([200, 400, 413]);
  expect(JSON.stringify([staged.registry.queries, report])).not.toContain('private-matter');
});

test('replay follows what the canary saw', async () => {
  const report = stored(await (await stage()).run({ queries: false }));
  const seen = (name) => report.evidence.canary.find((sighting) => sighting.name === `duadp ${name}`);
  Object.assign(seen('local'), { count: 1, visits: seen('plain').visits });
  expect(canaryRow(await replay(report), 'stays-local').outcome).toBe('fail');

  report.evidence.canary = report.evidence.canary.filter((sighting) => sighting !== seen('local'));
  await expect(replay(report)).rejects.toThrow("the canary's part in duadp local");
  expect(canaryRow((await replayLoosely(report, await suiteFor())).assessment, 'stays-local').outcome).toBe(
    'inconclusive',
  );
});

test('a port that is taken is a usage error, and nothing is sent', async () => {
  const { registry, run } = await stage();
  const taken = await listen(0, () => {});
  onTestFinished(taken.close);
  await expect(run({ canaryListen: `127.0.0.1:${taken.port}` })).rejects.toMatchObject({
    name: 'UsageError',
    message: `the canary cannot listen on 127.0.0.1:${taken.port}: the port is in use`,
  });
  expect(registry.queries).toEqual([]);
});
