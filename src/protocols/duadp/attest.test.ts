import { createPublicKey, verify } from 'node:crypto';
import { expect, test } from 'vitest';
import { attest, createSigner, generateKey, publicForm } from '../../badges/index.js';

const signer = createSigner(generateKey());
const options = { signer, domain: 'Bücher.test.' };
const agent = (name, more = {}) => ({
  name,
  did: `did:ossa:a:${name}`,
  capabilities: ['read'],
  endpoint: 'https://a.test/',
  ...more,
});
const registry = (...agents) => JSON.stringify({ agents }, null, 2);

test('the signature is over the documented bytes', () => {
  const { issued_at, expires_at, signature } = JSON.parse(attest(registry(agent('a')), options).text).agents[0].trust
    .attestation;
  const bytes =
    '{"capabilities":["read"],"domain":"xn--bcher-kva.test","endpoint":"https://a.test/",' +
    `"expires_at":"${expires_at}","identity":"did:ossa:a:a","issued_at":"${issued_at}",` +
    '"issuer":"did:web:xn--bcher-kva.test","type":"ossa-attestation-v1"}';
  expect(
    verify(null, Buffer.from(bytes), createPublicKey(publicForm(signer, 'pem')), Buffer.from(signature, 'base64')),
  ).toBe(true);
});

test('nothing outside trust changes: not the layout, the order or a long number', () => {
  const source = `\ufeff{"9":1, "n": 12345678901234567890,\r\n"agents":[${JSON.stringify(agent('a'))}, ${JSON.stringify(agent('b'))}]}\r\n`;
  const { text, agents } = attest(source, { ...options, agent: ['b'] });
  expect(agents).toEqual(['b']);
  expect(text.replace(/, "trust": \{.*?\}\}/, '')).toBe(source.slice(1));
});

test('an indented file stays indented, and signing again replaces the attestation', () => {
  const trust = { level: 'audited', badges: [{ type: 'x' }], attestation: { signature: 'old' } };
  const { text, warnings } = attest(registry(agent('a'), agent('b', { trust })), options);
  expect(text).toBe(JSON.stringify(JSON.parse(text), null, 2));
  expect(JSON.parse(text).agents[1].trust).toMatchObject({ level: 'org-verified', badges: trust.badges });
  expect(text).not.toContain('"old"');
  expect(warnings).toEqual([expect.stringContaining('b now claims org-verified')]);
});

test.each([
  ['{"agents":[],}', {}, 'a comma follows the last item'],
  ['{"records":[]}', {}, 'lists no "agents"'],
  ['{"agents":[{"did":"a","did":"b"}]}', {}, 'written twice'],
  [registry({ name: 'a' }), {}, 'cannot be signed without a DID'],
  [registry(null), {}, 'cannot be signed without'],
  [registry(agent('a', { trust: 'high' })), {}, 'not an object'],
  [registry(agent('a')), { agent: ['b'] }, 'no agent named "b"'],
  [registry(agent('a')), { domain: 'https://a.test/' }, '--domain takes a domain name'],
])('%s with %o is refused', (text, more, message) => {
  expect(() => attest(text, { ...options, ...more })).toThrow(message);
});

const attested = attest(registry(agent('a'), agent('b')), options).text.replace('org-verified', 'audited');

test('an attestation that still holds is left as it is, with its claim', () => {
  expect(attest(attested, { ...options, days: 90 })).toEqual({
    text: attested,
    agents: [],
    kept: ['a', 'b'],
    warnings: [],
  });
});

test('a lowered claim is raised again without a new signature', () => {
  const { text, agents } = attest(attested.replace('org-verified', 'self-declared'), options);
  expect([text, agents]).toEqual([attested, []]);
});

test.each([
  ['it is forced', attested, { force: true }, ['a', 'b']],
  ['its entry has changed', attested.replace('"read"', '"write"'), {}, ['a']],
  ['the key is another', attested, { signer: createSigner(generateKey()) }, ['a', 'b']],
  ['the domain is another', attested, { domain: 'b.test' }, ['a', 'b']],
  ['another issuer is named', attested, { issuer: 'did:web:b.test' }, ['a', 'b']],
  ['its signature is cut', attested.replace(/("signature": ")..../, '$1'), {}, ['a']],
  ['an audit would warn of its end', attest(registry(agent('a')), { ...options, days: 30 }).text, {}, ['a']],
])('an attestation is replaced when %s', (_, text, more, agents) => {
  expect(attest(text, { ...options, ...more }).agents).toEqual(agents);
});
