import { pipeline, Readable } from 'node:stream';
import { parser, type Token } from 'stream-json/parser.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { LIMITS } from '../../base/limits.js';
import { type Entries, type Entry, entryAt, type Reading } from './entry.js';

/** The members that hold names: in crt.sh's replies, Cert Spotter's, CertStream's, and `assay export`. */
const NAME_KEYS = new Set(['name_value', 'dns_names', 'all_domains', 'domain']);

const BATCH = 2000;
const OPTIONS = {
  jsonStreaming: true,
  streamValues: false,
  maxDepth: LIMITS.jsonDepth,
  maxPackedLength: LIMITS.bodyBytes,
};

/** An array or JSON lines, of names or of objects that have them. It goes token by token, so no value is held whole. */
export async function* jsonEntries(text: AsyncIterable<string>, { label }: Reading): Entries {
  const tokens: AsyncIterable<Token> = pipeline(Readable.from(text), parser.asStream(OPTIONS), () => {});
  /** The current key of each object that is open. */
  const keys: string[] = [];
  const batch: Entry[] = [];
  let item = 0;
  try {
    for await (const token of tokens) {
      if (keys.length === 0 && (token.name === 'startObject' || token.name === 'stringValue')) item++;
      if (token.name === 'startObject') keys.push('');
      else if (token.name === 'endObject') keys.pop();
      else if (token.name === 'keyValue') keys[keys.length - 1] = token.value;
      else if (token.name === 'stringValue' && (keys.length === 0 || NAME_KEYS.has(keys.at(-1) ?? ''))) {
        // A certificate's names come one a line, and *.example.com stands for example.com.
        for (const name of token.value.split('\n').map((line) => line.trim())) {
          if (name) batch.push(entryAt(`item ${item}`, name.replace(/^(?:\*\.)+/, '')));
        }
        if (batch.length >= BATCH) yield batch.splice(0);
      }
    }
  } catch (error) {
    if (error instanceof UsageError) throw error;
    throw new UsageError(`${label} is cut short, or is not JSON (${messageOf(error)})`);
  }
  yield batch;
}
