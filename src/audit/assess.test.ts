import { describe, expect, test } from 'vitest';
import { publish } from '../testing/endpoints.js';
import { expectReplays } from '../testing/scenarios.js';
import { suiteWith } from '../testing/suites.js';
import { assessmentOf } from './replay/replay.js';

const ZONE = '/.well-known/agentroot.json';
// Built from parts, so that no scanner takes this file for a leak.
const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
const BROWSER_KEY = `AIza${'a1B2c'.repeat(7)}`;

describe('a custom suite', () => {
  const stateOf = ({ profiles }) => profiles.find(({ id }) => id === 'agentroot').state;

  test('that weakens a built-in check changes the verdict, but earns no state', async () => {
    const { site, audit } = await publish([]);
    site.json(ZONE).domain = 'other.test';
    const schema = { required: ['domain'] };
    const report = await audit({
      suite: suiteWith({ id: 'agentroot.zone.domain-matches', level: 'must', each: 'ownership', schema }),
    });
    expect([report.verdict, stateOf(report)]).toEqual(['pass', 'failed']);
  });

  test('that tightens one takes no state away', async () => {
    const { audit } = await publish([]);
    const schema = { required: ['contact'] };
    const report = await audit({
      suite: suiteWith({ id: 'agentroot.zone.not-empty', level: 'must', each: 'zones', schema }),
    });
    expect([report.verdict, stateOf(report)]).toEqual(['fail', 'verified']);
  });

  test('cannot have a must that no verdict would count', async () => {
    const { audit } = await publish([]);
    const suite = suiteWith({ id: 'ours.icon', level: 'must', each: 'cards', schema: { required: ['iconUrl'] } });
    await expect(audit({ suite })).rejects.toThrow('--fail-on should');
  });

  test('cannot wait for an opt-in that no flag gives', async () => {
    const { audit } = await publish([]);
    const check = { id: 'ours.auth', level: 'must', each: 'zones', optIn: 'endpoint', schema: { required: ['a'] } };
    await expect(audit({ suite: suiteWith(check) })).rejects.toThrow('would never run');
  });
});

describe('a secret that no check reports', () => {
  test.each([
    ['a file that is not JSON', (site) => site.setRoute(ZONE, { body: `{"key":"ours:\\n${TOKEN}",}` }), ZONE],
    ['an error page', (site) => site.setRoute(ZONE, { status: 500, body: `<html>GITHUB=${TOKEN}` }), ZONE],
    ['a key set', (site) => site.setRoute('/card.json', { json: { kty: 'OKP', d: TOKEN.slice(4) } }), '/card.json'],
    [
      'an unrelated TXT record',
      (site) => site.setRecords('_agentroot TXT', [`"v=ar1 skill=https://probed.test/s"`, `"${TOKEN}"`]),
      '_agentroot.probed.test TXT',
    ],
  ])('marks the report when it is in %s', async (_, leak, place) => {
    const { site, audit } = await publish([{ type: 'a2a', endpoint: 'https://probed.test/card.json' }]);
    leak(site);
    const report = JSON.parse(JSON.stringify(await audit()));
    expect(report.containsSecrets).toBe(true);
    expect(report.profiles.flatMap(({ notes }) => notes).join()).toContain(`${place} holds what looks like a secret`);
    expect(JSON.stringify(assessmentOf(report))).not.toContain(TOKEN.slice(4));
    await expectReplays(report);
  });

  test('is not the key that a web page gives to every browser', async () => {
    const page = { '/card.json': { body: `<html><script src="/maps?key=${BROWSER_KEY}"></script>` } };
    const { audit } = await publish([{ type: 'a2a', endpoint: 'https://probed.test/card.json' }], page);
    expect((await audit()).containsSecrets).toBeUndefined();
  });
});
