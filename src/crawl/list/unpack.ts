import { createReadStream } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { crc32, createGunzip } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { codeOf, messageOf, UsageError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { quote } from '../../base/secrets.js';

/** A list as it is stored, perhaps packed. */
export interface ListFile {
  /** For messages. */
  label: string;
  /** Its ending tells the packing and the format. */
  name: string;
  /** A path, `-` for standard input, or a download. */
  source: string | FileHandle;
}

type Chunks = AsyncIterable<Buffer>;

const damaged = (why: string): Error => new Error(`it is damaged or cut short (${why}); download it again`);

async function onlyFileIn(zip: ZipFile): Promise<Entry> {
  const files: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    // Folders, and what macOS adds.
    if (!/\/$|(?:^|\/)(?:\.|__MACOSX\/)/.test(entry.fileName) && files.push(entry) > 1) break;
  }
  const [first, second] = files;
  if (!first) throw new UsageError('the archive holds no file');
  if (second) {
    const names = `${quote(first.fileName)} and ${quote(second.fileName)}`;
    throw new UsageError(`the archive holds several files, such as ${names}; unpack it, and name the lists`);
  }
  if (!first.canDecodeFileData())
    throw new UsageError('it is encrypted, or packed other than by deflate; unpack it first');
  return first;
}

function zipError(error: unknown): unknown {
  const isOfArchive = !(error instanceof UsageError) && !(error instanceof Error && 'syscall' in error);
  return isOfArchive ? damaged(messageOf(error).replace(/\. .*/, '')) : error;
}

/** yauzl checks a file's size, and leaves its CRC to us. */
async function* contentOf(zip: ZipFile, entry: Entry): Chunks {
  let sum = 0;
  try {
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
  } catch (error) {
    throw zipError(error);
  }
  if (sum !== entry.crc32) throw damaged('its checksum is wrong');
}

/** The text of a list, and its name once unpacked. `close` lets go of the file, whether or not it was read. */
export interface Unpacked {
  name: string;
  text: AsyncGenerator<string, undefined>;
  close(): unknown;
}

async function unzip({ source }: ListFile): Promise<{ name: string; chunks: Chunks; close(): void }> {
  const { fromFdPromise, openPromise } = await import('yauzl');
  let zip: ZipFile | undefined;
  // A download is closed by its owner.
  const close = (): void => (typeof source === 'string' ? zip?.close() : undefined);
  try {
    const options = { autoClose: false };
    zip = await (typeof source === 'string' ? openPromise(source, options) : fromFdPromise(source.fd, options));
    const entry = await onlyFileIn(zip);
    return { name: entry.fileName, chunks: contentOf(zip, entry), close };
  } catch (error) {
    close();
    throw zipError(error);
  }
}

async function* bytesOf({ source }: ListFile): Chunks {
  if (typeof source !== 'string') yield* source.createReadStream({ start: 0, autoClose: false });
  else yield* source === '-' ? process.stdin : createReadStream(source);
}

async function* textOf(chunks: Chunks, isGzipped: boolean, label: string): Unpacked['text'] {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of isGzipped ? pipeline(chunks, createGunzip(), () => {}) : chunks) {
      if (bytes.includes(0)) {
        throw new Error('it is not UTF-8 text; unpack it, end its name in .gz or .zip, or save it as "CSV UTF-8"');
      }
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } catch (error) {
    throw fileError('read', label, codeOf(error).startsWith('Z_') ? damaged(messageOf(error)) : error);
  }
}

export async function unpack(file: ListFile): Promise<Unpacked> {
  try {
    const plain = { name: file.name, chunks: bytesOf(file), close: () => {} };
    const { name, chunks, close } = /\.zip$/i.test(file.name) ? await unzip(file) : plain;
    const text = textOf(chunks, /\.gz$/i.test(name), file.label);
    return { name: name.replace(/\.gz$/i, ''), text, close: () => text.return(undefined).finally(close) };
  } catch (error) {
    throw fileError('read', file.label, error);
  }
}
