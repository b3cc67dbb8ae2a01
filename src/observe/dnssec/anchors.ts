import { UsageError } from '../../base/errors.js';
import { normaliseDomain } from '../../base/names.js';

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

const DS_LINE = /^(\S+)\s+(?:(?:\d+|IN)\s+){0,2}DS\s+(\d+)\s+(\d+)\s+(\d+)\s+([0-9a-f\s]+)$/i;
const DIGEST_LENGTHS: Record<number, number> = { 1: 40, 2: 64, 4: 96 };

/** Reads DS records in zone-file form, with comments and parentheses. */
export function parseAnchors(text: string): Delegation[] {
  const lines = text
    .replace(/[;#].*/g, '')
    .replace(/\(([^)]*)\)/g, (_, inside: string) => inside.replace(/\s/g, ' ') + inside.replace(/[^\n]/g, ''))
    .split('\n');
  const anchors = lines.flatMap((line, index) => {
    if (line.trim() === '' || /^\$TTL\s/i.test(line)) return [];
    const [, owner = '', keyTag, algorithm, digestType, hex = ''] = DS_LINE.exec(line.trim()) ?? [];
    const zone = owner === '.' ? '' : normaliseDomain(owner);
    const digest = hex.replace(/\s/g, '').toLowerCase();
    const inRange = Number(keyTag) <= 0xffff && Number(algorithm) <= 0xff;
    if (zone === undefined || !inRange || digest.length !== DIGEST_LENGTHS[Number(digestType)]) {
      const hint = /\bDNSKEY\b/i.test(line) ? '; turn a DNSKEY into one with dnssec-dsfromkey' : '';
      throw new UsageError(`--trust-anchor: line ${index + 1} is not a DS record with digest type 1, 2 or 4${hint}`);
    }
    return [{ zone, keyTag: Number(keyTag), algorithm: Number(algorithm), digestType: Number(digestType), digest }];
  });
  if (anchors.length === 0) throw new UsageError('--trust-anchor: the file holds no DS record');
  return anchors;
}

export function formatAnchor({ zone, keyTag, algorithm, digestType, digest }: Delegation): string {
  return `${zone}. IN DS ${keyTag} ${algorithm} ${digestType} ${digest}`;
}

/** The given anchors, and IANA's unless they include a root of their own. */
export function anchorsInForce(given: string[]): Delegation[] {
  const own = given.length > 0 ? parseAnchors(given.join('\n')) : [];
  return own.some(({ zone }) => zone === '') ? own : [...own, ...parseAnchors(IANA_ROOT)];
}
