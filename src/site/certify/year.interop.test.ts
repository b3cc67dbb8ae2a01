import { DataIntegrityProof } from '@digitalbazaar/data-integrity';
import { createVerifyCryptosuite } from '@digitalbazaar/eddsa-jcs-2022-cryptosuite';
import * as vc from '@digitalbazaar/vc';
import { expect, test } from 'vitest';
import { createSigner, generateKey } from '../../badges/index.js';
import { listBadges } from '../../badges/practice/standing.js';
import { REGISTRY } from '../../lab/extras/attest.js';
import { closedAfterUse } from '../../testing/lifetime.js';
import {
  agentrootClient,
  changesOf,
  duadpClient,
  passDays,
  practiceWith,
  WEB_DID,
  ZONE_FILE,
} from '../../testing/practice.js';
import { startNginx } from '../../testing/servers/nginx.js';
import { revokeAtSite } from './upkeep.js';

const NAMES = [...'abcdefghij'];
const DOMAINS = NAMES.map((name) => `${name}.test`);
const isDuadp = (name) => name < 'f';
const agentOf = (name) => (isDuadp(name) ? 'translator' : 'planner');
const documentOf = (name) => (isDuadp(name) ? REGISTRY : ZONE_FILE);
const all = (action, names) => [...names].map((name) => `${name}.test ${agentOf(name)} ${action}`);

/** Digital Bazaar's verifier, with the keys that the site's did.json lists. */
async function theyAccept(credential, didJson) {
  const documentLoader = async (url) => {
    const method = didJson.verificationMethod.find(({ id }) => id === url);
    const document =
      url === didJson.id ? didJson : method && { '@context': 'https://w3id.org/security/multikey/v1', ...method };
    if (!document) throw new Error(`${url} was asked for`);
    return { contextUrl: null, documentUrl: url, document };
  };
  const suite = new DataIntegrityProof({ cryptosuite: createVerifyCryptosuite() });
  const checkStatus = async () => ({ verified: true });
  return (await vc.verifyCredential({ credential, suite, documentLoader, checkStatus, now: new Date() })).verified;
}

test('a year of ten clients, none of which deploys a badge twice', { timeout: 500_000 }, async () => {
  const practice = await practiceWith(
    ...NAMES.map((name) => (isDuadp(name) ? duadpClient(name) : agentrootClient(name))),
  );
  const { lab, site } = practice;
  const nginx = await startNginx({ names: ['trust-auditor.test'], directives: `location / { root ${site}; }` });
  closedAfterUse({ close: nginx.stop });
  const network = {
    ca: lab.options.ca + nginx.ca,
    connectTo: [`trust-auditor.test:443::${nginx.port}`, ...lab.options.connectTo],
  };
  const read = (path) => JSON.parse(practice.read(`www/${path}`));
  const entryOf = (name) => practice.entryOf(`${name}.test`, agentOf(name));
  const links = () => NAMES.map((name) => JSON.stringify([entryOf(name).trust_badge, entryOf(name).trust]));
  const down = new Set();
  for (const name of NAMES) {
    lab.site(name).handle(documentOf(name), ({ res }) => void (down.has(name) && res.destroy()));
  }
  let signer = practice.signer;
  let today = 0;

  /** Every client that can be reached proves `audited` exactly when the ledger has a valid badge for it. */
  async function expectTiers(without) {
    const { badges } = listBadges(site);
    const valid = badges.filter(({ status }) => status === 'valid').map(({ domain }) => domain);
    expect(valid, `day ${today}`).toEqual(DOMAINS.filter((domain) => !without.includes(domain[0])));
    for (const name of NAMES.filter((one) => !down.has(one))) {
      const [, ...audited] = await practice.check(`${name}.test`, WEB_DID, network);
      expect(audited, `${name}.test on day ${today}`).toEqual(valid.includes(`${name}.test`) ? [agentOf(name)] : []);
    }
  }

  async function cron(day, { changes, verdict = 'pass', without = '', domains = [], ...more }) {
    passDays(day - today);
    today = day;
    const run = await practice.certify(domains, { ...network, signer, revokeFailed: true, ...more });
    expect([run.verdict, changesOf(run)], `day ${day}`).toEqual([verdict, changes]);
    expect(run.clients.flatMap(({ lines }) => lines)).toEqual([]);
    await expectTiers(without);
    return run;
  }

  expect(changesOf(await practice.takeOn(DOMAINS, { ...network, did: WEB_DID }))).toEqual(all('issued', NAMES));
  const firstLinks = links();
  await expectTiers('');

  // Two entries change, and lose their tier until the next run.
  entryOf('a').version = '2.0.0';
  entryOf('f').description = 'Plans more.';
  expect(await practice.check('a.test', WEB_DID, network)).toEqual(['fail']);
  await cron(30, { changes: all('reissued', 'af') });

  // An outage, over a renewal and then past the badge's end.
  down.add('b');
  const during = await cron(65, { changes: all('renewed', 'cdeghij'), verdict: 'inconclusive' });
  expect(during.clients[1].ending).toHaveLength(1);
  await cron(95, { changes: all('renewed', 'af'), verdict: 'inconclusive', without: 'b' });
  down.delete('b');
  await expectTiers('b');
  await cron(100, { changes: all('renewed', 'b') });

  // A client breaks, and is mended.
  const { endpoint } = entryOf('c');
  entryOf('c').endpoint = 'http://agents.c.test/translator';
  await cron(130, { changes: [...all('revoked', 'c'), ...all('renewed', 'deghij')], verdict: 'fail', without: 'c' });
  entryOf('c').endpoint = endpoint;
  await cron(165, { changes: [...all('renewed', 'ab'), ...all('reissued', 'c'), ...all('renewed', 'f')] });

  // A revocation by hand holds through the runs, and a new key takes over.
  await revokeAtSite({ site, signer, domain: 'd.test', reason: 'The contract ended.' });
  signer = createSigner(generateKey());
  await cron(195, { changes: all('renewed', 'eghij'), without: 'd', earlierKey: [practice.signer.did] });
  const served = NAMES.filter((name) => name !== 'd').map((name) =>
    read(`badges/${name}.test/${isDuadp(name) ? 'duadp' : 'agentroot'}/${agentOf(name)}.json`),
  );
  expect(new Set(served.map(({ proof }) => proof.verificationMethod)).size).toBe(2);
  const didJson = read('.well-known/did.json');
  for (const credential of [...served, read('status.json')]) expect(await theyAccept(credential, didJson)).toBe(true);
  expect(await theyAccept({ ...served[0], staging: false }, didJson)).toBe(false);

  await cron(230, { changes: all('renewed', 'abcf'), without: 'd' });
  await cron(260, { changes: all('reissued', 'd'), domains: ['d.test'] });
  await cron(280, { changes: all('renewed', 'eghij') });
  await cron(305, { changes: all('renewed', 'abcf') });
  await cron(345, { changes: all('renewed', 'deghij') });
  passDays(365 - today);
  await expectTiers('');

  expect(links()).toEqual(firstLinks);
  const statuses = nginx.accessLog().map((line) => line.split(' ')[6]);
  expect(new Set(statuses)).toEqual(new Set(['200']));
  expect(statuses.length).toBeGreaterThan(400);
});
