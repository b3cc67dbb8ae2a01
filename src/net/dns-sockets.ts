import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { connect, isIPv6 } from 'node:net';
import { codeOf } from '../base/errors.js';
import { isReplyTo } from './dns-wire.js';
import type { HostPort } from './options.js';

/** The reply, or why there is none. */
export type ReplyOrCause = Buffer | string;

export const NO_REPLY = 'no reply in time';

/** A socket is replaced after this many queries, so that a forger cannot settle on its port. */
const QUERIES_PER_SOCKET = 2000;

/** A full receive buffer drops replies, which looks like a silent resolver. */
const RECEIVE_BUFFER = 2 ** 20;

function describe(error: Error): string {
  return codeOf(error) === 'ECONNREFUSED' ? 'nothing listens there' : error.message;
}

/** One connected UDP socket with many queries in flight. */
export class UdpChannel {
  private readonly socket: Socket;
  private readonly pending = new Map<number, { query: Buffer; settle: (attempt: ReplyOrCause) => void }>();
  private connected = false;
  private closed = false;
  private sent = 0;

  constructor({ host, port }: HostPort) {
    this.socket = createSocket({ type: isIPv6(host) ? 'udp6' : 'udp4', recvBufferSize: RECEIVE_BUFFER }).unref();
    this.socket.on('error', (error) => this.close(describe(error)));
    this.socket.on('message', (wire) => {
      const waiting = wire.length >= 2 ? this.pending.get(wire.readUInt16BE(0)) : undefined;
      if (waiting && isReplyTo(waiting.query, wire)) waiting.settle(wire);
    });
    this.socket.once('connect', () => {
      this.connected = true;
      for (const { query } of this.pending.values()) this.socket.send(query);
    });
    this.socket.connect(port, host);
  }

  get usable(): boolean {
    return !this.closed && this.sent < QUERIES_PER_SOCKET;
  }

  exchange(query: Buffer, timeout: number): Promise<ReplyOrCause> {
    let id = randomInt(0x10000);
    while (this.pending.has(id)) id = randomInt(0x10000);
    query.writeUInt16BE(id, 0);
    this.sent++;
    return new Promise((resolve) => {
      const settle = (attempt: ReplyOrCause): void => {
        clearTimeout(timer);
        this.pending.delete(id);
        if (!this.usable && this.pending.size === 0) this.close();
        resolve(attempt);
      };
      const timer = setTimeout(settle, timeout, NO_REPLY);
      this.pending.set(id, { query, settle });
      if (this.connected) this.socket.send(query);
    });
  }

  close(why = 'the run was stopped'): void {
    if (this.closed) return;
    this.closed = true;
    this.socket.close();
    for (const { settle } of this.pending.values()) settle(why);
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
