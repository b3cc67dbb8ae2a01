import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { connect, isIPv6 } from 'node:net';
import { codeOf } from '../base/errors.js';
import { isReplyTo } from './dns-wire.js';
import type { HostPort } from './options.js';

/** The reply, or why there is none. */
export type ReplyOrCause = Buffer | string;

const NO_REPLY = 'no reply in time';

/** A socket is replaced after this many queries, so that a forger cannot settle on its port. */
const QUERIES_PER_SOCKET = 2000;

/** A full receive buffer drops replies, which looks like a silent resolver. */
const RECEIVE_BUFFER = 2 ** 20;

function describe(error: Error): string {
  return codeOf(error) === 'ECONNREFUSED' ? 'nothing listens there' : error.message;
}

/** Deadlines are looked at no more often than this, in milliseconds. */
const TIMER_GRAIN = 5;

export interface UdpExchange {
  query: Buffer;
  /** By `performance.now()`. */
  deadline: number;
  /** Called at the deadline. By giving a later one, it keeps the exchange open. */
  extend(): number | undefined;
  settle(reply: ReplyOrCause): void;
}

/** One connected UDP socket with many queries in flight. They share one timer, as nearly all are answered in time. */
export class UdpChannel {
  closed = false;
  private readonly socket: Socket;
  private readonly pending = new Map<number, UdpExchange>();
  private readonly unsent: Buffer[] = [];
  private timer?: NodeJS.Timeout;
  private alarm = Number.POSITIVE_INFINITY;
  private connected = false;
  private sent = 0;

  constructor({ host, port }: HostPort) {
    this.socket = createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER }).unref();
    this.socket.on('error', (error) => this.close(describe(error)));
    this.socket.on('message', (wire) => {
      const id = wire.length >= 2 ? wire.readUInt16BE(0) : -1;
      const waiting = this.pending.get(id);
      if (waiting && isReplyTo(waiting.query, wire)) this.settle(id, waiting, wire);
    });
    this.socket.once('connect', () => {
      this.connected = true;
      this.flush();
    });
    this.socket.connect(port, host);
  }

  get usable(): boolean {
    return !this.closed && this.sent < QUERIES_PER_SOCKET;
  }

  start(exchange: UdpExchange): void {
    let id = randomInt(0x10000);
    while (this.pending.has(id)) id = randomInt(0x10000);
    exchange.query.writeUInt16BE(id, 0);
    this.sent++;
    if (this.pending.set(id, exchange).size === 1) this.timer?.ref();
    if (exchange.deadline < this.alarm) this.setAlarm(exchange.deadline);
    // The queries of one turn of the event loop go together, which wakes the resolver only once.
    if (this.unsent.push(exchange.query) === 1) setImmediate(this.flush);
  }

  private readonly flush = (): void => {
    if (this.connected && !this.closed) for (const query of this.unsent.splice(0)) this.socket.send(query);
  };

  private settle(id: number, exchange: UdpExchange, reply: ReplyOrCause): void {
    this.pending.delete(id);
    if (this.pending.size === 0) {
      this.timer?.unref();
      if (!this.usable) this.close();
    }
    exchange.settle(reply);
  }

  private setAlarm(at: number): void {
    clearTimeout(this.timer);
    this.alarm = at;
    // Replies that have come are read first, however late this process is.
    this.timer = setTimeout(setImmediate, Math.max(TIMER_GRAIN, at - performance.now()), this.expire);
  }

  private readonly expire = (): void => {
    const now = performance.now();
    let next = Number.POSITIVE_INFINITY;
    for (const [id, exchange] of this.pending) {
      if (exchange.deadline <= now) exchange.deadline = exchange.extend() ?? now;
      if (exchange.deadline <= now) this.settle(id, exchange, NO_REPLY);
      else next = Math.min(next, exchange.deadline);
    }
    if (this.pending.size > 0) this.setAlarm(next);
    else this.alarm = Number.POSITIVE_INFINITY;
  };

  close(why = 'the run was stopped'): void {
    if (this.closed) return;
    this.closed = true;
    clearTimeout(this.timer);
    this.socket.close();
    for (const [id, exchange] of this.pending) this.settle(id, exchange, why);
  }
}

export function exchangeOverTcp({ host, port }: HostPort, query: Buffer, timeout: number): Promise<ReplyOrCause> {
  return new Promise((resolve) => {
    const settle = (attempt: ReplyOrCause): void => {
      clearTimeout(timer);
      socket.destroy();
      resolve(typeof attempt === 'string' ? `the reply was truncated, and over TCP: ${attempt}` : attempt);
    };
    const timer = setTimeout(settle, timeout, NO_REPLY);
    let received = Buffer.alloc(0);
    const socket = connect(port, host)
      .on('error', (error) => settle(describe(error)))
      .on('close', () => settle('the connection closed early'))
      .on('data', (chunk) => {
        received = Buffer.concat([received, chunk]);
        if (received.length < 2 || received.length < 2 + received.readUInt16BE(0)) return;
        const wire = received.subarray(2, 2 + received.readUInt16BE(0));
        settle(isReplyTo(query, wire) ? wire : 'the reply is for another question');
      });
    socket.write(Buffer.concat([Buffer.of(query.length >> 8, query.length & 0xff), query]));
  });
}
