import { createHash, createPublicKey, type JsonWebKey, verify } from 'node:crypto';
import { distinct } from '../../base/values.js';
import { type DnsRecord, nameToWire } from '../../net/dns-wire.js';
import type { Delegation } from './anchors.js';

export interface ZoneKey {
  rdata: Buffer;
  algorithm: number;
  keyTag: number;
}

const ZONE_KEY = 0x0100;
const REVOKED = 0x0080;
const DIGESTS: Record<number, string> = { 1: 'sha1', 2: 'sha256', 4: 'sha384' };

const encoded = (bytes: Buffer): string => bytes.toString('base64url');

/** RFC 3110: the exponent's length in one byte, or in two after a zero. */
function rsaKey(material: Buffer): JsonWebKey {
  const start = material[0] === 0 ? 3 : 1;
  const end = start + (material[0] || material.readUInt16BE(1));
  return { kty: 'RSA', e: encoded(material.subarray(start, end)), n: encoded(material.subarray(end)) };
}

function curveKey(crv: string, material: Buffer): JsonWebKey {
  const half = material.length / 2;
  return { kty: 'EC', crv, x: encoded(material.subarray(0, half)), y: encoded(material.subarray(half)) };
}

const ALGORITHMS: Record<number, { hash: string | null; toJwk(material: Buffer): JsonWebKey }> = {
  8: { hash: 'sha256', toJwk: rsaKey },
  10: { hash: 'sha512', toJwk: rsaKey },
  13: { hash: 'sha256', toJwk: (material) => curveKey('P-256', material) },
  14: { hash: 'sha384', toJwk: (material) => curveKey('P-384', material) },
  15: { hash: null, toJwk: (material) => ({ kty: 'OKP', crv: 'Ed25519', x: encoded(material) }) },
};

/** RFC 4034, appendix B. */
export function keyTagOf(rdata: Buffer): number {
  const sum = rdata.reduce((total, byte, index) => total + (index % 2 ? byte : byte << 8), 0);
  return (sum + (sum >> 16)) & 0xffff;
}

/** The DNSKEY records that may sign a zone. */
export function zoneKeysOf(records: DnsRecord[]): ZoneKey[] {
  return records
    .filter(({ rdata }) => (rdata.readUInt16BE(0) & (ZONE_KEY | REVOKED)) === ZONE_KEY && rdata[2] === 3)
    .map(({ rdata }) => ({ rdata, algorithm: rdata.readUInt8(3), keyTag: keyTagOf(rdata) }));
}

export function delegationOf({ name, rdata }: DnsRecord): Delegation {
  return {
    zone: name,
    keyTag: rdata.readUInt16BE(0),
    algorithm: rdata.readUInt8(2),
    digestType: rdata.readUInt8(3),
    digest: rdata.toString('hex', 4),
  };
}

/** Those that we can follow. SHA-1 counts only when nothing stronger is there (RFC 4509, section 3). */
export function usableDelegations(delegations: Delegation[]): Delegation[] {
  const supported = delegations.filter(({ algorithm, digestType }) => ALGORITHMS[algorithm] && DIGESTS[digestType]);
  const strong = supported.filter(({ digestType }) => digestType !== 1);
  return strong.length > 0 ? strong : supported;
}

export function keyDigest(zone: string, rdata: Buffer, digestType: number): string {
  return createHash(DIGESTS[digestType] as string)
    .update(nameToWire(zone))
    .update(rdata)
    .digest('hex');
}

/** Each key is hashed once for a digest type, however many DS records share its tag. */
export function delegatedKeys(zone: string, keys: ZoneKey[], delegations: Delegation[]): ZoneKey[] {
  const wanted = new Set(delegations.map(({ keyTag, algorithm, digest }) => `${keyTag} ${algorithm} ${digest}`));
  const digestTypes = distinct(delegations.map(({ digestType }) => digestType));
  return keys.filter(({ keyTag, algorithm, rdata }) =>
    digestTypes.some((type) => wanted.has(`${keyTag} ${algorithm} ${keyDigest(zone, rdata, type)}`)),
  );
}

export function verifyWith(key: ZoneKey, data: Buffer, signature: Buffer): boolean {
  const algorithm = ALGORITHMS[key.algorithm];
  if (!algorithm) return false;
  try {
    const publicKey = createPublicKey({ format: 'jwk', key: algorithm.toJwk(key.rdata.subarray(4)) });
    return verify(algorithm.hash, data, { key: publicKey, dsaEncoding: 'ieee-p1363' }, signature);
  } catch {
    return false;
  }
}
