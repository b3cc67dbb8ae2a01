import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { audit } from '../../audit/auditor.js';
import { lint } from '../../audit/lint/lint.js';
import { packagePath } from '../../base/package.js';
import { screenKey } from '../../crypto/ed25519.js';
import { fetchUrl } from '../../observe/fetch.js';
import { clientOf } from '../../testing/clients.js';
import { expectReplays, labOf, reasonsByCheck } from '../../testing/scenarios.js';
import { txtData } from '../kit/needed-records.js';
import { optionsFor, proofIn } from './proof/ask.js';
import { requestHeaders, thumbprintOf } from './proof/challenge.js';
import { flawInProof } from './proof/rules.js';

const pathOf = (file) => packagePath(`../shared/data/${file}`);
const shared = (file) => readFileSync(pathOf(file), 'utf8');
const profile = ['aid'];
const lintRecords = async (texts) => {
  const content = texts.map((text) => `_agent.example.com. TXT ${txtData(text)}`).join('\n');
  const [report] = await lint({ name: 'aid.zone', content }, { profile });
  return report;
};

describe('the record fixtures', async () => {
  const fixtures = Object.values(JSON.parse(shared('aid/golden.json')))
    .filter(Array.isArray)
    .flat()
    .map((one) => ({
      name: one.name,
      texts: one.records ?? [one.raw],
      selected: one.expected ?? one.expectedSelected,
      code: one.errorCode ?? one.expectedErrorCode,
    }));

  test('are all here', () => expect(fixtures).toHaveLength(30));

  test.each(fixtures)('$name', async ({ texts, selected, code }) => {
    const report = await lintRecords(texts);
    expect(report.verdict).toBe(code ? 'fail' : 'pass');
    expect('aid.record.proto' in reasonsByCheck(report, 'fail')).toBe(code === 'ERR_UNSUPPORTED_PROTO');
    expect(report.agents).toMatchObject(selected ? [{ endpoint: selected.uri, protocols: [selected.proto] }] : []);
  });

  // A fixture with an aid2 key names an endpoint that is not ours to ask.
  const served = fixtures.filter(({ selected }) => !(selected?.v === 'aid2' && selected.pka));
  const fallback = { '/.well-known/agent': { json: { v: 'aid2', u: 'https://{domain}/fallback', p: 'mcp' } } };
  const lab = await labOf(
    served.map(({ texts }, index) => ({
      name: `fixture-${index}`,
      dns: { '_agent TXT': texts.map((text) => txtData(text)) },
      http: fallback,
    })),
  );

  test.each(served.map((one, index) => ({ ...one, index })))('$name, in DNS', async ({ selected, index }) => {
    const found = await clientOf(lab, { profile }).discover(`fixture-${index}.test`);
    const { v: version, ...fields } = selected ?? {};
    expect(found.map(({ published }) => published)).toEqual(selected ? [{ version, ...fields }] : []);
  });
});

test('the showcase records pass', async () => {
  const examples = Object.values(parse(shared('aid/examples.yml')).examples).flatMap(Object.values);
  expect(examples).toHaveLength(17);
  for (const { record } of examples) expect((await lintRecords([record])).verdict, record).toBe('pass');
});

describe('the aid2 proof vectors', () => {
  const vectors = JSON.parse(shared('aid/pka_vectors.json')).vectors.filter(({ record }) => record.v === 'aid2');
  const CAUSES = {
    'v2-keyid-thumbprint-mismatch': '"keyid" is not the thumbprint',
    'v2-duplicate-signature-input-param': 'gives "nonce" twice',
    'v2-duplicate-aid-pka-signature-input-member': 'gives "aid-pka" twice',
    'v2-missing-cache-control-no-store': 'no-store',
    'v2-missing-expires': '"expires" is missing',
    'v2-long-expires-window': 'lasts 361 s',
    'v2-db-domain-mismatch': 'does not verify',
  };

  test('are all here', () => expect(vectors).toHaveLength(12));

  // Their nonce and time are fixed, so the reply comes from the vector and not from a socket.
  test.each(vectors)('$id', async ({ id, record, key, request, response, nonce, created, expect: result }) => {
    const challenge = { url: request.target_uri, domain: 'example.com', keyid: thumbprintOf(record.k), nonce };
    const { status, cache_control, signature_input, signature } = response;
    const headers = { 'cache-control': cache_control, 'signature-input': signature_input, signature };
    const http = async ({ url }) => {
      expect(url).toBe(request.target_uri);
      return { id, response: { status, headers, body: Buffer.alloc(0) } };
    };
    const fetched = await fetchUrl({ http }, record.u, optionsFor(challenge));
    const { value } = proofIn(fetched, challenge, screenKey(Buffer.from(record.k, 'base64url')).key, created * 1000);

    expect(challenge.keyid).toBe(key.jwk_thumbprint);
    if (request.aid_domain) expect(requestHeaders(challenge)['accept-signature']).toBe(request.accept_signature);
    if (result === 'pass') expect([flawInProof(value), value.isBound]).toEqual([undefined, !!request.aid_domain]);
    else expect(flawInProof(value)).toMatchObject({ outcome: 'fail', message: expect.stringContaining(CAUSES[id]) });
  });
});

describe('records published elsewhere', () => {
  test.each(['agentsouk', 'botsmatter'])('%s passes', async (name) => {
    const [report] = await lint(pathOf(`published-elsewhere/aid/txt-${name}.zone`), { profile });
    expect([report.verdict, reasonsByCheck(report, 'fail'), report.agents.length]).toEqual(['pass', {}, 1]);
  });

  test('sellico is not AID, and is a near miss', async () => {
    const [, owner, data] = /^(\S+)\.sellico\.ru\. .* TXT (.*)/.exec(
      shared('published-elsewhere/aid/txt-sellico.zone'),
    );
    const lab = await labOf([{ name: 'sellico', dns: { [`${owner} TXT`]: data } }]);
    const report = await audit('sellico.test', { ...lab.options, profile });
    expect(report.profiles).toMatchObject([{ verdict: 'absent', notes: [expect.stringContaining(owner)] }]);
    await expectReplays(report);
  });
});
