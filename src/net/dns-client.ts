import type { DnsOutcome, DnsQuestion } from '../model/exchange.js';
import { isPlainDenial } from './dns-denial.js';
import { exchangeOverTcp, NO_REPLY, type ReplyOrCause, UdpChannel } from './dns-sockets.js';
import { decodeMessage, encodeQuery, isConclusive, isTruncated, malformationOf } from './dns-wire.js';
import { formatHostPort, type HostPort } from './options.js';
import { Pacer } from './pacer.js';

/** The share of the timeout that each try gets. Every resolver has a turn. */
function triesAmong(resolvers: number): number[] {
  return resolvers > 3 || resolvers === 0 ? Array(resolvers).fill(1 / resolvers) : [1 / 7, 2 / 7, 4 / 7];
}

const CHANNELS_PER_RESOLVER = 8;

interface Upstream {
  address: HostPort;
  label: string;
  channels: UdpChannel[];
}

/** What came of sending a question once. */
export interface DnsTry {
  resolver: string;
  /** A well-formed reply. */
  wire?: Buffer;
  /** Not set for an answer. Otherwise the reply's response code, or why there is no reply. */
  miss?: string;
}

/** The outcome of a question's tries, of which only the last can be an answer. A SERVFAIL says more than a silence. */
export function outcomeOf(tries: DnsTry[]): DnsOutcome {
  const replied = tries.findLast(({ wire }) => wire);
  if (replied) return { resolver: replied.resolver, wire: replied.wire };
  const silences = new Map(tries.map(({ resolver, miss }) => [resolver, miss]));
  const tried = [...silences].map(([resolver, why]) => `resolver ${resolver}: ${why}`).join('; ');
  const message = `${tried || 'no resolver is set'}; name one that works with --resolver`;
  return { resolver: [...silences.keys()].at(-1), failure: { code: 'dns-unanswered', message } };
}

function read(resolver: string, wire: ReplyOrCause): DnsTry {
  if (typeof wire === 'string') return { resolver, miss: wire };
  if (isPlainDenial(wire)) return { resolver, wire };
  if (isTruncated(wire)) return { resolver, miss: 'the reply is truncated over TCP too' };
  try {
    const { rcode } = decodeMessage(wire);
    return isConclusive(rcode) ? { resolver, wire } : { resolver, wire, miss: rcode };
  } catch {
    return { resolver, miss: `malformed reply (${malformationOf(wire)})` };
  }
}

/** A stub resolver that hands back the reply's own bytes. Resolvers are numbered, and the numbers wrap around. */
export class DnsClient {
  /** The milliseconds that each try of a question gets. */
  readonly timeouts: number[];
  /** The resolver that answered last. */
  preferred = 0;
  private readonly resolvers: Upstream[];
  private readonly pace?: (resolver: string) => Promise<void>;
  private asked = 0;
  private closed = false;

  constructor(addresses: HostPort[], timeout: number, rate: number, sharedTurn?: (resolver: string) => Promise<void>) {
    this.resolvers = addresses.map((address) => ({ address, label: formatHostPort(address), channels: [] }));
    this.timeouts = triesAmong(addresses.length).map((share) => Math.ceil(timeout * share));
    const pacer = new Pacer(rate);
    if (rate > 0) this.pace = sharedTurn ?? ((resolver) => pacer.turn(resolver));
  }

  get size(): number {
    return this.resolvers.length;
  }

  async ask(question: DnsQuestion): Promise<DnsOutcome> {
    const tries: DnsTry[] = [];
    let index = this.preferred;
    for (const timeout of this.timeouts) {
      if (this.pace) await this.turn(index);
      const tried = await this.send(index++, question, timeout);
      tries.push(tried);
      if (!tried.miss) break;
    }
    return outcomeOf(tries);
  }

  private upstream(index: number): Upstream {
    return this.resolvers[index % this.size] as Upstream;
  }

  /** The wait that must come before `send`, if there is a rate. */
  turn(index: number): Promise<void> | undefined {
    return this.pace?.(this.upstream(index).label);
  }

  /** A try that has had no reply so far. */
  silence(index: number): DnsTry {
    return { resolver: this.upstream(index).label, miss: NO_REPLY };
  }

  /** One try. It goes on over TCP after a truncated reply, and without EDNS after FORMERR. */
  async send(index: number, question: DnsQuestion, timeout: number, dnssec = true): Promise<DnsTry> {
    const resolver = this.upstream(index);
    for (let edns = true; ; edns = false) {
      const query = encodeQuery(question, edns, dnssec);
      let reply = this.closed ? 'the run was stopped' : await this.channelTo(resolver).exchange(query, timeout);
      if (typeof reply !== 'string' && isTruncated(reply)) {
        await this.turn(index);
        reply = await exchangeOverTcp(resolver.address, query, timeout);
      }
      const tried = read(resolver.label, reply);
      if (!tried.miss) this.preferred = index % this.size;
      if (tried.miss !== 'FORMERR' || !edns) return tried;
      await this.turn(index);
    }
  }

  private channelTo({ address, channels }: Upstream): UdpChannel {
    const slot = this.asked++ % CHANNELS_PER_RESOLVER;
    const channel = channels[slot]?.usable ? channels[slot] : new UdpChannel(address);
    channels[slot] = channel;
    return channel;
  }

  close(): void {
    this.closed = true;
    for (const { channels } of this.resolvers) for (const channel of channels) channel?.close();
  }
}
