import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UsageError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { describeLimit, LIMITS, type LimitName } from '../../base/limits.js';
import { plural } from '../../base/values.js';
import type { GuardedFetcher } from '../../net/guarded-fetch.js';
import { Network } from '../../net/network.js';
import type { NetworkOptions } from '../../net/options.js';
import { type CrawlOptions, type Notify, numbersIn } from '../options.js';
import { retryAfterOf } from '../politeness/holds.js';
import type { ListFile } from './unpack.js';

export type DownloadOptions = NetworkOptions & Pick<CrawlOptions, 'signal'>;

const RESENDS = 5;
const LONGEST_WAIT = 120_000;

/** Without its query, which may hold a key. */
export const labelOf = (url: URL): string => url.origin + url.pathname.replace(/^\/$/, '');

interface Reply {
  url: string;
  /** Set when it was sent with a content coding, which has been undone. */
  wasDecoded: boolean;
  chunks: AsyncIterable<Uint8Array>;
}

/** Fetches from the server of one list, through the resolver, address guard, proxy and trust store of the crawl. */
export class ListServer {
  constructor(
    private readonly fetch: typeof globalThis.fetch,
    private readonly options: DownloadOptions,
    private readonly notify: Notify,
  ) {}

  /** A list may take as long as it likes, but not be silent for `--timeout`. Reading fails if the body is not whole. */
  async get(url: URL, limit: LimitName, resends = 0): Promise<Reply> {
    const { timeout } = numbersIn(this.options);
    const stop = new AbortController();
    const silence = new Error(`the server sent nothing for ${timeout} s (--timeout)`);
    const timer = setTimeout(() => stop.abort(silence), timeout * 1000).unref();
    const signal = AbortSignal.any([stop.signal, this.options.signal ?? stop.signal]);
    const response = await this.fetch(url, { signal, headers: { 'accept-encoding': 'identity' } });
    const { status, headers, body } = response;
    if (status !== 200) {
      stop.abort();
      const asked = retryAfterOf({ headers: Object.fromEntries(headers) });
      const wait = asked ?? 1000 * 2 ** resends;
      if (![429, 502, 503, 504].includes(status) || wait > LONGEST_WAIT || resends === RESENDS) {
        const when = asked ? `, and asks for a wait of ${Math.ceil(asked / 1000)} s` : '';
        throw new Error(`the server answered ${status}${when}`);
      }
      this.notify(`${url.origin} answered ${status}; asking again in ${plural(Math.ceil(wait / 1000), 'second')}`);
      await sleep(wait, undefined, { signal: this.options.signal });
      return this.get(url, limit, resends + 1);
    }
    async function* chunks(): Reply['chunks'] {
      let bytes = 0;
      try {
        for await (const chunk of body ?? []) {
          timer.refresh();
          bytes += chunk.length;
          if (bytes > LIMITS[limit]) throw new UsageError(`it is over ${describeLimit(limit)}`);
          yield chunk;
        }
      } catch (error) {
        throw error instanceof TypeError ? new Error(`the reply was cut short after ${plural(bytes, 'byte')}`) : error;
      } finally {
        clearTimeout(timer);
      }
    }
    const isFramed = headers.has('content-length') || headers.has('transfer-encoding');
    if (!isFramed && limit === 'listBytes' && !/\.(?:gz|zip)$/i.test(url.pathname)) {
      throw new Error('the server does not say where the reply ends, so a short list could pass; download it yourself');
    }
    return { url: response.url, wasDecoded: headers.has('content-encoding'), chunks: chunks() };
  }
}

/** Writes a list into `file`, and gives the name that tells its packing and format. */
export type Fetch = (server: ListServer, url: URL, file: FileHandle) => Promise<string>;

export const fetchFile: Fetch = async (server, url, file) => {
  const reply = await server.get(url, 'listBytes');
  for await (const chunk of reply.chunks) await file.appendFile(chunk);
  const name = /\.(?:gz|zip|zone|jsonl?|csv|txt)$/i.test(url.pathname) ? url.pathname : new URL(reply.url).pathname;
  return reply.wasDecoded ? name.replace(/\.gz$/i, '') : name;
};

/**
 * To disk first: a zip is read from its end, and no transaction should wait for a server. The file has no name, so it
 * goes when it is closed or the process dies.
 */
export async function download(
  url: URL,
  fetchInto: Fetch,
  options: DownloadOptions,
  notify: Notify,
): Promise<ListFile & { source: FileHandle }> {
  const label = labelOf(url);
  notify(`downloading ${label}`);
  const network = new Network(options);
  let fetcher: GuardedFetcher | undefined;
  let file: FileHandle | undefined;
  try {
    const path = join(tmpdir(), `assay-list-${randomUUID()}`);
    file = await open(path, 'wx+', 0o600);
    await unlink(path);
    fetcher = await network.fetcher(async () => (question) => network.dns.ask(question), url.origin);
    const server = new ListServer(fetcher.fetchWith(url.origin, {}), options, notify);
    return { label, name: await fetchInto(server, url, file), source: file };
  } catch (error) {
    await file?.close();
    options.signal?.throwIfAborted();
    if (error instanceof Error && 'syscall' in error) throw fileError('keep', `${label} in ${tmpdir()}`, error);
    throw new UsageError(`cannot download ${label}: ${messageOf(error)}`);
  } finally {
    await fetcher?.close();
    network.close();
  }
}
