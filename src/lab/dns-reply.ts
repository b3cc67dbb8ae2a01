import dnsPacket from 'dns-packet';
import { integers, nameToWire, readName } from '../net/dns-wire.js';
import type { Resolver } from './resolver.js';
import type { DnsFault } from './scenario.js';
import { recordTail, type WireRecord } from './zone-key.js';

const HEADER_BYTES = 12;
const RESPONSE = 0x8000;
const POINTER_TO_QUESTION = Buffer.of(0xc0, HEADER_BYTES);
const UDP_PAYLOAD = { plain: 512, edns: 1232 };
const TCP_PAYLOAD = 0xffff;
const RCODES = { noerror: 0, formerr: 1, servfail: 2, nxdomain: 3, notimp: 4, refused: 5 };

export interface DnsQuery {
  id: number;
  flags: number;
  name: string;
  type: string;
  /** As received, so that the reply keeps its case. */
  question: Buffer;
  edns?: dnsPacket.OptAnswer;
}

export function parseQuery(wire: Buffer): DnsQuery | undefined {
  try {
    const { id = 0, flags = 0, type, questions = [], additionals = [] } = dnsPacket.decode(wire);
    if (type !== 'query' || !questions[0] || questions.length > 1) return undefined;
    const { name, end } = readName(wire, HEADER_BYTES);
    const edns = additionals.find((record) => record.type === 'OPT');
    return { id, flags, name, type: questions[0].type, question: wire.subarray(HEADER_BYTES, end + 4), edns };
  } catch {
    return undefined;
  }
}

function encode(query: DnsQuery, flags: number, answers: WireRecord[] = [], authorities: WireRecord[] = []): Buffer {
  const echoed = query.flags & (dnsPacket.RECURSION_DESIRED | dnsPacket.CHECKING_DISABLED);
  const dnssecOk = query.edns?.flag_do ? dnsPacket.DNSSEC_OK : 0;
  return Buffer.concat([
    integers([query.id, 2], [RESPONSE | dnsPacket.RECURSION_AVAILABLE | echoed | flags, 2]),
    integers([1, 2], [answers.length, 2], [authorities.length, 2], [query.edns ? 1 : 0, 2]),
    query.question,
    ...[...answers, ...authorities].flatMap(({ name, type, rdata }) => [
      name === query.name ? POINTER_TO_QUESTION : nameToWire(name),
      recordTail(type, rdata),
    ]),
    ...(query.edns ? [integers([0, 1], [41, 2], [UDP_PAYLOAD.edns, 2], [dnssecOk, 4], [0, 2])] : []),
  ]);
}

function faultyReply(query: DnsQuery, fault: DnsFault): Buffer | undefined {
  switch (fault) {
    case 'silent':
      return undefined;
    case 'truncated':
      return encode(query, dnsPacket.TRUNCATED_RESPONSE);
    case 'mismatched':
      return encode({ ...query, question: Buffer.concat([nameToWire('other.test'), query.question.subarray(-4)]) }, 0);
    case 'malformed': {
      const record = { name: query.name, type: 'TXT', rdata: Buffer.from('\x09cut short') };
      return encode({ ...query, edns: undefined }, 0, [record]).subarray(0, -3);
    }
    default:
      return encode(query, RCODES[fault]);
  }
}

export function replyTo(query: DnsQuery, resolver: Resolver, transport: 'udp' | 'tcp'): Buffer | undefined {
  if (query.type === 'ANY' || query.type === 'RRSIG') return encode(query, RCODES.notimp);
  const { answers, authorities, nxdomain, fault } = resolver.resolve(query.name, query.type, !!query.edns?.flag_do);
  if (fault) return faultyReply(query, fault);
  const reply = encode(query, nxdomain ? RCODES.nxdomain : RCODES.noerror, answers, authorities);
  const offered = Math.max(UDP_PAYLOAD.plain, Math.min(query.edns?.udpPayloadSize ?? 0, UDP_PAYLOAD.edns));
  return reply.length > (transport === 'tcp' ? TCP_PAYLOAD : offered) ? faultyReply(query, 'truncated') : reply;
}
