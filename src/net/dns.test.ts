import dnsPacket from 'dns-packet';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../base/limits.js';
import { stoppedAfterUse } from '../testing/lifetime.js';
import { openAudit } from '../testing/loopback-audit.js';
import { answerFrom, RCODE, replyTo, startScriptedDns } from '../testing/servers/scripted.js';
import { addressOf, decodeMessage, labelsOf, malformationOf, nameToWire, readName, stringsOf } from './dns-wire.js';

const NAME = 'example.test';
const txt = (data, name = NAME) => ({ name, type: 'TXT', data });
const cname = (name, data) => ({ name, type: 'CNAME', data });
const say = (query, text, parts = {}) => replyTo(query, { answers: [txt(text)], ...parts });
const truncated = (query) => replyTo(query, { flags: dnsPacket.TRUNCATED_RESPONSE });

async function ask(dns, options = {}, name = NAME) {
  const { observer, queries } = await openAudit({ dns, ...options });
  const { records, failure } = await observer.lookUp(name, 'TXT');
  return { texts: records.map((record) => Buffer.concat(stringsOf(record)).toString()), failure, queries };
}

describe('the client', () => {
  it('asks with EDNS, DO and CD', async () => {
    const [{ packet }] = (await ask(answerFrom([]))).queries;
    expect(packet).toMatchObject({
      flag_rd: true,
      flag_cd: true,
      additionals: [{ flag_do: true, udpPayloadSize: 1232 }],
    });
  });

  it.each([
    ['an empty one', truncated],
    ['one cut inside a record', (query) => say(query, 'part', { flags: dnsPacket.TRUNCATED_RESPONSE }).subarray(0, -2)],
    ['a bare header', (query) => replyTo(query, { flags: dnsPacket.TRUNCATED_RESPONSE, questions: [] })],
  ])('asks over TCP after a truncated reply: %s', async (_, overUdp) => {
    const strings = Array(200).fill('x'.repeat(255));
    const { texts } = await ask((query) => (query.over === 'udp' ? overUdp(query) : say(query, strings)));
    expect(texts).toEqual([strings.join('')]);
  });

  it.each([
    ['closed early', () => undefined],
    ['truncated over TCP too', truncated],
    ['another question', (query) => say(query, 'x', { id: query.packet.id ^ 1 })],
  ])('never reads truncation as an empty answer: %s', async (message, overTcp) => {
    const { failure } = await ask((query) => (query.over === 'udp' ? truncated(query) : overTcp(query)));
    expect(failure.message).toContain(message);
  });

  it('ignores packets that are not the reply to its question', async () => {
    const { texts } = await ask((query) => [
      Buffer.of(1),
      query.wire,
      say(query, 'id', { id: query.packet.id ^ 1 }),
      say(query, 'name', { questions: [{ name: 'examplf.test', type: 'TXT' }] }),
      say(query, 'type', { questions: [{ name: NAME, type: 'A' }] }),
      say(query, 'class', { questions: [{ name: NAME, type: 'TXT', class: 'CH' }] }),
      say(query, 'no question', { questions: [] }),
      say(query, 'right', { questions: [{ name: NAME.toUpperCase(), type: 'TXT' }] }),
    ]);
    expect(texts).toEqual(['right']);
  });

  it('asks again after a lost packet', async () => {
    let asked = 0;
    expect((await ask((query) => (asked++ ? say(query, 'x') : undefined), { timeout: 7 })).texts).toEqual(['x']);
  });

  it('drops EDNS after FORMERR', async () => {
    const dns = (query) =>
      query.packet.additionals.length ? replyTo(query, { flags: RCODE.FORMERR, questions: [] }) : say(query, 'x');
    expect((await ask(dns)).texts).toEqual(['x']);
  });

  it('moves on from a failing resolver, and stays with the one that works', async () => {
    const bad = stoppedAfterUse(await startScriptedDns((query) => replyTo(query, { flags: RCODE.REFUSED })));
    const good = stoppedAfterUse(await startScriptedDns(answerFrom([])));
    const { observer } = await openAudit({ resolver: [bad.address, good.address] });
    for (const type of ['A', 'TXT']) expect((await observer.lookUp(NAME, type)).failure).toBeUndefined();
    expect([bad.queries.length, good.queries.length]).toEqual([1, 2]);
  });

  it('tries every resolver, and names each of them and --resolver when none answers', async () => {
    const dead = await Promise.all([1, 2, 3, 4].map(() => startScriptedDns(() => undefined)));
    const good = stoppedAfterUse(await startScriptedDns((query) => say(query, 'x')));
    await Promise.all(dead.map((server) => server.stop()));
    const addresses = dead.map(({ address }) => address);
    expect((await ask(undefined, { resolver: [...addresses, good.address] })).texts).toEqual(['x']);
    const { failure } = await ask(undefined, { resolver: addresses });
    for (const text of [...addresses, '--resolver']) expect(failure.message).toContain(text);
  });

  it.each([
    ['no reply in time', () => undefined, { timeout: 0.2 }],
    ['SERVFAIL', (query) => replyTo(query, { flags: RCODE.SERVFAIL })],
    ['RCODE16', (query) => replyTo(query, { additionals: [{ type: 'OPT', name: '.', extendedRcode: 1 }] })],
    ['ends inside a record', (query) => say(query, 'a long text').subarray(0, -3)],
    ['not a resolver', (query) => replyTo(query, { authorities: [{ name: 'test', type: 'NS', data: 'ns.test' }] })],
    ['about other records', (query) => replyTo(query, { answers: [txt('x', 'other.test')] })],
    ['loop', answerFrom([cname(NAME, 'b.test'), cname('b.test', NAME)])],
    ['unusable name', answerFrom([cname(NAME, 'a b.test')])],
  ])('gives no answer, and says %j', async (message, dns, options = {}) => {
    const { texts, failure } = await ask(dns, options);
    const evidence = expect.arrayContaining([expect.stringMatching(/^dns-/)]);
    expect([texts, failure]).toEqual([
      [],
      { code: 'dns-unanswered', evidence, message: expect.stringContaining(message) },
    ]);
  });

  it('follows a CNAME that the resolver did not, and ignores records beside the chain', async () => {
    const zone = answerFrom([txt('b', 'b.test'), txt('a', 'b.test')]);
    const first = { answers: [cname(NAME, 'B.test'), txt('stray', 'other.test')] };
    const { texts } = await ask((query) => (query.name === NAME ? replyTo(query, first) : zone(query)));
    expect(texts).toEqual(['a', 'b']);
  });

  it('names a dangling CNAME', async () => {
    const { observer } = await openAudit({ dns: answerFrom([cname(NAME, 'gone.test')]) });
    expect((await observer.addresses(NAME)).failure.message).toMatch(/CNAME for gone.test, which does not exist/);
  });

  it('keeps the bytes of TXT strings, so that a character can straddle two', async () => {
    expect((await ask((query) => say(query, [Buffer.of(0xc3), Buffer.of(0xa9, 0xff)]))).texts).toEqual(['é\ufffd']);
  });

  it.each([`${'a'.repeat(70)}.test`, `${'a.'.repeat(130)}test`, 'café.test', 'a..test'])(
    'sends nothing for %s',
    async (name) => {
      expect(await ask(answerFrom([]), {}, name)).toEqual({ texts: [], failure: undefined, queries: [] });
    },
  );

  it('matches many questions in flight to their replies, up to the limit for an audit', async () => {
    const { observer } = await openAudit({
      dns: (query) => replyTo(query, { answers: [txt(query.name, query.name)] }),
    });
    for (let start = 0; start < LIMITS.auditQuestions; start += 100) {
      const names = Array.from({ length: 100 }, (_, index) => `n${start + index}.test`);
      const lookups = await Promise.all(names.map((name) => observer.lookUp(name, 'TXT')));
      expect(lookups.map(({ records }) => stringsOf(records[0]).join())).toEqual(names);
    }
    expect((await observer.lookUp(NAME, 'TXT')).failure.code).toBe('limit-exceeded');
  });

  it('settles its questions when the network is closed', async () => {
    const { observer, network } = await openAudit({ dns: () => undefined, timeout: 600 });
    const pending = observer.lookUp(NAME, 'TXT');
    network.close();
    expect((await pending).failure.message).toContain('the run was stopped');
  });
});

describe('the wire format', () => {
  const SAMPLE = dnsPacket.encode({
    questions: [{ name: NAME, type: 'TXT' }],
    answers: [
      cname(NAME, 'b.test'),
      { name: NAME, type: 'A', data: '127.0.0.1' },
      { name: NAME, type: 'AAAA', data: '::1' },
      { name: NAME, type: 'SRV', data: { port: 443, target: 'b.test' } },
      txt(['one', 'two']),
    ],
  });

  it('rejects a message cut anywhere', () => {
    expect(malformationOf(SAMPLE)).toBeUndefined();
    for (const length of SAMPLE.keys()) expect(malformationOf(SAMPLE.subarray(0, length))).toBeDefined();
  });

  it.each([
    ['to itself', [0xc0, 0]],
    ['to its own start', [1, 97, 0xc0, 0]],
    ['forwards', [0xc0, 2, 0]],
  ])('rejects a pointer %s', (_, bytes) => {
    expect(() => readName(Buffer.from(bytes), 0)).toThrow('points forwards or at itself');
  });

  it('keeps any label apart, dots and all', () => {
    const label = fc
      .uint8Array({ minLength: 1, maxLength: 20 })
      .filter((bytes) => !/[A-Z]/.test(String.fromCharCode(...bytes)));
    const property = fc.property(fc.array(label, { maxLength: 5 }), (labels) => {
      const wire = Buffer.from([...labels.flatMap((bytes) => [bytes.length, ...bytes]), 0]);
      const { name } = readName(wire, 0);
      expect([labelsOf(name).length, nameToWire(name)]).toEqual([labels.length, wire]);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('gives only whole, readable records from a damaged message', () => {
    const edits = fc.array(fc.tuple(fc.nat(SAMPLE.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const property = fc.property(edits, (changes) => {
      const wire = Buffer.from(SAMPLE);
      for (const [index, byte] of changes) wire[index] = byte;
      fc.pre(!malformationOf(wire));
      for (const record of decodeMessage(wire).answers) {
        if (record.type.startsWith('A')) expect(addressOf(record)).toMatch(/^[\da-f.:]+$/);
        if (record.type !== 'TXT') continue;
        expect(Buffer.from(stringsOf(record).flatMap((bytes) => [bytes.length, ...bytes]))).toEqual(record.rdata);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});
