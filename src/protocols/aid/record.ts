import { isObject, pointerTo } from '../../base/values.js';

/** Each key that AID defines, with its alias. */
export const ALIASES = {
  version: 'v',
  uri: 'u',
  proto: 'p',
  auth: 'a',
  desc: 's',
  docs: 'd',
  dep: 'e',
  pka: 'k',
  kid: 'i',
} as const;

export type Field = keyof typeof ALIASES;

export const FIELDS = Object.keys(ALIASES) as Field[];

export interface Pair {
  /** As written. */
  key: string;
  /** Undefined when there is no "=". */
  value?: string;
  /** Not set for a key that AID does not define. */
  field?: Field;
  /** Its place in the fallback. */
  pointer?: string;
}

/** A record, from DNS or from the fallback. Where a field is given twice, the first is here. */
export interface AidRecord extends Partial<Record<Field, string>> {
  pairs: Pair[];
}

function fieldOf(key: string): Field | undefined {
  const lowered = key.toLowerCase();
  return FIELDS.find((field) => field === lowered || ALIASES[field] === lowered);
}

function recordOf(pairs: Pair[]): AidRecord {
  const record: AidRecord = { pairs };
  for (const { field, value } of pairs) if (field && value) record[field] ??= value;
  return record;
}

export function readText(text: string): AidRecord {
  const parts = text.split(';').filter((part) => part.trim() !== '');
  return recordOf(
    parts.map((part) => {
      const [key = '', value] = part.split(/=(.*)/s).map((side) => side.trim());
      return { key, value, field: fieldOf(key) };
    }),
  );
}

/** A member that holds no text counts as left out. */
export function readJson(json: unknown): AidRecord {
  return recordOf(
    Object.entries(isObject(json) ? json : {}).flatMap(([key, value]) => {
      const field = fieldOf(key);
      const text = typeof value === 'string' ? value.trim() : '';
      return field && text ? { key, value: text, field, pointer: pointerTo(key) } : [];
    }),
  );
}

/** The fields alone, under their full keys: the same however the record was spelt. */
export function fieldsOf({ pairs: _, ...fields }: AidRecord): Partial<Record<Field, string>> {
  return fields;
}

/** The record as DNS is to hold it. */
export function textOf(record: AidRecord): string {
  return FIELDS.flatMap((field) => (record[field] ? `${ALIASES[field]}=${record[field]}` : [])).join(';');
}
