import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { looksLikeHtml } from '../model/document.js';
import { type HttpRequest, type HttpResponse, NetworkFailure } from '../model/exchange.js';
import { CHALLENGE_BYTES } from './challenge.js';

export const ACCEPT_ENCODING = 'gzip, br';

const DECODERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** Stands for a body that passed its cap. */
export class Oversized extends Error {
  /** What came before the cap, when that was asked for. */
  start = Buffer.alloc(0);
}

/**
 * The decompressed body, chunk by chunk. Both sizes are counted here, as zlib streams ignore `maxOutputLength`.
 * `received` is kept up to date with the size before decompression.
 */
export async function* decodedChunks(
  raw: Readable,
  encoding: string,
  maxBytes: number,
  received = { bytes: 0 },
): AsyncGenerator<Buffer> {
  const coding = encoding.trim().toLowerCase();
  const decoder = DECODERS.get(coding)?.();
  let transportError: unknown;
  raw.on('error', (error) => {
    transportError = error;
    decoder?.destroy(error);
  });
  if (decoder) {
    raw.pipe(decoder);
    raw.on('data', (chunk: Buffer) => {
      received.bytes += chunk.length;
      if (received.bytes > 2 * maxBytes) decoder.destroy(new Oversized());
    });
  }
  let bytes = 0;
  try {
    // Clients pass an unknown coding through, and so do we: object stores often say "utf-8" here.
    for await (const chunk of decoder ?? raw) {
      bytes += chunk.length;
      if (!decoder) received.bytes = bytes;
      yield bytes > maxBytes ? chunk.subarray(0, maxBytes - bytes) : chunk;
      if (bytes > maxBytes) throw new Oversized();
    }
  } catch (error) {
    if (!decoder || error instanceof Oversized || error === transportError) throw error;
    if (received.bytes === 0) return;
    throw new NetworkFailure('bad-compression', `the body is labelled Content-Encoding: ${coding}, but is not`);
  } finally {
    raw.destroy();
  }
}

/** Up to this much of a page is read and thrown away, which costs both sides less than a new connection. */
const DRAINED_BYTES = 512 * 1024;

export interface Body extends Pick<HttpResponse, 'body' | 'skimmed'> {
  /** The rest has not been read, so the connection can carry no more. */
  isAbandoned?: boolean;
}

/** `promised` is the length that the head of the reply gives, or 0. */
export async function bodyOf(
  chunks: AsyncIterable<Buffer>,
  { keepsStart, skims }: HttpRequest,
  promised: number,
): Promise<Body> {
  const parts: Buffer[] = [];
  let size = 0;
  let isPage: boolean | undefined;
  // Through text, so that it does not end in half a character.
  const start = (): Body => ({ body: Buffer.from(Buffer.concat(parts).toString()), skimmed: true });
  try {
    for await (const chunk of chunks) {
      if (!isPage) parts.push(chunk);
      size += chunk.length;
      // As much is kept as tells a bot filter's page from the site's own.
      if (skims && size > CHALLENGE_BYTES) isPage ??= looksLikeHtml(Buffer.concat(parts, 500).toString());
      if (isPage && Math.max(size, promised) >= DRAINED_BYTES) return { ...start(), isAbandoned: true };
    }
  } catch (error) {
    if (keepsStart && error instanceof Oversized) error.start = Buffer.concat(parts);
    throw error;
  }
  return isPage ? start() : { body: Buffer.concat(parts) };
}

export function mediaTypeOf({ headers }: Pick<HttpResponse, 'headers'>): string {
  const types = (headers['content-type'] ?? '').split(/,(?=\s*[\w.+-]+\/)/).map((type) => type.split(';')[0]);
  // Of a repeated header, the Fetch standard takes the last.
  return (types.at(-1) ?? '').trim().toLowerCase();
}
