import { createHash } from 'node:crypto';
import { base32hexnopad } from '@scure/base';
import { unlessThrown } from '../../base/errors.js';
import { isAtOrUnder, parentOf } from '../../base/names.js';
import { type DnsRecord, decodeRdata, labelsOf, nameToWire, readName, TYPE_CODES } from '../../net/dns-wire.js';

export type HasType = (type: string) => boolean;

/** What signed NSEC or NSEC3 records prove about one name. */
type DenialProof = ({ exists: true; has: HasType } | { exists: false; encloser: string; optOut: boolean }) & {
  /** The record that says so, in words. */
  record: string;
};

export interface Denial {
  about(name: string): DenialProof | undefined;
  /** For a wildcard answer: that nothing exists between `name` and the wildcard's parent. */
  noCloserThan(name: string, encloser: string): { optOut: boolean; record: string } | undefined;
}

/** Above a delegation or a DNAME, a zone cannot speak for the names below (RFC 6840, section 4.1). */
function handsOverNamesBelow(has: HasType): boolean {
  return has('DNAME') || (has('NS') && !has('SOA'));
}

function isBetween(compare: (a: string, b: string) => number, owner: string, name: string, next: string): boolean {
  const [afterOwner, beforeNext] = [compare(owner, name) < 0, compare(name, next) < 0];
  return compare(owner, next) < 0 ? afterOwner && beforeNext : afterOwner || beforeNext;
}

/** RFC 4034, section 6.1. */
export function compareNames(left: string, right: string): number {
  const [a, b] = [labelsOf(left).reverse(), labelsOf(right).reverse()];
  for (const [index, label] of a.entries()) {
    const order = b[index] ? Buffer.compare(label, b[index]) : 1;
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function commonAncestor(name: string, other: string): string {
  return isAtOrUnder(other, name) ? name : commonAncestor(parentOf(name), other);
}

/** RFC 4034, section 4.1.2. Every type that we ask about lies in the first window. */
function typesOfNsec({ rdata }: DnsRecord): HasType {
  const windows = rdata.subarray(readName(rdata, 0).end);
  const bits = windows[0] === 0 ? windows.subarray(2, 2 + (windows[1] ?? 0)) : Buffer.alloc(0);
  return (type) => {
    const code = TYPE_CODES[type] ?? 0;
    return ((bits[code >> 3] ?? 0) & (0x80 >> (code & 7))) !== 0;
  };
}

export function nsecDenial(records: DnsRecord[]): Denial {
  const links = records.flatMap((record) => {
    const [owner, next] = [record.name, record.target ?? ''];
    const has = unlessThrown(() => typesOfNsec(record));
    return has ? [{ owner, next, has, record: `${owner}. NSEC ${next}.` }] : [];
  });
  const about = (name: string): DenialProof | undefined => {
    const match = links.find(({ owner }) => owner === name);
    if (match) return { exists: true, has: match.has, record: match.record };
    const cover = links.find(
      ({ owner, next, has }) =>
        isBetween(compareNames, owner, name, next) && !(isAtOrUnder(name, owner) && handsOverNamesBelow(has)),
    );
    if (!cover) return undefined;
    const { record } = cover;
    const isEmptyNonTerminal = isAtOrUnder(cover.next, name);
    if (isEmptyNonTerminal) return { exists: true, has: () => false, record };
    const [before, after] = [commonAncestor(name, cover.owner), commonAncestor(name, cover.next)];
    return { exists: false, encloser: before.length > after.length ? before : after, optOut: false, record };
  };
  return {
    about,
    noCloserThan(name, encloser) {
      const proof = about(name);
      return proof && !proof.exists && proof.encloser === encloser ? proof : undefined;
    },
  };
}

interface Nsec3 {
  hash: string;
  algorithm: number;
  flags: number;
  iterations: number;
  salt: Buffer;
  nextDomain: Buffer;
  rrtypes: string[];
}

/** RFC 5155, sections 8.1 and 8.2: other hashes and flags are ignored, and one set of parameters holds. */
export function readNsec3(records: DnsRecord[], zone: string): Nsec3[] {
  const links = records
    .filter(({ name }) => parentOf(name) === zone)
    .map(({ name, rdata }) => ({ ...(decodeRdata('NSEC3', rdata) as Nsec3), hash: name.split('.')[0] as string }))
    .filter(({ algorithm, flags }) => algorithm === 1 && flags <= 1);
  return links.filter(({ salt, iterations }) => iterations === links[0]?.iterations && salt.equals(links[0].salt));
}

const hashLabel = (digest: Buffer): string => base32hexnopad.encode(digest).toLowerCase();

export function nsec3Hash(name: string, salt: Buffer, iterations: number): string {
  let digest = nameToWire(name);
  for (let round = 0; round <= iterations; round++) digest = createHash('sha1').update(digest).update(salt).digest();
  return hashLabel(digest);
}

/** RFC 5155, section 8.3 onwards. */
export function nsec3Denial(links: Nsec3[], { salt, iterations }: Nsec3, zone: string): Denial {
  const recordOf = ({ hash, nextDomain }: Nsec3): string => `${hash}.${zone}. NSEC3 ${hashLabel(nextDomain)}`;
  const matchOf = (name: string): { has: HasType; record: string } | undefined => {
    const hash = nsec3Hash(name, salt, iterations);
    const match = links.find((link) => link.hash === hash);
    return match && { has: (type) => match.rrtypes.includes(type), record: recordOf(match) };
  };
  const noCloserThan: Denial['noCloserThan'] = (name, encloser) => {
    let nextCloser = name;
    while (nextCloser !== '' && parentOf(nextCloser) !== encloser) nextCloser = parentOf(nextCloser);
    const hash = nsec3Hash(nextCloser, salt, iterations);
    const cover = links.find((link) => isBetween(compareNames, link.hash, hash, hashLabel(link.nextDomain)));
    return cover && { optOut: cover.flags === 1, record: recordOf(cover) };
  };
  return {
    noCloserThan,
    about(name) {
      for (let encloser = name; ; encloser = parentOf(encloser)) {
        const match = matchOf(encloser);
        if (match && encloser === name) return { exists: true, ...match };
        if (match) {
          const gap = handsOverNamesBelow(match.has) ? undefined : noCloserThan(name, encloser);
          return gap && { exists: false, encloser, ...gap };
        }
        if (encloser === zone || encloser === '') return undefined;
      }
    },
  };
}
