import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { ZONE_SAMPLE } from '../../testing/zone-sample.js';
import { stringsOf } from '../dns-wire.js';
import { wordsOfString } from './rdata.js';
import { ZoneReader } from './reader.js';
import { readZoneFile } from './zone-file.js';

const read = (text) => readZoneFile('z', text, 'rail.test');

test('names, types and TTLs are completed as a name server does', () => {
  const lines = read(ZONE_SAMPLE).map(({ line, name, ttl, type }) => `${line} ${name} ${ttl} ${type}`);
  expect(lines).toEqual(
    expect.arrayContaining([
      '3 rail.test 5400 SOA',
      '7 rail.test 5400 MX',
      '9 ns.rail.test 300 AAAA',
      '11 _agentroot.rail.test 5400 TXT',
      '13 forgot.rail.test.rail.test 777600 CNAME',
      '15 a\\046b\\032c.rail.test 5400 TXT',
      '18 3600.rail.test 5400 TXT',
      '24 generic.rail.test 5400 TXT',
      '25 private.rail.test 5400 TYPE65280',
      '30 _ossa-agent._tcp.rail.test 5400 SRV',
      '32 deep._tcp.rail.test 5400 SRV',
    ]),
  );
});

test('quotes and escapes keep what would otherwise end a string', () => {
  const strings = stringsOf(read(ZONE_SAMPLE).find(({ line }) => line === 10));
  const expected = ['v=ar1 a;b (c)', 'say "hi"\\', 'bare word', 'A\xff', '', 'caf\xc3\xa9'];
  expect(strings.map((bytes) => bytes.toString('latin1'))).toEqual(expected);
});

test('a byte order mark, line ends and trailing spaces change nothing', () => {
  for (const end of [' \t\r\n', '\r'])
    expect(read(`\ufeff${ZONE_SAMPLE.replaceAll('\n', end)}`)).toEqual(read(ZONE_SAMPLE));
});

test.each([
  ['\na TXT ( x\ny', 'z:2: a parenthesis is not closed'],
  ['a TXT ( x\n"y )', 'z:2: a quote is not closed'],
  ['a TXT x \\\n y', 'z:1: a backslash ends the line'],
  ['a\u00a0TXT x', 'z:1: a non-breaking space'],
  [' TXT x', 'z:1: the record has no name'],
  ['a A 127.0.0.1\n b IN TXT x', 'z:2: "b" is not a record type; a name starts in the first column'],
  ['$TTL soon', 'z:1: "soon" is not a TTL'],
  ['$INCLUDE other.zone', 'z:1: "$INCLUDE" is not supported'],
  ['a SRV 0 443 b', 'z:1: not a usable SRV record: field 3 is not a number'],
])('%j is refused with its line', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a stream goes on after a bad line, and an open parenthesis does not swallow it', () => {
  const reader = new ZoneReader('test');
  expect(reader.read('A NS ns.a')).toMatchObject({ name: 'a.test', words: ['ns.a'] });
  expect(() => reader.read('b..b NS ns.b')).toThrow('empty label');
  expect(() => reader.read(' NS ns2.b')).toThrow('no name');
  reader.read('c NS (');
  expect(() => {
    for (let count = 0; count < 1000; count++) reader.read('x'.repeat(1000));
  }).toThrow(expect.objectContaining({ line: 4, message: 'a parenthesis is not closed' }));
  expect(reader.read('d.test.\t86400\tin\tns\tns.d.test.')).toMatchObject({ name: 'd.test', type: 'NS' });
});

test('any bytes that are written as a TXT record are read back', () => {
  const property = fc.property(fc.uint8Array({ maxLength: 600, size: 'max' }), (array) => {
    const [record] = read(`a TXT ${wordsOfString(Buffer.from(array)).join(' ')}`);
    return Buffer.concat(stringsOf(record)).equals(array);
  });
  fc.assert(property, { seed: 1 });
});

test('any damage is read, or met with a usage error', () => {
  const property = fc.property(fc.nat(ZONE_SAMPLE.length), fc.nat(3), fc.string({ maxLength: 3 }), (at, cut, put) => {
    try {
      return read(ZONE_SAMPLE.slice(0, at) + put + ZONE_SAMPLE.slice(at + cut)).length > 0;
    } catch (error) {
      return error instanceof UsageError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
