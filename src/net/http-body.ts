import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { type HttpResponse, NetworkFailure } from '../model/exchange.js';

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

export function mediaTypeOf({ headers }: Pick<HttpResponse, 'headers'>): string {
  const types = (headers['content-type'] ?? '').split(/,(?=\s*[\w.+-]+\/)/).map((type) => type.split(';')[0]);
  // Of a repeated header, the Fetch standard takes the last.
  return (types.at(-1) ?? '').trim().toLowerCase();
}
