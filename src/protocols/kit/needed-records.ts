import { wordsOfString } from '../../net/zone/rdata.js';
import type { Protocol } from './protocol.js';

/** A DNS record that a publisher has to add, at `<prefix>.<domain>`. */
export interface NeededRecord {
  prefix: string;
  type: 'TXT' | 'SRV';
  /** As a zone file has it. `txtData` writes that of a TXT record. */
  data: string;
  /** In seconds, where the protocol asks for other than an hour. */
  ttl?: number;
}

/** By path, each JSON document that a domain serves. One that cannot be parsed is there, and undefined. */
export type ServedDocuments = ReadonlyMap<string, unknown>;

const TTL = 3600;

/** Each text as a quoted string, or as several when it is past the 255 bytes that one holds. */
export function txtData(...texts: string[]): string {
  return texts.flatMap((text) => wordsOfString(Buffer.from(text))).join(' ');
}

/** The lines of a zone file that lead to a domain's documents. Names are absolute, so they fit under any `$ORIGIN`. */
export function zoneLinesFor(protocols: Protocol[], domain: string, documents: ServedDocuments): string[] {
  const records = protocols
    .filter(({ paths }) => paths.some(({ path }) => documents.has(path)))
    .flatMap((protocol) => protocol.neededRecords?.(domain, documents) ?? []);
  const width = Math.max(...records.map(({ prefix }) => prefix.length)) + `.${domain}.`.length;
  return records.map(
    ({ prefix, type, data, ttl = TTL }) => `${`${prefix}.${domain}.`.padEnd(width)} ${ttl} IN ${type} ${data}`,
  );
}
