import dnsPacket from 'dns-packet';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UsageError } from '../../base/errors.js';
import { decodeMessage, nameToWire } from '../../net/dns-wire.js';
import { anchorsInForce, formatAnchor, parseAnchors } from './anchors.js';
import { compareNames, nsec3Hash } from './denial.js';
import { delegatedKeys, usableDelegations, zoneKeysOf } from './keys.js';
import { verifyRecordSet } from './signatures.js';

const read = (record) => decodeMessage(dnsPacket.encode({ answers: [record] })).answers[0];

describe.each([
  {
    source: 'RFC 6605, section 6.1',
    ds: 'example.net. 3600 IN DS 55648 13 2 b4c8c1fe2e7477127b27115656ad6256f424625bf5c1e2770ce6d6e37df61d17',
    key: 'GojIhhXUN/u4v54ZQqGSnyhWJwaubCvTmeexv7bR6edbkrSqQpF64cYbcB7wNcP+e+MAnLr+Wi9xMWyQLc8NAA==',
    record: { name: 'www.example.net', type: 'A', rdata: Buffer.of(192, 0, 2, 1) },
    fields: { labels: 3, inception: 1281607479, expiration: 1284026679 },
    signature: 'qx6wLYqmh+l9oCKTN6qIc+bw6ya+KJ8oMz0YP107epXAyGmt+3SNruPFKG7tZoLBLlUzGGus7ZwmwWep666VCw==',
  },
  {
    source: 'RFC 8080, section 6.1, as corrected',
    ds: 'example.com. 3600 IN DS 3613 15 2 3aa5ab37efce57f737fc1627013fee07bdf241bd10f3b1964ab55c78e79a304b',
    key: 'l02Woi0iS8Aa25FQkUd9RMzZHJpBoRQwAQEX1SxZJA4=',
    record: { name: 'example.com', type: 'MX', rdata: Buffer.of(0, 10, ...nameToWire('mail.example.com')) },
    fields: { labels: 2, inception: 1438207200, expiration: 1440021600 },
    signature: 'oL9krJun7xfBOIWcGHi7mag5/hdZrKWw15jPGrHpjQeRAvTdszaPD+QLs3fx8A4M3e23mRZ9VrbpMngwcrqNAg==',
  },
])('$source', ({ ds, key, record, fields, signature }) => {
  const [delegation] = parseAnchors(ds);
  const { zone, algorithm, keyTag } = delegation;
  const keysWith = (flags) =>
    zoneKeysOf([read({ name: zone, type: 'DNSKEY', data: { flags, algorithm, key: Buffer.from(key, 'base64') } })]);
  const header = { ...fields, algorithm, keyTag, typeCovered: record.type, originalTTL: 3600, signersName: zone };
  const data = { ...header, signature: Buffer.from(signature, 'base64') };
  const rrsig = read({ name: record.name, type: 'RRSIG', data });
  const faultAt = (seconds, records = [record], signatures = [rrsig]) =>
    verifyRecordSet({ ...record, records, signatures }, { name: zone, keys: keysWith(257), now: seconds * 1000 }).broken
      ?.reason;

  it('matches the key to its DS, under its own name only', () => {
    expect(delegatedKeys(zone, keysWith(257), [delegation])).toHaveLength(1);
    expect(delegatedKeys('other.test', keysWith(257), [delegation])).toEqual([]);
  });

  it('ignores a revoked key, and one that is not a zone key', () => {
    expect([...keysWith(385), ...keysWith(1)]).toEqual([]);
  });

  it('verifies within the dates only', () => {
    const times = [fields.inception - 3600, fields.inception, fields.expiration, fields.expiration + 1];
    expect(times.map((at) => faultAt(at))).toEqual(['signature-early', undefined, undefined, 'signature-expired']);
  });

  it('takes a repeated record, but not an added one', () => {
    expect(faultAt(fields.inception, [record, record])).toBeUndefined();
    expect(faultAt(fields.inception, [record, { ...record, rdata: Buffer.alloc(4) }])).toBe('signature-invalid');
  });

  it('fails when any bit of the RRSIG data before or after the signer changes', () => {
    for (const index of rrsig.rdata.keys()) {
      if (index >= 18 && index < 18 + nameToWire(zone).length) continue;
      const rdata = Buffer.from(rrsig.rdata.with(index, rrsig.rdata[index] ^ (1 << (index % 8))));
      expect(faultAt(fields.inception, [record], [{ ...rrsig, rdata }])).toBeDefined();
    }
  });

  it('gives up on a flood of signatures', () => {
    const wrong = { ...rrsig, rdata: rrsig.rdata.subarray(0, -1) };
    expect(faultAt(fields.inception, [record], [wrong, rrsig])).toBeUndefined();
    expect(faultAt(fields.inception, [record], [...Array(99).fill(wrong), rrsig])).toBe('limit-exceeded');
  });
});

it.each([
  ['example', '0p9mhaveqvm6t7vbl5lop2u3t2rp3tom'],
  ['a.example', '35mthgpgcu1qg68fab165klnsnk3dpvl'],
  ['*.w.example', 'r53bq7cc2uvmubfu5ocmm6pers9tk9en'],
  ['x.y.w.example', '2vptu5timamqttgl4luu9kg21e0aor3s'],
])('hashes %s as RFC 5155, appendix A, does', (name, hash) => {
  expect(nsec3Hash(name, Buffer.from('aabbccdd', 'hex'), 12)).toBe(hash);
});

it('orders names as RFC 4034, section 6.1, does', () => {
  const prefixes = ['', 'a.', 'yljkjljk.a.', 'z.a.', 'zabc.a.', 'z.', '\\001.z.', '*.z.', '\\200.z.'];
  const names = prefixes.map((prefix) => `${prefix}example`);
  expect(names.toReversed().sort(compareNames)).toEqual(names);
});

it('ignores a SHA-1 digest beside a stronger one', () => {
  const [weak, strong] = parseAnchors(`a. DS 1 13 1 ${'0'.repeat(40)}\na. DS 1 13 2 ${'0'.repeat(64)}`);
  expect([usableDelegations([weak, strong]), usableDelegations([weak])]).toEqual([[strong], [weak]]);
});

describe('trust anchors', () => {
  const HALF = 'AB'.repeat(16);
  const CLEAN = `example.test. IN DS 1 13 2 ${HALF}${HALF}`;

  it.each([
    `\ufeff; a comment\r\n$TTL 60\r\n\r\n${CLEAN} ; another\r\n`,
    `Example.Test\t300\tin\tds\t1 13 2 ${HALF} ${HALF}`,
    `example.test. IN 300 DS ( 1 13 2 ; key tag\n ${HALF}\n ${HALF} )`,
  ])('reads %j like a clean file', (text) => {
    expect(parseAnchors(text)).toEqual(parseAnchors(CLEAN));
  });

  it.each([
    ['', /no DS record/],
    [`${CLEAN}\n${CLEAN}AB`, /line 2/],
    ['. IN DNSKEY 257 3 8 AwEAAa==', /dnssec-dsfromkey/],
    [CLEAN.replace('DS 1', 'DS 65536'), /line 1/],
  ])('refuses %j', (text, message) => {
    expect(() => parseAnchors(text)).toThrow(message);
  });

  it("keeps IANA's root unless another is given", () => {
    expect(anchorsInForce([CLEAN]).map(({ keyTag }) => keyTag)).toEqual([1, 20326, 38696]);
    expect(anchorsInForce([CLEAN.replace('example.test', '')])).toHaveLength(1);
  });

  it('reads back what it writes, and meets any damage with a usage error', () => {
    const property = fc.property(fc.nat(CLEAN.length), fc.nat(3), fc.string({ maxLength: 3 }), (at, cut, inserted) => {
      let anchors = [];
      try {
        anchors = parseAnchors(CLEAN.slice(0, at) + inserted + CLEAN.slice(at + cut));
      } catch (error) {
        return error instanceof UsageError;
      }
      expect(parseAnchors(anchors.map(formatAnchor).join('\n'))).toEqual(anchors);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
