import dnsPacket from 'dns-packet';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { remember } from '../../base/values.js';
import { UdpChannel } from '../../net/dns-sockets.js';
import { encodeQuery } from '../../net/dns-wire.js';
import { lookUp } from '../../net/lookup.js';
import { openAudit, replayOf } from '../../testing/loopback-audit.js';
import { startSignedWorld } from '../../testing/signed-world.js';
import { Observer } from '../observer.js';
import { parseAnchors } from './anchors.js';
import { Validator } from './validator.js';

const records = `
txt TXT "hello"
multi TXT "b"
multi TXT "a" "z"
multi TXT "ab"
large TXT ${`"${'x'.repeat(255)}" `.repeat(16)}
binary TXT "\\000\\255\\195" "\\169" ""
host A 127.0.0.1
host AAAA ::1
MiXed TXT "Case"
_agent._tcp SRV 0 1 443 HoSt
_443._tcp.host TLSA 3 1 1 ${'ab'.repeat(32)}
*.wild TXT "wild"
real.wild TXT "real"
*.walias CNAME txt
*.tochild CNAME nothing.child
leaf.empty.empty TXT "deep"
dotted\\.label TXT "odd"
alias CNAME TXT
across CNAME alias.alg15.test.
dangling CNAME nothing
tounsigned CNAME txt.unsigned.test.
tobroken CNAME txt.altered.test.
moved DNAME alg14.test.
`;

const without = (pattern) => (text) => text.replace(new RegExp(`^.*${pattern}.*\n`, 'gm'), '');
const signed = (plan = {}) => ({ records, ...plan });
const unsigned = signed({ unsigned: true });
const optOut = { optOut: true };

const PLANS = {
  '.': { algorithm: 8 },
  ...Object.fromEntries([5, 8, 10, 14, 15, 16].map((algorithm) => [`alg${algorithm}.test`, signed({ algorithm })])),
  'nsec.test': signed(),
  'nsec3.test': signed({ nsec3: { iterations: 5, salt: 'aabb' } }),
  'optout.test': signed({ nsec3: optOut }),
  'costly.test': signed({ nsec3: { iterations: 'too-many' } }),
  'sha1.test': signed({ digest: 'SHA-1' }),
  'sha384.test': signed({ digest: 'SHA-384' }),
  'unsigned.test': unsigned,
  'child.nsec.test': unsigned,
  'child.nsec3.test': unsigned,
  'child.optout.test': unsigned,
  'signed.optout.test': signed(),
  'far.below.nsec.test': signed(),
  'below.unsigned.test': signed(),
  'island.test': signed({ alterDs: () => '' }),
  'altered.test': signed({ alter: (text) => text.replace('"hello"', '"jello"').replace('"wild"', '"mild"') }),
  'child.expired.test': signed(),
  'expired.test': signed({ days: [-30, -5] }),
  'early.test': signed({ days: [5, 30] }),
  'stripped.test': signed({ alter: without('IN RRSIG\\s+TXT') }),
  'bare.test': signed({ alter: without('IN (RRSIG|NSEC)') }),
  'wrongds.test': signed({ alterDs: (ds) => ds.replace(/\w{8}$/m, '00000000') }),
  'nokey.test': signed({ alter: without('IN (RRSIG\\s+)?DNSKEY') }),
  'nodenial.test': signed({ alter: without('IN (RRSIG\\s+)?NSEC') }),
  'child.nodenial.test': unsigned,
  'unsigneddenial.test': signed({ alter: without('IN RRSIG\\s+NSEC') }),
  // With a name cut out after signing, the server offers its neighbour's NSEC, which does not cover it.
  'borrowed.test': signed({ alter: (text) => text.replace(/^txt\..*\n/gm, '') }),
  'hidden.test': signed({ alter: (text) => text.replace(/^txt\..*IN (RRSIG\s+)?TXT.*\n/gm, '') }),
};

/** Question, our status and reason, and Unbound's status where it differs. */
const CASES = [
  ...['alg8', 'alg10', 'alg14', 'alg15', 'sha1', 'sha384', 'signed.optout', 'far.below.nsec'].flatMap((zone) => [
    [`TXT txt.${zone}`, 'secure'],
    [`TXT nothing.${zone}`, 'secure'],
  ]),
  ...['nsec', 'nsec3'].flatMap((zone) => [
    ...[
      ...['txt', 'multi', 'large', 'binary', 'mixed', 'alias', 'across', 'dangling', 'txt.moved', 'nothing.moved'],
      ...['a.wild', 'a.b.wild', '*.wild', 'real.wild', 'a.real.wild', 'wild', 'a.walias', 'host', 'empty'],
      ...['empty.empty', 'leaf.empty.empty', 'a.empty', 'a.b.c.nothing', 'zzz', '0', 'dotted', 'a.txt'],
    ].map((name) => [`TXT ${name}.${zone}`, 'secure']),
    ...['A host.', 'AAAA host.', 'SRV _agent._tcp.', 'TLSA _443._tcp.host.', 'A a.wild.', 'A alias.', 'TXT ', 'DNSKEY ']
      .concat('DS ', 'DS child.', 'DS txt.')
      .map((question) => [question + zone, 'secure']),
    ...['txt.child', 'nothing.child', 'tounsigned'].map((name) => [`TXT ${name}.${zone}`, 'insecure unsigned']),
    // A secure wildcard CNAME to an insecure absence, as both agree above. Unbound 1.17 fails the two together:
    // it expects the zone that signed the wildcard's proof to prove the absence too.
    [`TXT a.tochild.${zone}`, 'insecure unsigned', expect.stringMatching(/bogus|insecure/)],
    [`TXT tobroken.${zone}`, 'bogus signature-invalid'],
  ]),
  ['TXT txt.optout', 'secure'],
  ['A txt.optout', 'secure'],
  ['TXT nothing.optout', 'insecure opt-out'],
  ['TXT a.wild.optout', 'insecure opt-out'],
  ['A a.wild.optout', 'insecure opt-out'],
  ['TXT txt.child.optout', 'insecure unsigned'],
  ['TXT txt.unsigned', 'insecure unsigned'],
  ['TXT nothing.unsigned', 'insecure unsigned'],
  ['TXT across.unsigned', 'insecure unsigned'],
  ['TXT txt.below.unsigned', 'insecure unsigned'],
  ['TXT txt.island', 'insecure unsigned'],
  ['TXT txt.costly', 'secure'],
  ['TXT nothing.costly', 'insecure nsec3-iterations'],
  ['TXT tobroken.unsigned', 'bogus signature-invalid'],
  ['TXT txt.altered', 'bogus signature-invalid'],
  ['TXT a.wild.altered', 'bogus signature-invalid'],
  ['TXT multi.altered', 'secure'],
  ['TXT txt.expired', 'bogus signature-expired'],
  ['TXT nothing.expired', 'bogus signature-expired'],
  ['TXT txt.child.expired', 'bogus signature-expired'],
  ['TXT txt.early', 'bogus signature-early'],
  ['TXT txt.stripped', 'bogus signature-missing'],
  ['TXT txt.bare', 'bogus signature-missing'],
  ['TXT txt.wrongds', 'bogus ds-mismatch'],
  ['TXT txt.nokey', 'bogus dnskey-missing'],
  ['TXT txt.nodenial', 'secure'],
  ['TXT nothing.nodenial', 'bogus denial-missing'],
  ['A txt.nodenial', 'bogus denial-missing'],
  ['TXT a.wild.nodenial', 'bogus denial-missing'],
  ['TXT txt.child.nodenial', 'bogus denial-missing'],
  ['TXT nothing.unsigneddenial', 'bogus signature-missing'],
  ['TXT txt.borrowed', 'bogus denial-missing'],
  ['TXT txt.hidden', 'bogus denial-missing'],
  // By design: we implement neither RSA/SHA-1 nor Ed448, and RFC 4035, section 5.2, makes such a zone insecure.
  ['TXT txt.alg5', 'insecure unsupported-algorithm', 'secure'],
  ['TXT txt.alg16', 'insecure unsupported-algorithm', 'secure'],
].map(([asked, ours, unbounds = ours.split(' ')[0]]) => {
  const [type, name] = `${asked}.test`.split(' ');
  return { name, type, ours, unbounds };
});

const world = await startSignedWorld(PLANS);

async function askUnbound(query) {
  const channel = new UdpChannel({ host: '127.0.0.1', port: world.unbound.port });
  const exchange = { query: Buffer.from(query), deadline: performance.now() + 40_000, extend() {} };
  const reply = new Promise((settle) => channel.start({ ...exchange, settle }));
  return dnsPacket.decode(await reply.finally(() => channel.close()));
}

async function unboundsStatus(question) {
  const query = encodeQuery(question, true);
  query.writeUInt16BE(dnsPacket.RECURSION_DESIRED, 2);
  const { rcode, flag_ad } = await askUnbound(query);
  return rcode === 'SERVFAIL' ? 'bogus' : flag_ad ? 'secure' : 'insecure';
}

async function ourStatus({ name, type }, setup = { resolver: [world.unbound.address] }, anchors = [world.trustAnchor]) {
  const { recorder } = await openAudit(setup);
  const judge = async (observer) => observer.dnssec(await observer.lookUp(name, type));
  const live = await judge(new Observer(recorder, anchors));
  expect(await judge(replayOf(recorder, anchors))).toEqual(live);
  return [live.status, live.reason].join(' ').trim();
}

it.each(CASES)('$type $name is $ours', async ({ ours, unbounds, ...question }) => {
  expect({ ours: await ourStatus(question), unbounds: await unboundsStatus(question) }).toEqual({ ours, unbounds });
});

describe.each(['txt.nsec.test', 'nothing.nsec3.test', 'txt.unsigned.test'])('%s behind a poor resolver', (name) => {
  const question = { name, type: 'TXT' };
  const UNDECIDED = 'undecided resolver-lacks-dnssec';
  const dropping = (isDropped) => async (query) => {
    const reply = await askUnbound(query.wire);
    for (const section of ['answers', 'authorities', 'additionals']) {
      reply[section] = reply[section].filter((record) => !isDropped(record, query));
    }
    return dnsPacket.encode({ ...reply, id: query.packet.id });
  };
  const isProof = ({ type }) => /RRSIG|NSEC/.test(type);

  it.each([
    ['every DNSSEC record', ({ type }) => /RRSIG|NSEC|DS|DNSKEY/.test(type)],
    ['signatures', ({ type }) => type === 'RRSIG'],
    ['EDNS', (record) => record.type === 'OPT' || isProof(record)],
    ['all proofs but those of keys', (record, { type }) => isProof(record) && type !== 'DNSKEY'],
  ])('is undecided when it drops %s', async (_, isDropped) => {
    expect(await ourStatus(question, { dns: dropping(isDropped) })).toBe(UNDECIDED);
  });

  it('is never bogus when it drops denials, or EDNS for one question', async () => {
    const noDenials = await ourStatus(question, { dns: dropping(({ type }) => type.startsWith('NSEC')) });
    expect(noDenials).toBe(name === 'txt.nsec.test' ? 'secure' : UNDECIDED);
    const dns = dropping((record, { type }) => type === 'TXT' && (record.type === 'OPT' || isProof(record)));
    expect(await ourStatus(question, { dns })).toBe(name === 'txt.unsigned.test' ? 'insecure unsigned' : UNDECIDED);
  });

  it("is undecided when its root is not the anchor's", async () => {
    expect(await ourStatus(question, undefined, [])).toBe(UNDECIDED);
  });
});

it('lets no reply made of genuine records from other replies change a secure answer, or pass as insecure', async () => {
  const genuine = new Map();
  const askHonestly = (question) =>
    remember(genuine, `${question.type} ${question.name}`, () => askUnbound(encodeQuery(question, true)));
  const judge = async (question, tamper = (_, reply) => reply) => {
    const ask = async (asked) => ({ wire: dnsPacket.encode(tamper(asked, await askHonestly(asked))) });
    const lookup = await lookUp(ask, question);
    const { status } = await new Validator(ask, parseAnchors(world.trustAnchor), Date.now()).validate(lookup);
    return { status, data: lookup.records.map(({ rdata }) => rdata.toString('hex')) };
  };
  const secure = CASES.filter(({ name, ours }) => ours === 'secure' && /(^|\.)nsec3?\.test$/.test(name));
  const truths = await Promise.all(secure.map((question) => judge(question)));
  await judge({ name: 'txt.child.nsec.test', type: 'TXT' });
  await judge({ name: 'txt.child.nsec3.test', type: 'TXT' });
  const donors = await Promise.all([...genuine.keys()].sort().map((key) => genuine.get(key)));

  const seen = new Set();
  const forgery = fc.record({
    index: fc.nat(secure.length - 1),
    parts: fc.array(fc.constantFrom(...donors), { minLength: 1, maxLength: 3 }),
    keepsAnswers: fc.boolean(),
    flags: fc.constantFrom(0, 3),
    alsoDs: fc.boolean(),
  });
  const property = fc.asyncProperty(forgery, async ({ index, parts, keepsAnswers, flags, alsoDs }) => {
    const question = secure[index];
    const { status, data } = await judge(question, ({ name, type }, reply) => {
      const isTarget = type === question.type && name === question.name;
      if (!isTarget && !(alsoDs && type === 'DS' && name !== 'test')) return reply;
      const answers = keepsAnswers ? parts[0].answers.map((record) => ({ ...record, name })) : [];
      return { ...reply, flags, answers, authorities: parts.flatMap(({ authorities }) => authorities) };
    });
    seen.add(status);
    expect(status).not.toBe('insecure');
    if (status === 'secure') expect(data).toEqual(truths[index].data);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
  expect([...seen].sort()).toEqual(['bogus', 'secure', 'undecided']);
});
