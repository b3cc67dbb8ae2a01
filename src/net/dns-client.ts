import type { DnsOutcome, DnsQuestion } from '../model/exchange.js';
import { isPlainDenial } from './dns-denial.js';
import { exchangeOverTcp, type ReplyOrCause, UdpChannel } from './dns-sockets.js';
import { decodeMessage, encodeQuery, isConclusive, isTruncated, malformationOf } from './dns-wire.js';
import { formatHostPort, type HostPort } from './options.js';
import { Pacer } from './pacer.js';

/** The share of the timeout that each try gets. Every resolver has a turn. */
function triesAmong(resolvers: number): number[] {
  return resolvers > 3 || resolvers === 0 ? Array(resolvers).fill(1 / resolvers) : [1 / 7, 2 / 7, 4 / 7];
}

const CHANNELS_PER_RESOLVER = 8;

/** Replies that come to one socket together are read together. */
const RUN_ON_ONE_CHANNEL = 32;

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

/** One try, for a sweep, which would spend a fifth of its time on promises. */
export interface Sending {
  /** Of the resolver. */
  index: number;
  question: DnsQuestion;
  timeout: number;
  dnssec: boolean;
  /** Called when the timeout has passed with no reply. It may give a longer one. */
  onOverdue?(): number | undefined;
  done(tried: DnsTry): void;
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
  /** With those that have been replaced, and still wait for a reply. */
  private open: UdpChannel[] = [];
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

  get isPaced(): boolean {
    return this.pace !== undefined;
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

  send(index: number, question: DnsQuestion, timeout: number, dnssec = true): Promise<DnsTry> {
    return new Promise((done) => this.dispatch({ index, question, timeout, dnssec, done }));
  }

  /** One try. It goes on over TCP after a truncated reply, and without EDNS after FORMERR. */
  dispatch(sending: Sending, edns = true): void {
    const { index, timeout } = sending;
    const query = encodeQuery(sending.question, edns, sending.dnssec);
    const now = performance.now();
    let extensions = 0;
    const extend = (): number | undefined => (extensions++ === 0 ? now + (sending.onOverdue?.() ?? 0) : undefined);
    const settle = (reply: ReplyOrCause): void => {
      if (typeof reply === 'string' || !isTruncated(reply)) this.conclude(sending, reply, edns);
      else void this.overTcp(sending, query, edns);
    };
    if (this.closed) settle('the run was stopped');
    else this.channelTo(this.upstream(index)).start({ query, deadline: now + timeout, extend, settle });
  }

  private async overTcp(sending: Sending, query: Buffer, edns: boolean): Promise<void> {
    await this.turn(sending.index);
    this.conclude(sending, await exchangeOverTcp(this.upstream(sending.index).address, query, sending.timeout), edns);
  }

  private conclude(sending: Sending, reply: ReplyOrCause, edns: boolean): void {
    const { index } = sending;
    const tried = read(this.upstream(index).label, reply);
    if (!tried.miss) this.preferred = index % this.size;
    if (tried.miss !== 'FORMERR' || !edns) sending.done(tried);
    else void Promise.resolve(this.turn(index)).then(() => this.dispatch(sending, false));
  }

  private channelTo({ address, channels }: Upstream): UdpChannel {
    const slot = Math.floor(this.asked++ / RUN_ON_ONE_CHANNEL) % CHANNELS_PER_RESOLVER;
    if (channels[slot]?.usable) return channels[slot];
    channels[slot] = new UdpChannel(address);
    this.open = [...this.open.filter(({ closed }) => !closed), channels[slot]];
    return channels[slot];
  }

  close(): void {
    this.closed = true;
    for (const channel of this.open) channel.close();
  }
}
