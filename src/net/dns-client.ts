import { isPlainDenial } from './dns-denial.js';
import { type Attempt, exchangeOverTcp, UdpChannel } from './dns-sockets.js';
import { decodeMessage, encodeQuery, isConclusive, isTruncated, malformationOf } from './dns-wire.js';
import { formatHostPort, type HostPort } from './options.js';
import { Pacer } from './pacer.js';
import type { DnsOutcome, DnsQuestion } from './transport.js';

/** The share of the timeout that each try gets. */
const TRIES = [1 / 7, 2 / 7, 4 / 7];
const CHANNELS_PER_RESOLVER = 8;

interface Resolver {
  address: HostPort;
  label: string;
  channels: UdpChannel[];
}

const NO_RESOLVER: DnsOutcome = { failure: { code: 'dns-unanswered', message: 'no resolver is set; give --resolver' } };

/** A well-formed reply, with its response code when that is no answer, or else why there is none. */
function read(wire: Attempt): { wire: Buffer; error?: string } | string {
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
  private readonly resolvers: Resolver[];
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
    const pacer = new Pacer(rate);
    if (pacer.limits) this.turn = sharedTurn ?? ((resolver) => pacer.turn(resolver));
  }

  async ask(question: DnsQuestion): Promise<DnsOutcome> {
    let outcome = NO_RESOLVER;
    let edns = true;
    let index = this.preferred;
    for (const share of TRIES) {
      const resolver = this.resolvers[index];
      if (!resolver) break;
      const query = encodeQuery(question, edns);
      const timeout = Math.ceil(this.timeout * share);
      if (this.turn) await this.turn(resolver.label);
      let attempt = this.closed ? 'the run was stopped' : await this.channelTo(resolver).exchange(query, timeout);
      if (typeof attempt !== 'string' && isTruncated(attempt)) {
        await this.turn?.(resolver.label);
        attempt = await exchangeOverTcp(resolver.address, query, timeout);
      }
      const reply = read(attempt);
      if (typeof reply === 'string') {
        const message = `resolver ${resolver.label}: ${reply}`;
        // An earlier SERVFAIL says more than a later silence.
        if (!outcome.wire) outcome = { resolver: resolver.label, failure: { code: 'dns-unanswered', message } };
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
    }
    return outcome;
  }

  private channelTo({ address, channels }: Resolver): UdpChannel {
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
