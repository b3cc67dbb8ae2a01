import { describe, expect, test } from 'vitest';
import { FORMATS } from '../../render/formats.js';
import { gate } from '../../render/gate/gate.js';
import { hub, plainSite, publisher, worldOf, ZONE_PATH } from '../../testing/crawls.js';
import { auditAlone } from '../../testing/scenarios.js';

describe('an absence', () => {
  test.each([
    ['unseen-gateway-down', 'unseen-gateway-down.test could not be read'],
    ['unseen-blocked', 'unseen-blocked.test could not be read'],
    ['nothing-listens', 'nothing-listens.test could not be read'],
    ['serves-its-parent', 'This host serves the document of serves-its-parent.test'],
  ])('in %s has its caveat in every format', async (name, caveat) => {
    const report = await auditAlone(name);
    expect(report.agents).toEqual([]);
    for (const [format, { load }] of Object.entries(FORMATS)) {
      const output = (await load())([gate(report)], {}).replaceAll('\\', '');
      expect(format === 'text' ? output.slice(output.indexOf('ABSENT')) : output, format).toContain(caveat);
    }
  });

  test('has no caveat when the server said that nothing is there', async () => {
    const { profiles } = await auditAlone('nothing-published');
    expect(profiles.map(({ absence }) => absence.caveat)).toEqual([undefined, undefined, undefined]);
  });

  test("takes no wildcard's answer for a near miss", async () => {
    const { profiles } = await auditAlone('wildcard-srv-for-mail');
    expect(profiles.flatMap(({ notes }) => notes)).toEqual([]);
  });
});

describe('a crawl', () => {
  const outcomes = (rows) => Object.values(rows).map(({ domain, verdict, reason }) => [domain, verdict, reason]);

  test.each([[['a.test', 'agents.a.test']], [['agents.a.test']]])('of %j counts one publisher', async (list) => {
    const { run } = await worldOf(hub('a'));
    expect(outcomes(await run(list)).sort()).toEqual([
      ['a.test', 'pass', null],
      ['agents.a.test', 'absent', 'serves-another-domain'],
    ]);
  });

  test('blames nobody for a wildcard or a block, and asks a site that lets it in no control question', async () => {
    const { run, requestsTo } = await worldOf(
      plainSite('wild', { dns: { '* SRV': '0 0 443 wild.test.' } }),
      publisher('shut', { http: { [ZONE_PATH]: null, '/*': { status: 403 } } }),
      { name: 'dark', http: { '/*': { status: 403 } } },
      publisher('open'),
    );
    expect(outcomes(await run(['wild.test', 'shut.test', 'dark.test', 'open.test'])).sort()).toEqual([
      ['dark.test', 'absent', 'blocked-everywhere'],
      ['open.test', 'pass', null],
      ['shut.test', 'inconclusive', 'blocked-everywhere'],
      ['wild.test', 'absent', 'not-found'],
    ]);
    expect(requestsTo('open.test').filter(({ path }) => !path.startsWith('/.well-known/'))).toMatchObject([
      { path: '/robots.txt' },
    ]);
  });

  test.each([
    [undefined, 'absent'],
    [['duadp-node'], 'inconclusive'],
  ])('with --profile %j calls a 503 with no record %s', async (profile, verdict) => {
    const { run } = await worldOf({ name: 'down', http: { '/.well-known/*': { status: 502 } } });
    expect(outcomes(await run(['down.test'], { profile }))).toEqual([['down.test', verdict, 'unavailable']]);
  });
});
