import { generateKeyPairSync, type KeyObject, sign } from 'node:crypto';
import { integers, labelsOf, nameToWire, TYPE_CODES } from '../net/dns-wire.js';
import { keyDigest, keyTagOf } from '../observe/dnssec/keys.js';

export const TTL = 60;

const ED25519 = 15;
const SHA_256 = 2;
const ZONE_KEY_AND_ENTRY_POINT = 257;

export interface WireRecord {
  name: string;
  type: string;
  rdata: Buffer;
}

/** What follows the owner's name in a record. */
export function recordTail(type: string, rdata: Buffer): Buffer {
  return Buffer.concat([integers([TYPE_CODES[type] ?? 0, 2], [1, 2], [TTL, 4], [rdata.length, 2]), rdata]);
}

/** The one Ed25519 key that signs everything in a zone. */
export class SigningKey {
  readonly privateKey: KeyObject;
  readonly publicKey: KeyObject;
  /** The data of its DNSKEY record. The last 32 bytes are the public key. */
  readonly dnskey: Buffer;
  readonly keyTag: number;

  constructor(readonly zone: string) {
    ({ privateKey: this.privateKey, publicKey: this.publicKey } = generateKeyPairSync('ed25519'));
    const material = this.publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
    this.dnskey = Buffer.concat([integers([ZONE_KEY_AND_ENTRY_POINT, 2], [3, 1], [ED25519, 1]), material]);
    this.keyTag = keyTagOf(this.dnskey);
  }

  /** The data of its DS record. */
  get ds(): Buffer {
    const digest = Buffer.from(keyDigest(this.zone, this.dnskey, SHA_256), 'hex');
    return Buffer.concat([integers([this.keyTag, 2], [ED25519, 1], [SHA_256, 1]), digest]);
  }

  /** The data of an RRSIG record (RFC 4034, section 3.1). It shares no code with the validator's reading of one. */
  sign(owner: string, type: string, set: Buffer[], inception: number, expiry: number): Buffer {
    const labels = labelsOf(owner.replace(/^\*\./, '')).length;
    const seconds = (time: number): [number, number] => [Math.floor(time / 1000) % 2 ** 32, 4];
    const head = Buffer.concat([
      integers([TYPE_CODES[type] ?? 0, 2], [ED25519, 1], [labels, 1], [TTL, 4]),
      integers(seconds(expiry), seconds(inception), [this.keyTag, 2]),
      nameToWire(this.zone),
    ]);
    const records = set
      .toSorted(Buffer.compare)
      .filter((rdata, index, sorted) => !sorted[index - 1]?.equals(rdata))
      .flatMap((rdata) => [nameToWire(owner), recordTail(type, rdata)]);
    return Buffer.concat([head, sign(null, Buffer.concat([head, ...records]), this.privateKey)]);
  }
}
