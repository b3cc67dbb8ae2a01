import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { prettyJson } from '../base/files.js';
import { mergeMembers } from './json-edits.js';
import type { Reply } from './scenario.js';

const DRIP_INTERVAL = 100;
const BOMB_MEBIBYTES = 256;

const spaces = (count: number): Buffer => Buffer.alloc(Math.max(0, count), ' ');

let bomb: Buffer | undefined;

/** Gzip members may follow one another, so one mebibyte is compressed and repeated. */
function gzipBomb(): Buffer {
  bomb ??= Buffer.concat(Array(BOMB_MEBIBYTES).fill(gzipSync(spaces(2 ** 20))));
  return bomb;
}

function contentOf({ json, body, base64 }: Reply): Buffer {
  if (json !== undefined) return Buffer.from(prettyJson(json));
  return base64 === undefined ? Buffer.from(body ?? '') : Buffer.from(base64, 'base64');
}

/** The bytes that a client has after decompression. */
export function bodyOf(reply: Reply): Buffer {
  const content = Buffer.concat([Buffer.from(reply.bom ? '\uFEFF' : ''), contentOf(reply)]);
  return Buffer.concat([content, spaces((reply.padTo ?? 0) - content.length)]);
}

function mediaTypeFor(reply: Reply, body: Buffer, path: string): string {
  const start = body.toString('utf8', 0, 64).trimStart();
  if (start.startsWith('<')) return 'text/html';
  return reply.json !== undefined || /^[{[]/.test(start) || path.endsWith('.json') ? 'application/json' : 'text/plain';
}

/** Writes for as long as the client stays. */
function drip(res: ServerResponse, write: (count: number) => void): void {
  let count = 0;
  const timer = setInterval(() => write(count++), DRIP_INTERVAL);
  res.on('close', () => clearInterval(timer));
}

function* withoutEnd(start: Buffer): Generator<Buffer> {
  yield start;
  for (const filler = spaces(2 ** 16); ; ) yield filler;
}

/** The ways in which a reply can go wrong on its way. */
export const DELIVERIES = {
  hang: () => {},
  drip: (res, body) => drip(res, (count) => res.write(Buffer.of(body[count] ?? 0x20))),
  'drip-headers': (res) => drip(res, (count) => res.socket?.write(count ? 'a' : 'HTTP/1.1 200 OK\r\nx-drip: ')),
  endless: (res, body) => Readable.from(withoutEnd(body)).pipe(res),
  'cut-off': (res, body) => {
    res.setHeader('content-length', Math.max(body.length, 1));
    res.write(body.subarray(0, body.length >> 1), () => res.socket?.end());
  },
  'gzip-bomb': (res) => res.setHeader('content-encoding', 'gzip').end(gzipBomb()),
  'bad-gzip': (res) => res.setHeader('content-encoding', 'gzip').end('this is not gzip'),
  reset: (res) => res.destroy(),
  'not-http': (res) => res.socket?.end('220 mail ready\r\n'),
} satisfies Record<string, (res: ServerResponse, body: Buffer) => void>;

export async function sendReply(res: ServerResponse, reply: Reply, path: string): Promise<void> {
  if (reply.delay) await sleep(reply.delay, undefined, { ref: false });
  if (res.destroyed) return;
  const body = bodyOf(reply);
  const defaults = {
    'content-type': mediaTypeFor(reply, body, path),
    'content-encoding': reply.gzip ? 'gzip' : null,
    location: reply.redirect ?? null,
  };
  const own = Object.entries(reply.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  for (const [name, value] of Object.entries(mergeMembers(defaults, Object.fromEntries(own)))) {
    // Node writes header values as Latin-1; servers send UTF-8.
    const values = [value].flat().map((text) => Buffer.from(String(text)).toString('latin1'));
    res.setHeader(name, values);
  }
  res.statusCode = reply.status ?? (reply.redirect === undefined ? 200 : 302);
  const sent = reply.gzip ? gzipSync(body) : body;
  if (reply.fault) DELIVERIES[reply.fault](res, sent);
  else res.end(sent);
}
