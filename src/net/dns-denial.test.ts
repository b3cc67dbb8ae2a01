import dnsPacket, { type Answer } from 'dns-packet';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isPlainDenial } from './dns-denial.js';
import { encodeQuery, isAskable } from './dns-wire.js';
import { lookUp } from './lookup.js';

const question = { name: '_x.example.test', type: 'TXT' } as const;
const soa: Answer = { type: 'SOA', name: 'example.test', data: { mname: 'ns.test', rname: 'owner.test' } };
const opt = (extendedRcode = 0) => ({ type: 'OPT', name: '.', udpPayloadSize: 1232, extendedRcode }) as Answer;
const reply = (flags: number, parts = {}) =>
  dnsPacket.encode({ type: 'response', flags, questions: [question], additionals: [opt()], ...parts });

const DENIALS = [reply(3), reply(3, { authorities: [soa] }), reply(0, { authorities: [soa] })];

test('NXDOMAIN and NODATA are plain denials; an error, an alias, a referral or a cut reply is not', () => {
  expect(DENIALS.map(isPlainDenial)).toEqual([true, true, true]);
  const others = [
    reply(2),
    reply(3 | dnsPacket.TRUNCATED_RESPONSE),
    reply(3, { answers: [{ type: 'CNAME', name: question.name, data: 'other.test' }] }),
    reply(0, { authorities: [{ type: 'NS', name: 'test', data: 'ns.test' }] }),
    reply(0, { authorities: [soa], additionals: [opt(1)] }),
    reply(3, { authorities: [soa], additionals: [] }).subarray(0, -1),
  ];
  expect(others.filter(isPlainDenial)).toEqual([]);
});

test('whatever damaged reply the short cut takes for a denial, a full look-up does too', async () => {
  let taken = 0;
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(5), fc.nat(255))), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom(...DENIALS), edits, async (sound, changes) => {
    const wire = Buffer.from(sound);
    for (const [place, byte] of changes) wire[place % wire.length] = byte;
    if (!isPlainDenial(wire)) return;
    taken++;
    const { records, failure } = await lookUp(async () => ({ wire }), question);
    expect([records, failure]).toEqual([[], undefined]);
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
  expect(taken).toBeGreaterThan(500);
});

test('a spliced query is what dns-packet would have encoded', () => {
  const names = fc.oneof(fc.constant(''), fc.domain().filter(isAskable));
  const property = fc.property(names, fc.constantFrom('A', 'SRV', 'DNSKEY'), fc.boolean(), (name, type, edns) => {
    const query = encodeQuery({ name, type }, edns);
    const packet = dnsPacket.decode(query);
    expect(packet).toMatchObject({
      questions: [{ name: name || '.', type }],
      additionals: edns ? [{ flag_do: true }] : [],
    });
    expect(dnsPacket.encode(packet)).toEqual(query);
  });
  fc.assert(property, { seed: 1, endOnFailure: true });
});
