import { UsageError } from '../../base/errors.js';
import { rdataOf } from './rdata.js';
import { recordsOf, ZoneError, type ZoneRecord } from './reader.js';

export type LoadedRecord = ZoneRecord & { rdata?: Buffer };

/** Runs `read`, and turns its `ZoneError` into a message that names the file and the line. */
export function inZoneFile<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof ZoneError ? new UsageError(`${file}:${error.line}: ${error.message}`) : error;
  }
}

/** A name server keeps one of several equal records (RFC 2181, section 5). */
export function withoutRepeats<T extends LoadedRecord>(records: T[]): T[] {
  const seen = new Set<string>();
  return records.filter(({ name, type, rdata, words }) => {
    const key = `${name} ${type} ${rdata?.toString('hex') ?? words.join(' ')}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** The records that a name server would load from a file. */
export function readZoneFile(file: string, text: string, origin?: string): LoadedRecord[] {
  return inZoneFile(file, () =>
    withoutRepeats(recordsOf(text, origin).map((record) => ({ ...record, rdata: rdataOf(record) }))),
  );
}
