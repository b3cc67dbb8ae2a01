import { basename } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { decodeText } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { fault, type Problem } from '../../model/problems.js';
import { fetchedFile } from '../../observe/fetch.js';
import { duadp } from '../../protocols/duadp/index.js';
import { givenManifest, looksLikeManifest } from '../../protocols/duadp/manifest-file.js';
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

function asTxt(file: string, text: string, among: Protocol[]): Identified[] {
  const written = readTxtFile(file, text);
  // Each protocol gets these too, and notes that it ignored them.
  const strays = written.filter(({ strings }) => !among.some(({ recognisesTxt }) => recognisesTxt(strings.join(''))));
  return among.flatMap((protocol) => {
    const prefix = `${protocol.record.prefix}.`;
    const meant = written.filter(({ strings }) => protocol.recognisesTxt(strings.join('')));
    // Records under different names belong to different domains, and are judged apart.
    const owners = new Set(meant.map(({ owner }) => owner));
    return [...owners].map((owner) => {
      const records = [...meant, ...strays]
        .filter((record) => record.owner === owner)
        .map(({ strings, line }) => ({ label: file, strings, line }));
      const domain = owner?.toLowerCase().startsWith(prefix) ? normaliseDomain(owner.slice(prefix.length)) : undefined;
      const misplaced = misplacement(owner, protocol.record.prefix, records[0]?.line);
      return {
        protocol,
        given: { kind: 'txt' as const, records, misplaced },
        domain: domain?.includes('.') ? domain : undefined,
      };
    });
  });
}

/** What a file is, going by its name and then by its content. A zone file may hold records of several protocols. */
export function identify(file: string, bytes: Buffer, among: Protocol[]): Identified[] {
  const asDocument = (protocol: Protocol): Identified[] => [
    { protocol, given: { kind: 'document', fetched: fetchedFile(file, bytes, protocol.fetchOptions?.mustFitIn) } },
  ];
  const name = basename(file).toLowerCase();
  const named = among.find(({ wellKnown }) => name === basename(wellKnown));
  if (named) return asDocument(named);

  const { document, problem } = fetchedFile(file, bytes);
  const value = document?.value;
  const isYaml = /\.ya?ml$/.test(name) || /^apiVersion:/m.test(bytes.toString());
  if (among.includes(duadp) && (isYaml || looksLikeManifest(value))) {
    return [{ protocol: duadp, given: givenManifest(file, decodeText(file, bytes)) }];
  }
  if (name.endsWith('.json') || /^\s*[[{]/.test(bytes.toString('utf8', 0, 1000))) {
    const protocol =
      among.find(({ recognises }) => recognises(value)) ??
      among.find(({ wellKnown }) => among.length === 1 || name.includes(basename(wellKnown, '.json')));
    if (protocol) return asDocument(protocol);
    if (problem)
      throw new UsageError(`${file}${problem.position ? `:${problem.position.line}` : ''}: ${problem.message}`);
  } else {
    const found = asTxt(file, decodeText(file, bytes), among);
    if (found.length > 0) return found;
  }
  const kinds = among.map(({ wellKnown }) => basename(wellKnown)).join(', ');
  throw new UsageError(
    `cannot tell what ${file} is: lint reads ${kinds}, their TXT records and OSSA manifests; give --profile for a JSON file with another name`,
  );
}
