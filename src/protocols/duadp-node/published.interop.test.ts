import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { assessmentOf, replay } from '../../audit/replay/replay.js';
import { packagePath } from '../../base/package.js';
import { type Lab, startLab } from '../../lab/lab.js';
import { auditScenario, reasonsByCheck } from '../../testing/scenarios.js';
import { signingInputs } from './signing-input.js';

const read = (path) => readFileSync(packagePath(`../shared/data/${path}`), 'utf8');
const readJson = (path) => JSON.parse(read(path));
const row = (report, check) => report.results.find((result) => result.check === `duadp-node.${check}`);
const ONLY_NODES = { profile: ['duadp-node'] };
const MANIFEST = '/.well-known/duadp.json';

const listOf = (data) => ({ data, meta: { total: data.length, page: 1, limit: 20, node_name: 'Node' } });
const manifestOf = (endpoints, more) => ({ protocol_version: '0.1.3', node_name: 'Node', endpoints, ...more });

describe('the reference node, from its recorded replies', () => {
  const domain = 'reference.test';
  const spelling = (method, url, body) => {
    url.searchParams.sort();
    return `${method} ${url.pathname}${url.search} ${body}`;
  };
  let lab: Lab;
  let report: Awaited<ReturnType<typeof auditScenario>>;

  beforeAll(async () => {
    const recorded = new Map(
      readJson('duadp-node/index.json')
        .filter(({ method }) => method === 'GET')
        .map((entry) => [spelling('GET', new URL(entry.path, `https://${domain}`), ''), entry]),
    );
    lab = await startLab({ scenarios: [{ name: 'reference', about: 'The reference node.' }] });
    lab.site('reference').handle('/*', ({ method, url, body }) => {
      const entry = recorded.get(spelling(method, new URL(url), body));
      // What was not recorded is not invented: a 503 decides nothing.
      if (!entry) return { status: 503 };
      const text = read(`duadp-node/${entry.file}`)
        .replaceAll('http://127.0.0.1:4200', `https://${domain}`)
        .replaceAll('did:web:localhost', `did:web:${domain}`);
      return { status: entry.status, headers: { 'content-type': entry['content-type'] }, body: text };
    });
    report = await auditScenario(lab, 'reference', ONLY_NODES);
  }, 60_000);
  afterAll(() => lab?.close());

  test('is reported for these faults and no others', () => {
    expect(report.verdict).toBe('fail');
    expect(reasonsByCheck(report, 'fail')).toEqual({
      'duadp-node.list.total': ['wrong-total'],
      'duadp-node.paging.floor': ['below-one'],
      'duadp-node.webfinger.answers': ['not-found'],
      'duadp-node.node-did.resolves': ['not-found'],
      'duadp-node.tier.signed': ['signature-missing'],
      'duadp-node.identity.complete': ['missing'],
      'duadp-node.error.code': ['missing'],
      'duadp-node.error.json': ['html-page'],
      'duadp-node.filter.capability': ['filter-ignored'],
      'duadp-node.gaid.form': ['not-three-parts'],
      'duadp-node.manifest.recommended': ['missing'],
      'duadp-node.record.present': ['no-record'],
      // Its sample data has DIDs on a host that the lab does not serve.
      'duadp-node.did.resolves': ['no-address'],
    });
    expect(row(report, 'error.json').findings[0].message).toBe('the 500 is an HTML page');
  });

  test('has all 68 resources listed, none with a proven tier', () => {
    expect(report.agents).toHaveLength(68);
    expect(report.agents.filter(({ provenTier }) => provenTier !== 'self-declared')).toEqual([]);
  });

  test('replays', async () => {
    expect(await replay(report)).toEqual(assessmentOf(report));
  });
});

describe('resources signed by the TypeScript SDK', () => {
  const vectors = readJson('duadp-signed/index.json');
  const listFor = ({ kind }) => `/${kind.toLowerCase()}s.json`;
  let lab: Lab;

  beforeAll(async () => {
    const http = { '/agents/invoice-reader/did.json': { body: read('duadp-signed/02-did-web-agent.did.json') } };
    lab = await startLab({ scenarios: [{ name: 'signed', about: 'Signed resources.', domain: 'node.example', http }] });
  });
  afterAll(() => lab?.close());

  /** The resource is served as its text, so that its numbers and escapes arrive as the SDK wrote them. */
  function auditOf(text) {
    const path = listFor(JSON.parse(text));
    const site = lab.site('signed');
    site.setRoute(MANIFEST, { json: manifestOf({ [path.slice(1, -5)]: path }, { node_id: 'did:web:node.example' }) });
    site.setRoute(path, { body: JSON.stringify(listOf(['HERE'])).replace('"HERE"', () => text) });
    return auditScenario(lab, 'signed', ONLY_NODES);
  }

  describe.each(vectors)('$file', ({ file, signing_input_file, signer }) => {
    const text = read(`duadp-signed/${file}`);
    const otherSigner = vectors.find((vector) => vector.signer !== signer).signer;

    test('has the signing input that the SDK had', () => {
      const [first] = signingInputs(JSON.parse(text));
      expect(first.text).toBe(read(`duadp-signed/${signing_input_file}`));
    });

    test('verifies, and proves a tier only by a did:web', async () => {
      const report = await auditOf(text);
      expect(report.verdict).toBe('pass');
      for (const check of ['signature.verifies', 'signature.content-hash', 'identity.key-published']) {
        expect(row(report, check)).toMatchObject({ outcome: 'pass', examined: 1 });
      }
      expect(report.profiles[0].notes.join()).toContain('RFC 8785, without signature and content_hash');
      expect(report.agents[0].provenTier).toBe(signer.startsWith('did:web:') ? 'org-verified' : 'self-declared');
    });

    test.each([
      ['its version', (resource) => Object.assign(resource.metadata, { version: '1.0.1' })],
      ['its spec', (resource) => Object.assign(resource.spec, { added: true })],
      ['its top level', (resource) => Object.assign(resource, { added: true })],
      ['its signature', ({ signature }) => Object.assign(signature, { value: `A${signature.value.slice(1)}` })],
      ['its signer', ({ signature }) => Object.assign(signature, { signer: otherSigner })],
    ])('fails once %s is altered', async (_, alter) => {
      const resource = JSON.parse(text);
      alter(resource);
      const report = await auditOf(JSON.stringify(resource));
      expect([report.verdict, row(report, 'signature.verifies').outcome]).toEqual(['fail', 'fail']);
      expect(report.agents[0].provenTier).toBe('self-declared');
    });
  });
});

/** Each is served as the document of a node's DID. `signs` is what becomes of a signature that is not by its key. */
describe.each([
  { file: 'did-cognipilot.json', algorithm: 'Ed25519', signs: 'bad-signature' },
  { file: 'did-attestto.json', algorithm: 'Ed25519', signs: 'bad-signature' },
  { file: 'did-a2cn.json', algorithm: 'ES256', signs: 'bad-signature' },
  { file: 'did-a2cn.json', algorithm: 'Ed25519', signs: 'no-key' },
  { file: 'did-homesignal.json', algorithm: 'Ed25519', signs: 'no-key' },
  { file: 'did-mavennet.json', algorithm: 'Ed25519', signs: 'no-key', fault: 'legacy-did-document' },
])('the published $file', ({ file, algorithm, signs, fault }) => {
  test(`${fault ? 'is refused' : 'resolves'}, and gives "${signs}" for a stranger's ${algorithm} signature`, async () => {
    const did = readJson(`published/${file}`).id;
    const signature = { algorithm, signer: did, value: Buffer.alloc(64, 1).toString('base64url') };
    const http = {
      '/.well-known/did.json': { body: read(`published/${file}`) },
      [MANIFEST]: { json: manifestOf({ skills: '/skills.json' }, { node_id: did }) },
      '/skills.json': {
        json: listOf([{ apiVersion: 'ossa/v0.4', kind: 'Skill', metadata: { name: 'a' }, signature }]),
      },
    };
    const lab = await startLab({ scenarios: [{ name: 'did', about: file, domain: did.split(':')[2], http }] });
    onTestFinished(() => lab.close());
    const report = await auditScenario(lab, 'did', ONLY_NODES);
    const failures = reasonsByCheck(report, 'fail');
    expect(row(report, 'node-did.resolves').outcome).toBe('pass');
    expect(failures['duadp-node.node-did.document']).toEqual(fault && [fault]);
    expect(failures['duadp-node.signature.verifies']).toEqual([signs]);
  });
});
