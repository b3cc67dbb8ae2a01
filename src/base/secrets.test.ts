import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leaksIn } from '../protocols/kit/leaks.js';
import { maskSecrets, quote, secretKindsIn } from './secrets.js';

// Built from parts, so that no scanner takes this file for a leak.
const filler = (length) => 'a1B2c3D4'.repeat(20).slice(0, length);
const SECRETS = [
  ['a private key', `-----BEGIN EC PRIVATE KEY-----\n${filler(64)}\n-----END EC PRIVATE KEY-----`],
  ['a password in a URL', `https://deploy:${filler(12)}@a.test/`],
  ['a credential in a URL', `https://a.test/mcp?x=1&api_key=${filler(24)}`],
  ['an AWS access key', `AKIA${filler(16).toUpperCase()}`],
  ['a GitHub token', `ghp_${filler(36)}`],
  ['a Stripe key', `sk_live_${filler(24)}`],
];

test.each(SECRETS)('%s is found, and masked wherever a quotation is cut', (kind, secret) => {
  expect(secretKindsIn(`see ${secret}`)).toEqual([kind]);
  const isMasked = (padding) => !/a1b2c3/i.test(quote(`${' '.repeat(padding)}${secret}`));
  fc.assert(fc.property(fc.nat(220), isMasked), { seed: 1 });
});

test.each([
  `-----BEGIN PRIVATE KEY-----\n${'a1B2c3D/'.repeat(4)}`,
  'a://b:c@',
  `?token=${'a1.'.repeat(5)}a`,
  `ASIA${filler(16).toUpperCase()}`,
  `github_pat_${filler(50)}`,
  `glpat-${filler(20)}`,
  `xoxb-1${filler(20)}`,
  `rk_live_${filler(20)}`,
  `AIza${filler(35)}`,
  `npm_${filler(36)}`,
  `sk-${filler(40)}`,
])('%s, the least that has its shape, is found and masked', (secret) => {
  expect(secretKindsIn(secret)).toHaveLength(1);
  expect(maskSecrets(secret)).toContain('[masked]');
});

test('a private member is masked, though it has no long word', () => {
  expect(maskSecrets(`{"d":"${'a1B2/c3D4+='.repeat(2)}"}`)).toBe('{"d":"[masked]"}');
});

test.each([
  'https://a.test/mcp?api_key=YOUR_API_KEY_GOES_HERE_1',
  'https://user:password@a.test/',
  'https://a.test:8443/@agent',
  'https://a.test/?token=next-page',
  '-----BEGIN PUBLIC KEY-----\nMCowBQYDK2VwAyEAGb9ECWmEzf6FQbrBZ9w7lshQhqowtrbLDFw4rXAxZuE=',
  'risk-assessment-for-procurement-and-supplier-onboarding-agents',
  'did:key:z6MkhaXgBZDvotDkL5257faiztiGiC2QtKLGpbnnEGta2doK',
])('%s is no secret', (text) => {
  expect([secretKindsIn(text), maskSecrets(text)]).toEqual([[], text]);
});

test('a member "d" is a secret only in a JWK', () => {
  expect(
    leaksIn({ keys: [{ kty: 'OKP', d: filler(43) }], icon: { d: filler(43) } }).map(({ pointer }) => pointer),
  ).toEqual(['/keys/0/d']);
});

test.each(SECRETS)('%s is masked at the start of a line, where JSON writes a letter before it', (_, secret) => {
  expect(quote(`key:\n${secret}`).toLowerCase()).not.toContain('a1b2c3');
});

test('a secret is masked though an earlier one, once masked, pulls it into view', () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${filler(64)}`;
  for (let length = 7900; length < 8300; length += 7) {
    expect(quote(`${key}${'A'.repeat(length)}; ghp_${filler(36)}`)).not.toContain('a1B2');
  }
});

test('a finding does not repeat a very long name', () => {
  const [{ pointer }] = leaksIn({ a: { ['k'.repeat(5000)]: [SECRETS[4][1]] } });
  expect(pointer).toBe('/a/…');
});
