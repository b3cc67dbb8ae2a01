import type { DnsOutcome, DnsQuestion } from '../model/exchange.js';
import { isPlainDenial } from './dns-denial.js';
import { exchangeOverTcp, type ReplyOrCause, UdpChannel } from './dns-sockets.js';
import { decodeMessage, encodeQuery, isConclusive, isTruncated, malformationOf } from './dns-wire.js';
import { formatHostPort, type HostPort } from './options.js';
import { Pacer } from './pacer.js';

/** The share of the timeout that each try gets. Every resolver has a turn. */
function triesAmong(resolvers: number): number[] {
  return resolvers > 3 ? Array(resolvers).fill(1 / resolvers) : [1 / 7, 2 / 7, 4 / 7];
}

const CHANNELS_PER_RESOLVER = 8;

interface Upstream {
  address: HostPort;
  label: string;
  channels: UdpChannel[];
}

/** `silences` holds why each resolver gave no reply. */
function unanswered(silences: Map<string, string>): DnsOutcome {
  const tried = [...silences].map(([resolver, why]) => `resolver ${resolver}: ${why}`).join('; ');
  const message = `${tried || 'no resolver is set'}; name one that works with --resolver`;
  return { resolver: [...silences.keys()].at(-1), failure: { code: 'dns-unanswered', message } };
}

/** A well-formed reply, with its response code when that is no answer, or else why there is none. */
function read(wire: ReplyOrCause): { wire: Buffer; error?: string } | string {
  if (typeof wire === 'string') return wire;
  if (isPlainDenial(wire)) return { wire };
  if (isTruncated(wire)) return 'the reply is truncated over TCP too';
  try {
    const { rcode } = decodeMessage(wire);
    return isConclusive(rcode) ? { wire } : { wire, error: rcode };
  } catch {
    return `malformed reply (${malformationOf(wire)})`;
  }
}

/** A stub resolver that hands back the reply's own bytes. */
export class DnsClient {
  private readonly resolvers: Upstream[];
  private readonly tries: number[];
  private readonly turn?: (resolver: string) => Promise<void>;
  private preferred = 0;
  private asked = 0;
  private closed = false;

  constructor(
    addresses: HostPort[],
    private readonly timeout: number,
    rate: number,
    sharedTurn?: (resolver: string) => Promise<void>,
  ) {
    this.resolvers = addresses.map((address) => ({ address, label: formatHostPort(address), channels: [] }));
    this.tries = triesAmong(addresses.length);
    const pacer = new Pacer(rate);
    if (rate > 0) this.turn = sharedTurn ?? ((resolver) => pacer.turn(resolver));
  }

  async ask(question: DnsQuestion): Promise<DnsOutcome> {
    let outcome: DnsOutcome | undefined;
    let silences: Map<string, string> | undefined;
    let edns = true;
    let index = this.preferred;
    for (let tried = 0; tried < this.tries.length; ) {
      const resolver = this.resolvers[index];
      if (!resolver) break;
      const query = encodeQuery(question, edns);
      const timeout = Math.ceil(this.timeout * (this.tries[tried] as number));
      if (this.turn) await this.turn(resolver.label);
      let attempt = this.closed ? 'the run was stopped' : await this.channelTo(resolver).exchange(query, timeout);
      if (typeof attempt !== 'string' && isTruncated(attempt)) {
        await this.turn?.(resolver.label);
        attempt = await exchangeOverTcp(resolver.address, query, timeout);
      }
      const reply = read(attempt);
      if (typeof reply === 'string') {
        silences ??= new Map();
        silences.set(resolver.label, reply);
      } else {
        outcome = { resolver: resolver.label, wire: reply.wire };
        if (!reply.error) {
          this.preferred = index;
          break;
        }
        if (reply.error === 'FORMERR' && edns) {
          edns = false;
          continue;
        }
      }
      index = (index + 1) % this.resolvers.length;
      tried++;
    }
    // A SERVFAIL says more than a silence.
    return outcome ?? unanswered(silences ?? new Map());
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
