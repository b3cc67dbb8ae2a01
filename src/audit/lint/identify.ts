import { basename } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { decodeText } from '../../base/files.js';
import { describeLimit, LIMITS } from '../../base/limits.js';
import { type Fetched, fetchedFile } from '../../observe/fetch.js';
import { COMPANIONS } from '../../protocols/index.js';
import type { EndpointFile, Given, Protocol } from '../../protocols/kit/protocol.js';
import { recordsGiven } from './given-records.js';
import { readRecordFile } from './record-file.js';

export interface Identified {
  /** Not set for a file that only a companion's rules apply to. */
  profile?: string;
  given: Given;
  /** The domain in a zone-file line's own name. */
  domain?: string;
}

const ENDPOINT_FILES = COMPANIONS.flatMap(({ files }) => files);

function asEndpoint({ kind }: EndpointFile, fetched: Fetched, bytes: Buffer): Identified[] {
  if (bytes.length > LIMITS.endpointBytes)
    throw new UsageError(`${fetched.url} is past ${describeLimit('endpointBytes')}`);
  // It need not be JSON.
  return [{ given: { kind: 'endpoint', as: kind, fetched: { ...fetched, problem: undefined, stoppedAt: undefined } } }];
}

/**
 * What a file is, going by its name and then by its content. A zone file may hold records of several protocols, and
 * starts with `origin` as its `$ORIGIN`.
 */
export async function identify(file: string, bytes: Buffer, among: Protocol[], origin?: string): Promise<Identified[]> {
  const locators = among.flatMap((protocol) => protocol.paths.map((locator) => ({ protocol, ...locator })));
  const asDocument = ({ protocol, path, fetchOptions }: (typeof locators)[number]): Identified[] => [
    {
      profile: protocol.id,
      given: { kind: 'document', path, fetched: fetchedFile(file, bytes, fetchOptions?.mustFitIn) },
    },
  ];
  const name = basename(file).toLowerCase();
  const distinctive = locators.filter(({ hasCommonName }) => !hasCommonName);
  const named = distinctive.find(({ path }) => name === basename(path));
  if (named) return asDocument(named);

  const fetched = fetchedFile(file, bytes);
  const { document, problem } = fetched;
  const value = document?.value;
  const start = new TextDecoder().decode(bytes.subarray(0, LIMITS.frontMatterBytes));
  const endpoint = ENDPOINT_FILES.find(({ recognises }) => recognises(name, start, value));
  // Prose comes first, since it may quote a manifest.
  if (endpoint && !document) return asEndpoint(endpoint, fetched, bytes);
  const kinds = ['TXT and SRV records', ...ENDPOINT_FILES.map(({ title }) => title)];
  for (const protocol of among) {
    const reader = await protocol.manifests?.();
    const given = reader?.givenIn(file, bytes, value);
    if (given) return [{ profile: protocol.id, given }];
    if (reader) kinds.push(reader.title);
  }
  if (name.endsWith('.json') || /^\s*[[{]/.test(start)) {
    const locator =
      locators.find(({ recognises }) => recognises(value)) ??
      distinctive.find(
        ({ path }) => among.length === 1 || (path.endsWith('.json') && name.includes(basename(path, '.json'))),
      );
    if (locator) return asDocument(locator);
    if (endpoint) return asEndpoint(endpoint, fetched, bytes);
    if (problem)
      throw new UsageError(`${file}${problem.position ? `:${problem.position.line}` : ''}: ${problem.message}`);
  } else {
    const found = recordsGiven(file, readRecordFile(file, decodeText(file, bytes), origin), among);
    if (found.length > 0) return found;
  }
  const readable = [...distinctive.map(({ path }) => basename(path)), ...kinds].join(', ');
  throw new UsageError(
    `cannot tell what ${file} is: lint reads ${readable}; give --profile for a JSON file with another name`,
  );
}
