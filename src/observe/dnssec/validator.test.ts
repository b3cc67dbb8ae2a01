/** Forged replies from a mock resolver. Agreement on honest replies is tested against Unbound. */
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import dnsPacket from 'dns-packet';
import { expect, it } from 'vitest';
import { nameToWire } from '../../net/dns-wire.js';
import { lookUp } from '../../net/lookup.js';
import { RCODE } from '../../testing/servers/scripted.js';
import { keyTagOf } from './keys.js';
import { Validator } from './validator.js';

const NOW = 1_800_000_000;
const rdataOf = (type, data) => dnsPacket.record(type).encode(data).subarray(2);

function makeZone(zone) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const key = { flags: 257, algorithm: 15, key: publicKey.export({ type: 'spki', format: 'der' }).subarray(-32) };
  const keyTag = keyTagOf(rdataOf('DNSKEY', key));
  const digest = createHash('sha256').update(nameToWire(zone)).update(rdataOf('DNSKEY', key)).digest();
  const ds = { keyTag, algorithm: 15, digestType: 2, digest };
  const signed = (name, type, data) => {
    const record = { name, type, data, ttl: 60 };
    const labels = name.split('.').filter((label) => label !== '*').length;
    const dates = { inception: NOW - 60, expiration: NOW + 60 };
    const fields = { typeCovered: type, algorithm: 15, labels, originalTTL: 60, ...dates, keyTag, signersName: zone };
    const header = rdataOf('RRSIG', { ...fields, signature: Buffer.alloc(0) });
    const signature = sign(null, Buffer.concat([header, dnsPacket.answer.encode(record)]), privateKey);
    return [record, { name, type: 'RRSIG', data: { ...fields, signature } }];
  };
  return {
    ds,
    signed,
    anchor: { ...ds, zone, digest: digest.toString('hex') },
    keys: signed(zone, 'DNSKEY', key),
    nsec: (name, nextDomain, ...types) => signed(name, 'NSEC', { nextDomain, rrtypes: [...types, 'RRSIG', 'NSEC'] }),
  };
}

const [top, good, evil, island] = ['test', 'good.test', 'evil.test', 'island.plain.test'].map(makeZone);
const goodCut = top.nsec('good.test', 'plain.test', 'NS', 'DS');
const plainCut = top.nsec('plain.test', 'test', 'NS');
const apex = good.nsec('good.test', 'a.good.test', 'SOA', 'NS', 'DNSKEY');
const atA = good.nsec('a.good.test', '*.w.good.test', 'TXT');
const atWildcard = good.nsec('*.w.good.test', 'real.w.good.test', 'TXT');
const atReal = good.nsec('real.w.good.test', 'good.test', 'A');
const wildcard = good.signed('*.w.good.test', 'TXT', 'wild');

const HONEST = {
  'DNSKEY test': { answers: top.keys },
  'TLSA test': { authorities: top.nsec('test', 'evil.test', 'SOA', 'NS') },
  'DS good.test': { answers: top.signed('good.test', 'DS', good.ds) },
  'DNSKEY good.test': { answers: good.keys },
  'DS evil.test': { answers: top.signed('evil.test', 'DS', evil.ds) },
  'DNSKEY evil.test': { answers: evil.keys },
  'DS plain.test': { authorities: plainCut },
  'DNSKEY island.plain.test': { answers: island.keys },
  'TLSA island.plain.test': { authorities: island.nsec('island.plain.test', 'a.island.plain.test', 'SOA', 'NS') },
};

async function statusOf(asked, reply, others = {}) {
  const replies = { ...HONEST, ...others, [asked]: reply };
  const ask = async ({ name, type }) => {
    const parts = replies[`${type} ${name}`] ?? { authorities: [...apex, ...atA, ...atWildcard, ...atReal] };
    const additionals = [{ type: 'OPT', name: '.', flags: dnsPacket.DNSSEC_OK }];
    return { wire: dnsPacket.encode({ type: 'response', additionals, ...parts }) };
  };
  const [type, name] = asked.split(' ');
  const validator = new Validator(ask, [top.anchor, island.anchor], NOW * 1000);
  const { status, reason = '' } = await validator.validate(await lookUp(ask, { name, type }));
  return `${status} ${reason}`.trim();
}

const A = 'a.good.test';
const as = (name, records) => records.map((record) => ({ ...record, name }));
const txt = (name) => [{ name, type: 'TXT', data: 'forged' }];
const answer = (answers, ...proofs) => ({ answers, authorities: proofs.flat() });
const noData = (...proofs) => ({ authorities: proofs.flat() });
const noName = (...proofs) => ({ flags: RCODE.NXDOMAIN, authorities: proofs.flat() });
const UNPROVEN = 'bogus denial-missing';

it.each([
  ['a signed answer', `TXT ${A}`, answer(good.signed(A, 'TXT', 'x')), 'secure'],
  ['a wildcard answer', 'TXT b.w.good.test', answer(as('b.w.good.test', wildcard), atWildcard), 'secure'],
  ['a missing type', `A ${A}`, noData(atA), 'secure'],
  ['a missing name', 'TXT b.good.test', noName(apex, atA), 'secure'],
  ['a compact denial', 'TXT b.good.test', noName(good.nsec('b.good.test', '0.b.good.test', 'UNKNOWN_128')), 'secure'],
  ['an unsigned zone', 'TXT a.plain.test', answer(txt('a.plain.test')), 'insecure unsigned'],
  ['a name under no anchor', 'TXT a.invalid', answer(txt('a.invalid')), 'insecure no-anchor'],
  ['an anchored island', 'TXT island.plain.test', answer(island.signed('island.plain.test', 'TXT', 'x')), 'secure'],
])('accepts %s', async (_, asked, reply, expected) => {
  expect(await statusOf(asked, reply)).toBe(expected);
});

it.each([
  ['no signature', txt(A), 'signature-missing'],
  ["a sibling zone's signature", evil.signed(A, 'TXT', 'x'), 'key-missing'],
  ['an unsigned zone as signer', makeZone('plain.test').signed(A, 'TXT', 'x'), 'key-missing'],
  ['a signer that is no zone', makeZone(A).signed(A, 'TXT', 'x'), 'key-missing'],
  ['a record added to a set', [...good.signed(A, 'TXT', 'x'), ...txt(A)], 'signature-invalid'],
  ["another name's records", as(A, good.signed('b.good.test', 'TXT', 'x')), 'signature-invalid'],
])('rejects %s', async (_, records, reason) => {
  expect(await statusOf(`TXT ${A}`, answer(records))).toBe(`bogus ${reason}`);
});

it.each([
  ['with no proof', 'b.w.good.test', []],
  ['over a real name', 'real.w.good.test', atReal],
  ['past a closer name', 'b.real.w.good.test', atReal],
])('rejects a wildcard %s', async (_, name, proof) => {
  expect(await statusOf(`TXT ${name}`, answer(as(name, wildcard), proof))).toBe(UNPROVEN);
});

it.each([
  ['denial of a type that exists', `TXT ${A}`, noData(atA), UNPROVEN],
  ['denial by the gap before a name', `TXT ${A}`, noName(apex), UNPROVEN],
  ['denial of a CNAME', `TXT ${A}`, noData(good.nsec(A, 'good.test', 'CNAME')), UNPROVEN],
  ['denial that ignores a wildcard', 'TXT z.w.good.test', noName(atReal), UNPROVEN],
  ['denial beside a wildcard', 'TXT b.w.good.test', noName(atWildcard), UNPROVEN],
  ["a wildcard's NSEC under another name", 'A real.w.good.test', noData(as('real.w.good.test', atWildcard)), UNPROVEN],
  ["the parent's denial at a zone cut", 'TXT good.test', noData(goodCut), UNPROVEN],
  ["the parent's denial below a zone cut", `TXT ${A}`, noName(goodCut), UNPROVEN],
  ["the child's denial of its own DS", 'DS good.test', noData(apex), 'bogus key-missing'],
  ['denial below a DNAME', `TXT b.${A}`, noName(good.nsec(A, 'good.test', 'DNAME')), UNPROVEN],
  ["a sibling zone's denial", `TXT ${A}`, noData(evil.nsec(A, 'good.test')), 'bogus key-missing'],
  ['a name too deep to follow', `TXT ${'a.'.repeat(99)}good.test`, noData(), 'undecided limit-exceeded'],
  ['NXDOMAIN for a name that exists', `A ${A}`, noName(atA), 'undecided rcode-mismatch'],
  ['NOERROR for a name that does not', 'A b.good.test', noData(apex, atA), 'undecided rcode-mismatch'],
])('rejects %s', async (_, asked, reply, expected) => {
  expect(await statusOf(asked, reply)).toBe(expected);
});

const unknownDs = { name: 'good.test', type: 'DS', data: { ...good.ds, algorithm: 99 } };

it.each([
  ['no proof', noData({ name: 'test', type: 'SOA', data: { mname: 'ns', rname: 'x' } }), UNPROVEN],
  ["a reply of the resolver's own", {}, 'undecided resolver-lacks-dnssec'],
  ['an NSEC that lists the DS', noData(goodCut), UNPROVEN],
  ["another delegation's NSEC", noData(plainCut), UNPROVEN],
  ["the child's own NSEC", noData(apex), 'bogus key-missing'],
  ['an unsigned DS of an unknown algorithm', answer([unknownDs]), 'bogus signature-missing'],
  ['an unsigned CNAME', answer([{ name: 'good.test', type: 'CNAME', data: 'plain.test' }]), 'bogus signature-missing'],
  ['SERVFAIL', { flags: RCODE.SERVFAIL }, 'undecided dns-refused'],
])('does not take a zone for unsigned when its DS question gets %s', async (_, reply, expected) => {
  expect(await statusOf(`TXT ${A}`, answer(txt(A)), { 'DS good.test': reply })).toBe(expected);
});

it("rejects a forger's key, in place of the zone's or beside it", async () => {
  const forger = makeZone('good.test');
  const withKeys = (keys) =>
    statusOf(`TXT ${A}`, answer(forger.signed(A, 'TXT', 'x')), { 'DNSKEY good.test': answer(keys) });
  expect(await withKeys(forger.keys)).toBe('bogus ds-mismatch');
  expect(await withKeys([...good.keys, ...forger.keys])).toBe('bogus signature-invalid');
});

it('rejects a CNAME that its signed DNAME does not lead to', async () => {
  const through = (target) => [
    ...good.signed(A, 'DNAME', 'evil.test'),
    { name: `b.${A}`, type: 'CNAME', data: target },
    ...evil.signed(target, 'TXT', 'x'),
  ];
  expect(await statusOf(`TXT b.${A}`, answer(through('b.evil.test')))).toBe('secure');
  expect(await statusOf(`TXT b.${A}`, answer(through('c.evil.test')))).toBe('bogus signature-missing');
});

it('does not let a DNAME in an unsigned zone excuse a forgery under an anchor below it', async () => {
  const forged = [
    { name: 'plain.test', type: 'DNAME', data: 'evil.test' },
    { name: 'island.plain.test', type: 'CNAME', data: 'island.evil.test' },
    ...evil.signed('island.evil.test', 'TXT', 'x'),
  ];
  expect(await statusOf('TXT island.plain.test', answer(forged))).toBe('bogus signature-missing');
});
