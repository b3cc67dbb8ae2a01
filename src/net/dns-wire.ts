import dnsPacket from 'dns-packet';
import { messageOf } from '../base/errors.js';
import { remember } from '../base/values.js';
import type { DnsOutcome, DnsQuestion } from '../model/exchange.js';

/** Names are lower case with no final dot. A byte that would be ambiguous is written `\DDD`, as in zone files. */
export interface DnsRecord {
  name: string;
  type: string;
  /** As received. Signatures are checked over these bytes, not over a re-encoding. */
  rdata: Buffer;
  /** The name inside a CNAME, DNAME, SRV, NSEC or RRSIG record, decompressed. */
  target?: string;
  /** Of a TXT record: the seconds for which it may still be cached. */
  ttl?: number;
}

export interface DnsMessage {
  rcode: string;
  answers: DnsRecord[];
  authorities: DnsRecord[];
  /** Whether the DO bit came back, as it does from a resolver that passes DNSSEC records on (RFC 3225). */
  dnssecOk: boolean;
}

export const TYPE_CODES: Record<string, number> = {
  A: 1,
  NS: 2,
  CNAME: 5,
  SOA: 6,
  TXT: 16,
  AAAA: 28,
  SRV: 33,
  DNAME: 39,
  DS: 43,
  RRSIG: 46,
  NSEC: 47,
  DNSKEY: 48,
  NSEC3: 50,
  TLSA: 52,
  NXNAME: 128,
};
export const TYPE_NAMES = new Map(Object.entries(TYPE_CODES).map(([name, code]) => [code, name]));
const RCODES = ['NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED'];
const NAME_OFFSETS: Record<string, number> = { CNAME: 0, DNAME: 0, NSEC: 0, SRV: 6, RRSIG: 18 };
const SHORTEST_RDATA: Record<string, number> = { DS: 4, DNSKEY: 4, TLSA: 3, NSEC3: 6 };
const ADDRESS_BYTES: Record<string, number> = { A: 4, AAAA: 16 };
export const OPT = 41;
export const HEADER_BYTES = 12;
export const CLASS_IN = 1;
export const LONGEST_NAME = 253;
const DOT = 0x2e;

/** The size that avoids IP fragmentation, from DNS Flag Day 2020. */
const UDP_PAYLOAD = 1232;

/** dns-packet's encoder does not validate, and would send a corrupt question for any other name. */
export function isAskable(name: string): boolean {
  return name === '' || (name.length <= LONGEST_NAME && /^[\w*-]{1,63}(?:\.[\w*-]{1,63})*$/.test(name));
}

/** CD and DO are set: we validate for ourselves, so a resolver must hand over even bogus data with its signatures. */
function rootQuery(type: DnsQuestion['type'], edns: boolean, dnssec: boolean): Buffer {
  const opt = { type: 'OPT', name: '.', udpPayloadSize: UDP_PAYLOAD, flags: dnssec ? dnsPacket.DNSSEC_OK : 0 };
  return dnsPacket.encode({
    type: 'query',
    flags: dnsPacket.RECURSION_DESIRED | dnsPacket.CHECKING_DISABLED,
    questions: [{ name: '.', type }],
    additionals: edns ? [opt as dnsPacket.OptAnswer] : [],
  });
}

const ROOT_QUERIES = {
  dnssec: new Map<string, Buffer>(),
  edns: new Map<string, Buffer>(),
  plain: new Map<string, Buffer>(),
};

/** The name, which `isAskable`, is spliced into a query for the root. A sweep would spend a tenth of its time encoding. */
export function encodeQuery({ name, type }: DnsQuestion, edns: boolean, dnssec = true): Buffer {
  const roots = !edns ? ROOT_QUERIES.plain : dnssec ? ROOT_QUERIES.dnssec : ROOT_QUERIES.edns;
  const root = remember(roots, type, () => rootQuery(type, edns, dnssec));
  const added = name === '' ? 0 : name.length + 1;
  const query = Buffer.allocUnsafe(root.length + added);
  for (let index = 0; index < root.length; index++)
    query[index < HEADER_BYTES ? index : index + added] = root[index] as number;
  // Backwards, so that each label's length is known on reaching the place before it.
  for (let index = added - 1, length = 0; index >= 0; index--) {
    const byte = index === 0 ? DOT : name.charCodeAt(index - 1);
    const isBoundary = byte === DOT;
    query[HEADER_BYTES + index] = isBoundary ? length : byte;
    length = isBoundary ? 0 : length + 1;
  }
  return query;
}

export function isTruncated(wire: Buffer): boolean {
  return (wire.readUInt16BE(2) & dnsPacket.TRUNCATED_RESPONSE) !== 0;
}

/** `upperBits` come from the OPT record. Without them, BADVERS would read as NOERROR. */
export function rcodeOf(wire: Buffer, upperBits = 0): string {
  const code = (upperBits << 4) | (wire.readUInt8(3) & 0xf);
  return RCODES[code] ?? `RCODE${code}`;
}

/** Whether a packet is the reply to this query: same id, same question. An error or truncation may leave the question out. */
export function isReplyTo(query: Buffer, wire: Buffer): boolean {
  if (wire.length < HEADER_BYTES || wire.readUInt16BE(0) !== query.readUInt16BE(0)) return false;
  if (wire.readUInt8(2) >> 3 !== 0b10000) return false;
  if (wire.readUInt16BE(4) !== 1) {
    return wire.readUInt16BE(4) === 0 && (isTruncated(wire) || !isConclusive(rcodeOf(wire)));
  }
  let index = HEADER_BYTES;
  for (; query[index] !== 0; index++) {
    if (lowerCase(wire[index] as number) !== lowerCase(query[index] as number)) return false;
  }
  return (
    wire.length >= index + 5 && wire[index] === 0 && wire.readUInt32BE(index + 1) === query.readUInt32BE(index + 1)
  );
}

const lowerCase = (byte: number): number => (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte);

export function isConclusive(rcode: string): boolean {
  return rcode === 'NOERROR' || rcode === 'NXDOMAIN';
}

/** Whether the resolver said what is there, or that nothing is. */
export function isAnswered({ wire }: DnsOutcome): boolean {
  return wire !== undefined && isConclusive(rcodeOf(wire));
}

/** Checks the name at `start`, and returns where it ends. Its labels are read only when there is a place for them. */
export function passName(wire: Buffer, start: number, labels?: string[]): number {
  let end: number | undefined;
  let floor = start;
  let total = 0;
  for (let offset = start; ; ) {
    const length = wire.readUInt8(offset);
    if (length === 0) return end ?? offset + 1;
    if (length >= 0xc0) {
      end ??= offset + 2;
      offset = wire.readUInt16BE(offset) & 0x3fff;
      if (offset >= floor) throw new Error('a name points forwards or at itself');
      floor = offset;
      continue;
    }
    total += length + 1;
    if (length > 63 || total > 254) throw new Error('a name or label is too long');
    labels?.push(wire.toString('latin1', offset + 1, offset + 1 + length));
    offset += length + 1;
  }
}

const AMBIGUOUS = /[^\w*-]/;

function escaped(label: string): string {
  if (!AMBIGUOUS.test(label)) return label;
  return label.replace(new RegExp(AMBIGUOUS, 'g'), (byte) => `\\${String(byte.charCodeAt(0)).padStart(3, '0')}`);
}

/** dns-packet reads labels as UTF-8 and cannot tell a dot inside one from a boundary; DNSSEC needs the exact bytes. */
export function readName(wire: Buffer, start: number): { name: string; end: number } {
  const labels: string[] = [];
  const end = passName(wire, start, labels);
  return { name: labels.map(escaped).join('.').toLowerCase(), end };
}

export function labelsOf(name: string): Buffer[] {
  const unescaped = (label: string): string => label.replace(/\\(\d{3})/g, (_, code) => String.fromCharCode(+code));
  return name === '' ? [] : name.split('.').map((label) => Buffer.from(unescaped(label), 'latin1'));
}

export function nameToWire(name: string): Buffer {
  return Buffer.concat([...labelsOf(name).flatMap((label) => [Buffer.of(label.length), label]), Buffer.of(0)]);
}

/** Unsigned integers, each with its width in bytes. */
export function integers(...fields: [value: number, bytes: number][]): Buffer {
  const buffer = Buffer.alloc(fields.reduce((total, [, bytes]) => total + bytes, 0));
  fields.reduce((offset, [value, bytes]) => buffer.writeUIntBE(value, offset, bytes), 0);
  return buffer;
}

/** The character-strings of a TXT record, as bytes: one character can straddle two of them. */
export function stringsOf({ rdata }: DnsRecord): Buffer[] {
  return decodeRdata('TXT', rdata) as Buffer[];
}

export function addressOf({ type, rdata }: DnsRecord): string {
  return decodeRdata(type, rdata) as string;
}

export function decodeRdata(type: string, rdata: Buffer): unknown {
  const { record } = dnsPacket as unknown as { record(type: string): { decode(bytes: Buffer): unknown } };
  return record(type).decode(Buffer.concat([Buffer.of(rdata.length >> 8, rdata.length & 0xff), rdata]));
}

/** Throws on a malformed message. dns-packet's own decoder accepts one that is cut inside its last record. */
export function decodeMessage(wire: Buffer): DnsMessage {
  let offset = HEADER_BYTES;
  for (let left = wire.readUInt16BE(4); left > 0; left--) offset = passName(wire, offset) + 4;
  if (offset > wire.length) throw new Error('the message ends inside its question');
  let edns = 0;

  const readSection = (count: number): DnsRecord[] => {
    const records: DnsRecord[] = [];
    for (let left = count; left > 0; left--) {
      const { name, end } = readName(wire, offset);
      const type = TYPE_NAMES.get(wire.readUInt16BE(end));
      const start = end + 10;
      offset = start + wire.readUInt16BE(end + 8);
      if (offset > wire.length) throw new Error('the message ends inside a record');
      if (wire.readUInt16BE(end) === OPT) edns = wire.readUInt32BE(end + 4);
      if (!type || wire.readUInt16BE(end + 2) !== CLASS_IN) continue;
      const record: DnsRecord = { name, type, rdata: wire.subarray(start, offset) };
      const { length } = record.rdata;
      if (length < (SHORTEST_RDATA[type] ?? 0) || length !== (ADDRESS_BYTES[type] ?? length)) {
        throw new Error(`the ${type} record has the wrong length`);
      }
      if (type === 'TXT') {
        stringsOf(record);
        record.ttl = wire.readInt32BE(end + 4);
      }
      if (type === 'NSEC3') decodeRdata(type, record.rdata);
      const nameOffset = NAME_OFFSETS[type];
      if (nameOffset !== undefined) record.target = readName(wire.subarray(0, offset), start + nameOffset).name;
      records.push(record);
    }
    return records;
  };
  const [answers = [], authorities = []] = [6, 8, 10].map((countAt) => readSection(wire.readUInt16BE(countAt)));
  return { rcode: rcodeOf(wire, edns >>> 24), answers, authorities, dnssecOk: (edns & dnsPacket.DNSSEC_OK) !== 0 };
}

/** Why `decodeMessage` would throw, if it would. */
export function malformationOf(wire: Buffer): string | undefined {
  try {
    decodeMessage(wire);
    return undefined;
  } catch (error) {
    return error instanceof RangeError ? 'it ends early' : messageOf(error);
  }
}

/** A resolver that claims authority has answered from its own data, such as a local zone or a block list. */
export function isResolversOwn(wire: Buffer): boolean {
  const flags = dnsPacket.AUTHORITATIVE_ANSWER | dnsPacket.RECURSION_AVAILABLE;
  return (wire.readUInt16BE(2) & flags) === flags;
}
