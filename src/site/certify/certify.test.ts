import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSigner, generateKey, revokeBadges, verify, verifyUrl } from '../../badges/index.js';
import { listBadges } from '../../badges/practice/standing.js';
import { DAY } from '../../base/time.js';
import { nodeOn } from '../../lab/duadp-node/node.js';
import { REGISTRY } from '../../lab/extras/attest.js';
import { loadScenarios } from '../../lab/lab.js';
import { scratchDirectory } from '../../testing/cli.js';
import {
  agentrootClient,
  changesOf,
  duadpClient,
  filesUnder,
  passDays,
  practiceWith,
  SITE_URL,
  WEB_DID,
  ZONE_FILE,
} from '../../testing/practice.js';
import { samplesOf } from '../../testing/released.js';
import { suiteWith } from '../../testing/suites.js';
import { importBadges, revokeAtSite } from './upkeep.js';

const TRANSLATOR = 'badges/d.test/duadp/translator';
const PLANNER = 'badges/a.test/agentroot/planner';
const json = (practice, path) => JSON.parse(practice.read(`www/${path}`));
const revoke = ({ site, signer }, domain, more = {}) => revokeAtSite({ site, signer, domain, ...more });

describe('a badge at a stable URL', () => {
  test('counts once the client adds its lines, and a run with nothing due changes no file', async () => {
    const practice = await practiceWith(duadpClient('d'), agentrootClient('a'));
    const first = await practice.takeOn(['d.test', 'A.test.']);
    expect(first.clients[0]).toMatchObject({
      verdict: 'pass',
      problems: [expect.stringMatching(/^proofreader \(duadp\) earns no badge/)],
      lines: [{ add: { trust_badge: `${SITE_URL}${TRANSLATOR}.json`, trust: { level: 'audited' } } }],
    });
    expect(await practice.check('d.test')).toEqual(['pass', 'translator']);
    expect(await practice.check('a.test')).toEqual(['pass', 'planner']);

    const before = filesUnder(practice.site);
    const idle = await practice.certify([], { revokeFailed: true, minTier: 'audited' });
    const nothing = { verdict: 'pass', changes: [], problems: [], ending: [], lines: [] };
    expect(idle.clients).toMatchObject([nothing, nothing]);
    expect(filesUnder(practice.site)).toEqual(before);
  });

  test.each([
    ['its entry changed', (practice) => Object.assign(practice.entryOf('d.test', 'translator'), { version: '2.0.0' })],
    ['it expired', () => passDays(91)],
    ['it was revoked', (practice) => revoke(practice, 'd.test')],
  ])('is replaced with no deployment after %s, and never vouches for itself', async (_, lapse) => {
    const practice = await practiceWith(duadpClient('d'));
    await practice.takeOn(['d.test']);
    await lapse(practice);
    expect(await practice.check('d.test')).toEqual(['fail']);

    practice.lab.requests.length = 0;
    const again = await practice.certify(['d.test'], { auditor: [practice.signer.did], revokeFailed: true });
    expect(again).toMatchObject({ verdict: 'pass', clients: [{ changes: [{ agent: 'translator' }], lines: [] }] });
    expect(JSON.stringify(practice.lab.requests)).not.toContain('trust-auditor');
    const report = json(practice, json(practice, `${TRANSLATOR}.json`).evidence[0].id.replace(SITE_URL, ''));
    expect([report.verdict, report.agents[0].provenTier]).toEqual(['pass', 'org-verified']);
    expect((await verify(report)).subject.caveats).toEqual([expect.stringContaining(`${TRANSLATOR}.json`)]);
    expect(await practice.check('d.test')).toEqual(['pass', 'translator']);
  });

  test('follows an agent that changes its name', async () => {
    const practice = await practiceWith(duadpClient('d'));
    await practice.takeOn(['d.test']);
    practice.entryOf('d.test', 'translator').name = 'interpreter';
    expect(await practice.certify()).toMatchObject({ verdict: 'pass', clients: [{ lines: [] }] });
    expect(practice.statuses()).toEqual(['d.test interpreter valid', 'd.test translator superseded']);
    expect(json(practice, 'badges/d.test/duadp/interpreter.json')).toEqual(json(practice, `${TRANSLATOR}.json`));
    expect(await practice.check('d.test')).toEqual(['pass', 'interpreter']);
  });

  test('is added beside an attestation that trust_badge already leads to', async () => {
    const practice = await practiceWith(duadpClient('d', { apart: true }));
    const { clients } = await practice.takeOn(['d.test']);
    expect(clients[0].lines).toMatchObject([{ document: 'https://d.test/badges/translator.json' }]);
    expect(await practice.check('d.test')).toEqual(['pass', 'translator']);
    expect((await practice.certify()).clients).toMatchObject([{ verdict: 'pass', changes: [], lines: [] }]);
  });

  test("counts for a node's resource that is signed again with its lines, and through a renewal", async () => {
    const base = loadScenarios().find(({ name }) => name === 'node-good');
    const practice = await practiceWith({ name: 'n', about: 'A node.', base });
    const node = nodeOn(practice.lab.site('n'));
    const [{ agent, add }] = (await practice.certify(['n.test'])).clients[0].lines;
    const resource = Object.values(node.resources)
      .flat()
      .find(({ metadata }) => metadata.name === agent);
    Object.assign(resource, add);
    expect(await practice.check('n.test')).toEqual(['fail']);
    Object.assign(resource, node.signers.get(agent)(resource));
    expect(await practice.check('n.test')).toEqual(['pass', agent]);
    const idle = await practice.certify([], { revokeFailed: true, minTier: 'audited' });
    expect([idle.verdict, changesOf(idle)]).toEqual(['pass', []]);
    expect(idle.clients[0].lines.map((lines) => lines.agent)).not.toContain(agent);

    passDays(61);
    expect(changesOf(await practice.certify())).toContain(`n.test ${agent} renewed`);
    passDays(31);
    expect(await practice.check('n.test')).toEqual(['pass', agent]);
  });

  test('is all that the audit leaves unread, so the folder hides no failure', async () => {
    const practice = await practiceWith(duadpClient('d'));
    const url = 'https://d.test/';
    practice.entryOf('d.test', 'proofreader').trust_badge = `${url}badges/claim.json`;
    practice.lab.site('d').setRoute('/badges/claim.json', { json: { trust: { level: 'org-verified' } } });
    expect(await practice.check('d.test')).toEqual(['fail']);
    const run = await practice.certify(['d.test'], { url });
    expect([run.verdict, changesOf(run)]).toEqual(['fail', []]);
  });

  test('does not verify at the URL of another domain', async () => {
    const practice = await practiceWith(agentrootClient('a'), agentrootClient('b'));
    await practice.takeOn(['a.test', 'b.test']);
    const url = `${SITE_URL}${PLANNER}.html`;
    expect((await verifyUrl(url, practice.lab.options)).verdict).toBe('pass');
    practice.write(`www/${PLANNER}.json`, json(practice, 'badges/b.test/agentroot/planner.json'));
    const { verdict, answers } = await verifyUrl(url, practice.lab.options);
    expect([verdict, answers.current.reason]).toEqual(['fail', 'borrowed']);
    expect((await verifyUrl(`${url}?from=mail`, practice.lab.options)).answers.current.reason).toBe('borrowed');
    expect(await practice.check('a.test')).toEqual(['pass']);
  });

  test("fails a client that links to another's, as check does", async () => {
    const practice = await practiceWith(duadpClient('d'), agentrootClient('a'));
    await practice.takeOn(['d.test', 'a.test']);
    practice.entryOf('d.test', 'translator').trust_badge = `${SITE_URL}${PLANNER}.json`;
    expect(await practice.check('d.test')).toEqual(['fail']);
    const [, client] = (await practice.certify()).clients;
    expect(client).toMatchObject({ verdict: 'fail', problems: [expect.stringContaining('no badge counts for it')] });
    expect(client.lines).toHaveLength(1);
  });

  test('has a file of its own when names differ only in case, or are no file names', async () => {
    const practice = await practiceWith(duadpClient('d', { agents: undefined }));
    practice.entryOf('d.test', 'translator').name = '../Übersetzer';
    practice.entryOf('d.test', 'proofreader').name = 'übersetzer';
    const { clients } = await practice.takeOn(['d.test']);
    expect(clients[0].changes.map(({ url }) => url.split('/duadp/')[1])).toEqual([
      '%C3%9Cbersetzer.json',
      '%C3%BCbersetzer-2.json',
    ]);
    expect(await practice.check('d.test')).toEqual(['pass', '../Übersetzer', 'übersetzer']);
    expect((await practice.certify()).clients).toMatchObject([{ changes: [], lines: [] }]);
  });
});

describe('a run over every client', () => {
  test('renews in the last 30 days, and only the badge that is due', async () => {
    const practice = await practiceWith(agentrootClient('a', ['planner', 'other']));
    await practice.takeOn(['a.test']);
    passDays(20);
    practice.entryOf('a.test', 'other').description = 'Plans better.';
    expect(changesOf(await practice.certify())).toEqual(['a.test other reissued']);
    passDays(39);
    expect(changesOf(await practice.certify())).toEqual([]);
    passDays(2);
    expect(changesOf(await practice.certify())).toEqual(['a.test planner renewed']);
    const earlier = listBadges(practice.site).badges.at(-1);
    const verified = await verify(practice.read(earlier.url.replace(SITE_URL, 'www/')), practice.lab.options);
    expect([earlier.status, verified.verdict]).toEqual(['superseded', 'pass']);
  });

  test('does not renew again and again what an attestation cuts short', async () => {
    const practice = await practiceWith(duadpClient('d', { expires: 20 }));
    await practice.takeOn(['d.test']);
    passDays(1);
    expect((await practice.certify()).clients).toMatchObject([
      { changes: [], ending: [{ agent: 'translator', why: "the client's own signature ends then" }] },
    ]);
  });

  test('keeps to the terms that a client was certified on', async () => {
    const practice = await practiceWith(agentrootClient('a'));
    const suite = suiteWith({
      id: 'acme.rule',
      level: 'must',
      profile: 'agentroot',
      each: 'zones',
      schema: { type: 'object' },
    });
    const terms = { profile: ['agentroot'], require: ['agentroot.dnssec.not-denied'], days: 40 };
    await practice.takeOn(['a.test'], { ...terms, suite });
    const before = json(practice, `${PLANNER}.json`).evidence[0];
    passDays(11);
    expect((await practice.certify()).clients).toMatchObject([
      { changes: [], problems: [expect.stringContaining('without the house rules acme.rule')] },
    ]);
    expect(changesOf(await practice.certify([], { suite }))).toEqual(['a.test planner renewed']);
    const { evidence, validFrom, validUntil } = json(practice, `${PLANNER}.json`);
    expect(evidence[0]).toMatchObject({ required: { passed: terms.require }, houseRules: before.houseRules });
    expect((Date.parse(validUntil) - Date.parse(validFrom)) / DAY).toBe(40);
    expect(practice.read(`www/${PLANNER}.html`)).toMatch(/agentroot\.dnssec\.not-denied.*acme\.rule/s);
  });

  test('reissues under a stricter policy', async () => {
    const practice = await practiceWith(agentrootClient('a'));
    await practice.takeOn(['a.test']);
    const stricter = { require: ['agentroot.dnssec.not-denied'] };
    expect(changesOf(await practice.certify([], stricter))).toEqual(['a.test planner reissued']);
    expect(changesOf(await practice.certify([], stricter))).toEqual([]);
  });

  test('revokes for a failed must or a vanished entry only when asked, and never for an outage', async () => {
    const names = ['broken', 'down', 'gone', 'less', 'sound'];
    const practice = await practiceWith(
      ...names.map((name) => agentrootClient(name, name === 'less' ? ['planner', 'other'] : undefined)),
    );
    const { lab } = practice;
    await practice.takeOn(names.map((name) => `${name}.test`));
    const { endpoint } = practice.entryOf('broken.test', 'planner');
    practice.entryOf('broken.test', 'planner').endpoint = 7;
    lab.site('down').handle(ZONE_FILE, ({ res }) => void res.destroy());
    lab.site('gone').setRecords('_agentroot TXT', null);
    lab.site('gone').setRoute(ZONE_FILE, null);
    lab.site('less').json(ZONE_FILE).records.pop();

    const watched = await practice.certify();
    expect(watched.clients.map(({ verdict }) => verdict)).toEqual(['fail', 'inconclusive', 'absent', 'pass', 'pass']);
    expect([watched.verdict, changesOf(watched)]).toEqual(['fail', []]);
    expect(changesOf(await practice.certify([], { revokeFailed: true }))).toEqual([
      'broken.test planner revoked',
      'gone.test planner revoked',
      'less.test other revoked',
    ]);
    expect(listBadges(practice.site).badges[0].reason).toMatch(/^a later audit failed agentroot\./);

    practice.entryOf('broken.test', 'planner').endpoint = endpoint;
    expect(await practice.check('broken.test')).toEqual(['pass']);
    expect(changesOf(await practice.certify())).toEqual(['broken.test planner reissued']);
    expect(await practice.check('broken.test')).toEqual(['pass', 'planner']);
  });

  test('takes a silent node with no DNS record for unseen, not for gone', async () => {
    const base = loadScenarios().find(({ name }) => name === 'node-good');
    const practice = await practiceWith({ name: 'n', about: 'A node.', base, dns: { '_duadp TXT': null } });
    expect(changesOf(await practice.certify(['n.test']))).not.toEqual([]);
    for (const handler of [({ res }) => void res.destroy(), () => ({ status: 503 })]) {
      practice.lab.site('n').handle('/.well-known/duadp.json', handler);
      expect(changesOf(await practice.certify([], { revokeFailed: true }))).toEqual([]);
    }
  });

  test('leaves revoked what was revoked by hand, until it is named', async () => {
    const practice = await practiceWith(agentrootClient('a', ['planner', 'other']), agentrootClient('b'));
    await practice.takeOn(['a.test', 'b.test']);
    await practice.certify(['a.test']);
    await revoke(practice, 'a.test', { agent: 'other', reason: 'Unpaid' });
    await revoke(practice, 'b.test');
    expect(practice.statuses()).toEqual([
      'a.test other revoked',
      'a.test other revoked',
      'a.test planner valid',
      'a.test planner superseded',
      'b.test planner revoked',
    ]);
    passDays(70);
    const later = await practice.certify([], { clients: ['b.test'] });
    expect([changesOf(later), later.revoked]).toEqual([['a.test planner renewed'], ['b.test']]);
    expect(changesOf(await practice.certify(['b.test']))).toEqual(['b.test planner reissued']);
  });

  test('publishes no secret that a client leaked, and no report that earned nothing', async () => {
    const practice = await practiceWith(duadpClient('d'), agentrootClient('a'));
    const secret = generateKey();
    practice.lab.site('d').json(REGISTRY).note = secret;
    const run = await practice.certify(['d.test', 'a.test'], { header: ['Authorization: Bearer open-sesame'] });
    expect([run.verdict, changesOf(run)]).toEqual(['fail', ['a.test planner issued']]);
    const published = JSON.stringify(filesUnder(practice.site));
    for (const text of [secret.split('\n')[1], 'open-sesame', 'd.test', practice.cwd])
      expect(published).not.toContain(text);
  });
});

describe('the ledger', () => {
  test('keeps a revocation that was made on the list alone, and one that an old list lacks', async () => {
    const practice = await practiceWith(agentrootClient('a'), agentrootClient('b'));
    await practice.takeOn(['a.test', 'b.test']);
    const statusList = json(practice, 'status.json');
    await revoke(practice, 'b.test');
    practice.write(
      'www/status.json',
      revokeBadges([json(practice, `${PLANNER}.json`)], { signer: practice.signer, statusList }),
    );
    expect(practice.statuses()).toEqual(['a.test planner revoked', 'b.test planner revoked']);
    expect(await practice.certify()).toMatchObject({ clients: [], revoked: ['a.test', 'b.test'] });
    expect([await practice.check('a.test'), await practice.check('b.test')]).toEqual([['pass'], ['pass']]);
  });

  test('brings back the files that follow from it', async () => {
    const practice = await practiceWith(agentrootClient('a'));
    await practice.takeOn(['a.test'], { did: WEB_DID });
    const before = filesUnder(practice.site);
    for (const name of ['badges', 'index.html', '.well-known']) rmSync(join(practice.site, name), { recursive: true });
    await practice.certify();
    expect(filesUnder(practice.site)).toEqual(before);
  });

  test('refuses what would harm the site, and changes nothing', async () => {
    const practice = await practiceWith(agentrootClient('a'));
    await practice.takeOn(['a.test']);
    const before = filesUnder(practice.site);
    const elsewhere = (files) => ({ site: scratchDirectory(files) });
    const edited = { ...before, 'ledger.json': before['ledger.json'].replace('"staging": true', '"staging": false') };
    const { 'status.json': _, ...listless } = before;
    for (const [options, message] of [
      [{ signer: createSigner(generateKey()) }, 'was signed with another key'],
      [{ url: 'https://trust-auditor.test/new' }, 'cannot move'],
      [{ retireKey: [practice.signer.did] }, 'a retired key cannot sign'],
      [{ profile: ['nonesuch'] }, '--profile'],
      [elsewhere(edited), 'edited or damaged'],
      [elsewhere(listless), 'would undo its revocations'],
      [elsewhere({ 'ledger.json': { kind: 'ledger', format: 2 } }), 'upgrade assay'],
      [elsewhere({ 'index.html': 'Mine' }), 'would be replaced'],
      [{ ...elsewhere({}), staging: false }, 'need --staging'],
      [{ ...elsewhere({}), url: 'http://trust-auditor.test' }, 'plain HTTP'],
    ]) {
      await expect(practice.certify(['a.test'], options)).rejects.toThrow(message);
    }
    expect(filesUnder(practice.site)).toEqual(before);
  });

  test("takes in a release's badges whose key is gone, and serves them as they were", async () => {
    const practice = await practiceWith();
    const { site, signer } = practice;
    const { badges, revoked, report } = samplesOf('0.1.0').find(({ name }) => name === 'agentroot-live');
    passDays((Date.parse(badges[0].validFrom) - Date.now()) / DAY + 1);
    const old = scratchDirectory({
      ...Object.fromEntries(badges.map((one, at) => [`${at}.json`, one])),
      'list.json': revoked,
      'report.json': report,
    });
    await expect(importBadges([old], { site, signer, url: SITE_URL })).rejects.toThrow('not signed with this key');
    await importBadges([old], { site, signer, url: SITE_URL, earlierKey: [badges[0].issuer] });

    const listed = listBadges(site).badges;
    for (const [at, badge] of badges.entries()) {
      const { status, url } = listed.find(({ agent }) => agent === badge.credentialSubject.name);
      const served = json(practice, url.replace(SITE_URL, ''));
      const { verdict } = await verify(served, { ...practice.lab.options, auditor: [badge.issuer] });
      expect([served, status, verdict]).toEqual([badge, ...(at === 0 ? ['revoked', 'fail'] : ['valid', 'pass'])]);
    }
    expect(badges.length).toBeGreaterThan(1);
  });
});

describe('a change of key', () => {
  async function afterChange(did, flag) {
    const practice = await practiceWith(duadpClient('d'), agentrootClient('a'));
    await practice.takeOn(['d.test', 'a.test'], { did });
    const [signer, old] = [createSigner(generateKey()), practice.read(`www/${PLANNER}.json`)];
    const run = await practice.certify([], { signer, [flag]: [practice.signer.did] });
    const { answers } = await verify(old, practice.lab.options);
    return { practice, signer, run, old: answers.signature.reason ?? answers.current.outcome };
  }

  test('keeps the badges of a did:web valid and revocable, with no need of the old key', async () => {
    const { practice, signer, run, old } = await afterChange(WEB_DID, 'earlierKey');
    expect([changesOf(run), run.issuer, old]).toEqual([[], WEB_DID, 'pass']);
    expect(await practice.check('d.test', WEB_DID)).toEqual(['pass', 'translator']);
    await expect(practice.certify()).rejects.toThrow('another key');
    await revoke(practice, 'd.test', { signer });
    expect(await practice.check('d.test', WEB_DID)).toEqual(['fail']);
  });

  test('withdraws a stolen key, and replaces what it signed', async () => {
    const { practice, signer, run, old } = await afterChange(WEB_DID, 'retireKey');
    expect([changesOf(run), old]).toEqual([
      ['a.test planner reissued', 'd.test translator reissued'],
      'key-not-listed',
    ]);
    expect(json(practice, '.well-known/did.json').assertionMethod).toEqual([`${WEB_DID}#${signer.key.multikey}`]);
    expect(await practice.check('d.test', WEB_DID)).toEqual(['pass', 'translator']);
  });

  test('makes a did:key a new issuer, at the same URLs', async () => {
    const { practice, signer, run, old } = await afterChange(undefined, 'earlierKey');
    expect([changesOf(run).length, run.warnings, old]).toEqual([
      2,
      [expect.stringContaining('the issuer is now')],
      'pass',
    ]);
    expect(await practice.check('d.test', signer.did)).toEqual(['pass', 'translator']);
    const { warnings } = await revoke(practice, 'd.test', { signer });
    expect(warnings).toEqual([expect.stringContaining('copies verify until they expire')]);
    expect(await practice.check('d.test', signer.did)).toEqual(['fail']);
  });

  test("adds to the auditor's own did.json, and says when it is served elsewhere", async () => {
    const practice = await practiceWith(agentrootClient('a'));
    const service = [{ id: '#home', type: 'LinkedDomains', serviceEndpoint: SITE_URL }];
    practice.write('www/did.json', { id: WEB_DID, service });
    const { warnings } = await practice.certify(['a.test'], { did: `${WEB_DID}#one`, url: `${SITE_URL}audits` });
    expect(warnings).toEqual([expect.stringContaining(`${SITE_URL}.well-known/did.json is outside the site`)]);
    expect(json(practice, 'did.json')).toMatchObject({ service, assertionMethod: [`${WEB_DID}#one`] });
  });
});
