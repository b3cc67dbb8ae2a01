import { describe, expect, onTestFinished, test } from 'vitest';
import { LAB_TOKENS, nodeOn } from '../../lab/duadp-node/node.js';
import { auditScenario, labWith, reasonsByCheck } from '../../testing/scenarios.js';

async function serve(name) {
  const lab = await labWith(name);
  onTestFinished(() => lab.close());
  const node = nodeOn(lab.site(name));
  const state = () => structuredClone([node.resources, node.peers, node.revocations]);
  return { node, state, site: lab.site(name), audit: (more) => auditScenario(lab, name, more) };
}

const notesOf = ({ profiles }) => profiles.flatMap(({ notes }) => notes).join('\n');

describe('without --allow-writes', () => {
  test.each(['mesh-node-good', 'mesh-node-quick-to-judge', 'mesh-node-silent-breaker'])(
    '%s is left as it was, and gives the same outcomes again',
    async (name) => {
      const { state, audit } = await serve(name);
      const before = state();
      const options = { queries: true, allowWrites: false, credentials: { ASSAY_WRITE_TOKEN: LAB_TOKENS[0] } };
      const outcomes = async () => (await audit(options)).results.map(({ check, outcome }) => [check, outcome]);
      const first = await outcomes();
      expect(state()).toEqual(before);
      expect(first).toContainEqual(['duadp-node.canary.faulty-peer', 'pass']);
      expect(await outcomes()).toEqual(first);
    },
  );

  test('a node that drops the canary at its first failure gets no other, and the notes say so', async () => {
    const { audit } = await serve('mesh-node-one-strike');
    const report = await audit({ allowWrites: false });
    const visits = report.evidence.canary.flatMap(({ visits }) => visits);
    expect(visits.filter(({ status }) => status !== 200)).toHaveLength(1);
    expect(notesOf(report)).toContain('degraded after 1 failure in a row; make it healthy again');
  });

  test('a long list is never asked for whole by a negative limit', async () => {
    const { node, audit } = await serve('node-no-floor');
    node.resources.skills = Array.from({ length: 101 }, (_, index) => ({ metadata: { name: `n${index}` } }));
    const report = await audit();
    const replies = report.evidence.http.filter(({ request }) => request.url.includes('limit=-1'));
    expect(replies.map(({ response }) => JSON.parse(response.body).data)).toEqual([[]]);
    expect(reasonsByCheck(report, 'fail')['duadp-node.paging.floor']).toEqual(['below-one']);
  });
});

describe('with --allow-writes', () => {
  test('the circuit breaker is tripped, unless its check is left out', async () => {
    const { node, audit } = await serve('mesh-node-breaker');
    await audit({ skip: ['duadp-node.canary.circuit-breaker'] });
    expect(node.peers).toMatchObject([{ status: 'healthy' }]);
    await audit();
    expect(node.peers).toMatchObject([{ status: 'degraded' }]);
  });

  test.each(['no-delete-ownership', 'anonymous-revocation', 'fails-with-200', 'updates-nothing', 'creates-on-put'])(
    'only our own resources are written at node-write-%s, and none is left',
    async (name) => {
      const { state, audit } = await serve(`node-write-${name}`);
      const before = state();
      const report = await audit();
      expect(state()).toEqual(before);
      expect(notesOf(report)).not.toContain('left behind');
      const writes = report.evidence.http.map(({ request }) => request).filter(({ method }) => method !== 'GET');
      expect(writes.length).toBeGreaterThan(20);
      expect(writes.filter(({ url, body }) => !`${url} ${body}`.includes('assay-probe-'))).toEqual([]);
    },
  );

  test('a refusal that comes with status 200 is not called an acceptance', async () => {
    const { site, node, audit } = await serve('node-writable');
    site.handle('PUT /api/v1/skills/*', (request) =>
      node.publisherOf(request) === LAB_TOKENS[1] ? { json: { success: false } } : undefined,
    );
    const report = await audit();
    expect(reasonsByCheck(report, 'fail')).toEqual({ 'duadp-node.write.failure-status': ['failure-as-success'] });
    expect(reasonsByCheck(report, 'inconclusive')).toEqual({ 'duadp-node.write.owned': ['unclear-reply'] });
  });

  test('a deletion that is refused, and carried out all the same, is seen', async () => {
    const { site, node, audit } = await serve('node-writable');
    site.handle('DELETE /api/v1/skills/*', (request) => {
      const name = request.url.pathname.split('/').at(-1);
      if (node.publisherOf(request) !== LAB_TOKENS[1] || node.publishers.get(name) === LAB_TOKENS[1]) return undefined;
      node.resources.skills = node.resources.skills.filter(({ metadata }) => metadata.name !== name);
      return node.error(403, 'not_the_publisher');
    });
    expect(reasonsByCheck(await audit(), 'fail')).toEqual({ 'duadp-node.write.delete-owned': ['accepted'] });
  });
});
