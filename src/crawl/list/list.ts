import { statSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { isIP } from 'node:net';
import { UsageError } from '../../base/errors.js';
import { digestOfFile, fileError } from '../../base/files.js';
import { parseUrl } from '../../base/names.js';
import { siteOf } from '../../base/registrable.js';
import { maskSecrets, quote } from '../../base/secrets.js';
import { parseTarget } from '../../base/target.js';
import { plural, sha256 } from '../../base/values.js';
import { PROTOCOLS, protocolOf } from '../../protocols/index.js';
import type { CrawlOptions, Notify } from '../options.js';
import { type DownloadOptions, download, fetchFile, labelOf } from './download.js';
import type { Entries, Reading } from './entry.js';
import { fetchDirectory } from './registry.js';
import { givenEntries, textEntries } from './text.js';
import { type ListFile, unpack } from './unpack.js';
import { zoneEntries } from './zone.js';

/** The path or URL of a list (`-` for standard input), or the entries themselves. */
export type ListSource = string | Iterable<string> | AsyncIterable<string>;

type ListOptions = DownloadOptions & Pick<CrawlOptions, 'moreLists' | 'column' | 'listFormat' | 'registrable'>;

export const LIST_FORMATS = [
  'text',
  'zone',
  'json',
  ...PROTOCOLS.flatMap(({ id, directory }) => (directory ? id : [])),
];

const UNUSABLE_SHOWN = 20;

function formatOf(name: string): string {
  if (/\.zone$/i.test(name)) return 'zone';
  return /\.(?:jsonl?|ndjson)$/i.test(name) ? 'json' : 'text';
}

function urlIn(source: ListSource): URL | undefined {
  if (typeof source !== 'string' || !/^https?:\/\//i.test(source)) return undefined;
  const url = parseUrl(source);
  if (!url || url.username || url.password) throw new UsageError("a list's URL must be whole, and hold no credentials");
  return url;
}

function labelFor(source: ListSource): string {
  if (typeof source !== 'string') return 'the list';
  const url = urlIn(source);
  return url ? labelOf(url) : source === '-' ? 'standard input' : source;
}

/** Of a file's bytes, or of a URL itself. A stream has none. */
async function digestOf(source: ListSource): Promise<string | undefined> {
  if (typeof source !== 'string' || source === '-') return undefined;
  if (urlIn(source)) return source;
  try {
    return statSync(source).isFile() ? await digestOfFile(source) : undefined;
  } catch (error) {
    throw fileError('read', source, error);
  }
}

function registrableOf(name: string): string {
  const host = name.includes('/') ? parseTarget(name).host : name;
  return isIP(host) ? name : siteOf(host);
}

/** The lists of one crawl, read once and never held whole. */
export class TargetList {
  usable = 0;
  unusable = 0;
  /** Tells whether these are lists that were read before. */
  digest?: string;
  private readonly downloads = new Map<ListSource, ListFile & { source: FileHandle }>();
  private readonly batches = this.read();
  private first?: string[];
  /** They wait until the list is known to be needed. */
  private readonly notices: string[] = [];

  private constructor(
    private readonly sources: ListSource[],
    private readonly options: ListOptions,
  ) {}

  /** Reads as far as it takes to refuse a missing file, or a first one that is binary, ambiguous or empty. */
  static async open(source: ListSource, options: ListOptions = {}): Promise<TargetList> {
    const { moreLists = [], listFormat, column, registrable = false } = options;
    if (listFormat !== undefined && !LIST_FORMATS.includes(listFormat)) {
      throw new UsageError(`${quote(listFormat)} is no list format; there are ${LIST_FORMATS.join(', ')}`);
    }
    const list = new TargetList([...new Set([source, ...moreLists])], options);
    if (protocolOf(listFormat ?? '')?.directory && !list.sources.every(urlIn)) {
      throw new UsageError(
        `with --list-format ${listFormat}, a list is a registry's origin, such as https://registry.example`,
      );
    }
    const digests: (string | undefined)[] = [];
    for (const each of list.sources) digests.push(await digestOf(each));
    if (digests.every(Boolean)) list.digest = sha256(JSON.stringify([digests, listFormat, column, registrable]));
    if (!list.isRemote) list.first = (await list.batches.next()).value;
    return list;
  }

  /** Whether a list may have changed though the digest has not. */
  get isRemote(): boolean {
    return this.sources.some(urlIn);
  }

  /** To be called before `names`. */
  async download(notify: Notify): Promise<void> {
    const directory = protocolOf(this.options.listFormat ?? '')?.directory;
    const fetchInto = directory ? fetchDirectory(directory, this.options, notify) : fetchFile;
    for (const source of this.sources) {
      const url = urlIn(source);
      if (url) this.downloads.set(source, await download(url, fetchInto, this.options, notify));
    }
  }

  private async *entriesOf(source: ListSource, reading: Reading): Entries {
    const { label } = reading;
    if (typeof source !== 'string') return yield* givenEntries(source, label);
    const { listFormat = '' } = this.options;
    const { name, text, close } = await unpack(this.downloads.get(source) ?? { label, name: source, source });
    const format = listFormat === '' || protocolOf(listFormat)?.directory ? formatOf(name) : listFormat;
    try {
      if (format === 'json') yield* (await import('./json.js')).jsonEntries(text, reading);
      else yield* (format === 'zone' ? zoneEntries : textEntries)(text, reading);
    } finally {
      await close();
    }
  }

  /** No batch is empty. */
  private async *read(): AsyncGenerator<string[], undefined> {
    for (const source of this.sources) {
      const label = labelFor(source);
      const reading: Reading = { label, column: this.options.column, notify: (notice) => this.notices.push(notice) };
      const before = this.usable;
      let unusable = 0;
      for await (const entries of this.entriesOf(source, reading)) {
        const names: string[] = [];
        for (const entry of entries) {
          if (typeof entry === 'string') names.push(this.options.registrable ? registrableOf(entry) : entry);
          else if (++unusable <= UNUSABLE_SHOWN)
            this.notices.push(`${label}, ${entry.place}: ${maskSecrets(entry.why)}`);
        }
        this.usable += names.length;
        if (names.length > 0) yield names;
      }
      // Among several, an empty one is likely a download that failed.
      const isExcused = reading.mayBeEmpty && (this.usable > 0 || source !== this.sources.at(-1));
      if (this.usable === before && !isExcused) throw new UsageError(`${label} holds no domain`);
      const rest = unusable > UNUSABLE_SHOWN ? `; the first ${UNUSABLE_SHOWN} are shown` : '';
      if (unusable > 0) this.notices.push(`${label}: ${plural(unusable, 'unusable line')} skipped${rest}`);
      this.unusable += unusable;
    }
  }

  /** The names of the targets, in order and in batches, repeats included. */
  async *names(notify: Notify): AsyncGenerator<string[]> {
    const tell = (): void => {
      for (const notice of this.notices.splice(0)) notify(notice);
    };
    try {
      if (this.first) yield this.first;
      for await (const names of this.batches) {
        tell();
        yield names;
      }
    } finally {
      tell();
    }
  }

  async close(): Promise<void> {
    await this.batches.return(undefined);
    for (const { source } of this.downloads.values()) await source.close();
  }
}
