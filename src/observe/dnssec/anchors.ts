import { UsageError } from '../../base/errors.js';
import { normaliseDomain } from '../../base/names.js';
import { labelsOf } from '../../net/dns-wire.js';
import { rdataOf } from '../../net/zone/rdata.js';
import { recordsOf, ZoneError, type ZoneRecord } from '../../net/zone/reader.js';

/** A DS record: the digest of a key that its zone must sign with. */
export interface Delegation {
  zone: string;
  keyTag: number;
  algorithm: number;
  digestType: number;
  /** Lower-case hex. */
  digest: string;
}

/** IANA's KSK-2017 and KSK-2024. A retired key stays here, so that older reports still replay. */
const IANA_ROOT = `
. IN DS 20326 8 2 E06D44B80B8F1D39A95C0B0D7C65D08458E880409BBC683457104237C7F8EC8D
. IN DS 38696 8 2 683D2D0ACB8C9B712A1948B27F741219298D0A450D612C483AF444A4C0FB2B16`;

const DIGEST_BYTES: Record<number, number> = { 1: 20, 2: 32, 4: 48 };
/** What a file of anchors may have and a zone may not: `#` comments, and a name that is indented. */
const LIBERTIES = /#.*|^[ \t]+(?!\s|(?:\d+|IN|DS)\s)/gim;

function delegationOf(record: ZoneRecord): Delegation {
  const zone = record.name && normaliseDomain(labelsOf(record.name).join('.'));
  if (zone === undefined) throw new ZoneError(record.line, 'the name is no domain');
  const rdata = record.type === 'DS' ? rdataOf(record) : undefined;
  const [, , algorithm = 0, digestType = 0] = rdata ?? [];
  if (!rdata || rdata.length - 4 !== DIGEST_BYTES[digestType]) {
    const hint = record.type === 'DNSKEY' ? '; turn a DNSKEY into one with dnssec-dsfromkey' : '';
    throw new ZoneError(record.line, `not a DS record with digest type 1, 2 or 4${hint}`);
  }
  return { zone, keyTag: rdata.readUInt16BE(0), algorithm, digestType, digest: rdata.toString('hex', 4) };
}

/** Reads DS records in zone-file form. */
export function parseAnchors(text: string): Delegation[] {
  try {
    const anchors = recordsOf(text.replace(LIBERTIES, '')).map(delegationOf);
    if (anchors.length === 0) throw new UsageError('--trust-anchor: the file holds no DS record');
    return anchors;
  } catch (error) {
    throw error instanceof ZoneError ? new UsageError(`--trust-anchor: line ${error.line}: ${error.message}`) : error;
  }
}

export function formatAnchor({ zone, keyTag, algorithm, digestType, digest }: Delegation): string {
  return `${zone}. IN DS ${keyTag} ${algorithm} ${digestType} ${digest}`;
}

/** The given anchors, and IANA's unless they include a root of their own. */
export function anchorsInForce(given: string[]): Delegation[] {
  const own = given.length > 0 ? parseAnchors(given.join('\n')) : [];
  return own.some(({ zone }) => zone === '') ? own : [...own, ...parseAnchors(IANA_ROOT)];
}
