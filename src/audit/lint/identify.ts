import { basename } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { decodeText } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { distinct } from '../../base/values.js';
import { fault, type Problem } from '../../model/problems.js';
import { fetchedFile } from '../../observe/fetch.js';
import type { Given, Protocol } from '../../protocols/kit/protocol.js';
import { readTxtFile } from './txt-file.js';

export interface Identified {
  protocol: Protocol;
  given: Given;
  /** The domain in a zone-file line's own name. */
  domain?: string;
}

function misplacement(owner: string | undefined, prefix: string, line = 1): Problem | undefined {
  if (owner === undefined || `${owner.toLowerCase()}.`.startsWith(`${prefix}.`)) return undefined;
  const message = `the record is named ${quote(owner)}, where no client looks; its name starts with ${prefix}`;
  return fault('wrong-name', message, { position: { line, column: 1 } });
}

function asTxt(file: string, content: string, among: Protocol[]): Identified[] {
  const written = readTxtFile(file, content).map((record) => ({ ...record, text: record.strings.join('') }));
  const locators = among.flatMap((protocol) => protocol.records.map((record) => ({ protocol, ...record })));
  // Each protocol gets these too, and notes that it ignored them.
  const strays = written.filter(({ text }) => !locators.some(({ recognises }) => recognises(text)));
  return locators.flatMap(({ protocol, prefix, recognises }) => {
    const meant = written.filter(({ text }) => recognises(text));
    // Records under different names belong to different domains, and are judged apart.
    return distinct(meant.map(({ owner }) => owner)).map((owner): Identified => {
      const owned = [...meant, ...strays].filter((record) => record.owner === owner);
      const records = owned.map(({ strings, text, line }) => {
        const source = { document: { locate: () => ({ line, column: 1 }) }, pointer: '' };
        return { label: file, strings, text, source };
      });
      const misplaced = misplacement(owner, prefix, owned[0]?.line);
      const domain = owner && !misplaced ? normaliseDomain(owner.slice(prefix.length + 1)) : undefined;
      const given: Given = { kind: 'txt', prefix, owner, records, misplaced };
      return { protocol, given, domain: domain?.includes('.') ? domain : undefined };
    });
  });
}

/** What a file is, going by its name and then by its content. A zone file may hold records of several protocols. */
export async function identify(file: string, bytes: Buffer, among: Protocol[]): Promise<Identified[]> {
  const locators = among.flatMap((protocol) => protocol.paths.map((locator) => ({ protocol, ...locator })));
  const asDocument = ({ protocol, path, fetchOptions }: (typeof locators)[number]): Identified[] => [
    { protocol, given: { kind: 'document', path, fetched: fetchedFile(file, bytes, fetchOptions?.mustFitIn) } },
  ];
  const name = basename(file).toLowerCase();
  const named = locators.find(({ path }) => name === basename(path));
  if (named) return asDocument(named);

  const { document, problem } = fetchedFile(file, bytes);
  const value = document?.value;
  const kinds = ['TXT records'];
  for (const protocol of among) {
    const reader = await protocol.manifests?.();
    const given = reader?.givenIn(file, bytes, value);
    if (given) return [{ protocol, given }];
    if (reader) kinds.push(reader.title);
  }
  if (name.endsWith('.json') || /^\s*[[{]/.test(bytes.toString('utf8', 0, 1000))) {
    const locator =
      locators.find(({ recognises }) => recognises(value)) ??
      locators.find(({ path }) => among.length === 1 || name.includes(basename(path, '.json')));
    if (locator) return asDocument(locator);
    if (problem)
      throw new UsageError(`${file}${problem.position ? `:${problem.position.line}` : ''}: ${problem.message}`);
  } else {
    const found = asTxt(file, decodeText(file, bytes), among);
    if (found.length > 0) return found;
  }
  const readable = [...locators.map(({ path }) => basename(path)), kinds.join(' and ')].join(', ');
  throw new UsageError(
    `cannot tell what ${file} is: lint reads ${readable}; give --profile for a JSON file with another name`,
  );
}
