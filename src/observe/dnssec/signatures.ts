import { unlessThrown } from '../../base/errors.js';
import { describeLimit, LIMITS } from '../../base/limits.js';
import { CLOCK_SKEW, formatTime } from '../../base/time.js';
import { bogus, type DnssecStatus, undecided } from '../../model/dnssec.js';
import { type DnsRecord, nameToWire, readName, TYPE_CODES } from '../../net/dns-wire.js';
import { verifyWith, type ZoneKey } from './keys.js';

/** The records of one name and type, with the RRSIGs that cover them. */
export interface RecordSet {
  name: string;
  type: string;
  records: DnsRecord[];
  signatures: DnsRecord[];
}

export interface SignedZone {
  name: string;
  keys: ZoneKey[];
  /** The time at which its signatures are judged. */
  now: number;
}

/** The fixed fields of an RRSIG, before the signer's name. */
const RRSIG_HEADER = 18;

/** Servers that sign on demand start a signature at their own "now", which may be ahead of the audit's one clock reading. */
const INCEPTION_SKEW = CLOCK_SKEW + LIMITS.auditSeconds * 1000;

/** RFC 4034, section 6.2: where a name inside the data is signed in lower case. RFC 6840 exempts NSEC. */
const LOWERED_NAME_AT: Record<string, number> = { CNAME: 0, DNAME: 0, SRV: 6 };

export function recordSet(section: DnsRecord[], name: string, type: string): RecordSet {
  const here = section.filter((record) => record.name === name);
  return {
    name,
    type,
    records: here.filter((record) => record.type === type),
    signatures: here.filter((record) => record.type === 'RRSIG' && record.rdata.readUInt16BE(0) === TYPE_CODES[type]),
  };
}

function canonicalRdata({ type, rdata, target = '' }: DnsRecord): Buffer {
  const nameAt = LOWERED_NAME_AT[type];
  return nameAt === undefined ? rdata : Buffer.concat([rdata.subarray(0, nameAt), nameToWire(target)]);
}

/** RFC 4034, section 3.1.8.1. */
function signedBytes(set: RecordSet, owner: string, signer: string, rrsig: Buffer): Buffer {
  const sorted = set.records.map(canonicalRdata).sort(Buffer.compare);
  const records = sorted
    .filter((rdata, index) => !sorted[index - 1]?.equals(rdata))
    .flatMap((rdata) => {
      const typeAndClass = Buffer.of(rrsig.readUInt8(0), rrsig.readUInt8(1), 0, 1);
      const originalTtl = rrsig.subarray(4, 8);
      return [nameToWire(owner), typeAndClass, originalTtl, Buffer.of(rdata.length >> 8, rdata.length & 0xff), rdata];
    });
  return Buffer.concat([rrsig.subarray(0, RRSIG_HEADER), nameToWire(signer), ...records]);
}

/** The times in an RRSIG are 32-bit serial numbers (RFC 1982): each means the instant nearest to now. */
function instantAt(rrsig: Buffer, offset: number, now: number): number {
  const seconds = Math.floor(now / 1000);
  return (seconds + ((rrsig.readUInt32BE(offset) - seconds) | 0)) * 1000;
}

/** The signature's bytes follow the signer's name, which RFC 4034 forbids compressing. */
function signatureIn(rrsig: Buffer): Buffer {
  return unlessThrown(() => rrsig.subarray(readName(rrsig, RRSIG_HEADER).end)) ?? Buffer.alloc(0);
}

type VerifiedSet = { broken: DnssecStatus } | { broken?: undefined; wildcardParent?: string };

export function verifyRecordSet(set: RecordSet, zone: SignedZone): VerifiedSet {
  const { now } = zone;
  const what = `${set.type} ${set.name || '.'}`;
  const labels = set.name === '' ? [] : set.name.split('.');
  const ownLabels = labels[0] === '*' ? labels.length - 1 : labels.length;
  let broken =
    set.signatures.length === 0
      ? bogus(zone.name, 'signature-missing', `${what} has no signature, though its zone is signed`)
      : bogus(zone.name, 'key-missing', `${what} is signed by no key that the chain of trust leads to`);
  let attempts = 0;

  for (const { rdata, target: signer } of set.signatures) {
    const signedLabels = rdata.readUInt8(3);
    const keys = zone.keys.filter((key) => key.algorithm === rdata[2] && key.keyTag === rdata.readUInt16BE(16));
    if (signer !== zone.name || signedLabels > ownLabels || keys.length === 0) continue;
    const [expiry, inception] = [instantAt(rdata, 8, now), instantAt(rdata, 12, now)];
    if (now > expiry) {
      broken = bogus(zone.name, 'signature-expired', `the signature on ${what} expired on ${formatTime(expiry)}`);
      continue;
    }
    if (now < inception - INCEPTION_SKEW) {
      broken = bogus(zone.name, 'signature-early', `the signature on ${what} starts on ${formatTime(inception)}`);
      continue;
    }
    const wildcardParent = signedLabels < ownLabels ? labels.slice(labels.length - signedLabels).join('.') : undefined;
    const owner = wildcardParent === undefined ? set.name : `*.${wildcardParent}`.replace(/\.$/, '');
    for (const key of keys) {
      if (++attempts > LIMITS.signatureAttempts) {
        return { broken: undecided('limit-exceeded', `${what} needs more than ${describeLimit('signatureAttempts')}`) };
      }
      if (verifyWith(key, signedBytes(set, owner, signer, rdata), signatureIn(rdata))) return { wildcardParent };
      broken = bogus(zone.name, 'signature-invalid', `the signature on ${what} does not match the records`);
    }
  }
  return { broken };
}
