import { quote } from '../../base/secrets.js';
import type { Ruling, Subject } from '../../engine/facts.js';
import { about, fault } from '../../model/problems.js';
import type { TxtRecord } from '../kit/dns.js';
import { type AidRecord, ALIASES, readText } from './record.js';
import { flawIn, VERSIONS } from './record-rules.js';

export interface TxtFact {
  text: string;
  record: AidRecord;
  /** Clients pass over it for another record. */
  isPassedOver: boolean;
  ttl?: number;
}

export interface RecordSetFact {
  /** The records that are meant for AID. */
  published: number;
  /** The version that clients select, and how many valid records it has. */
  version?: string;
  valid: number;
}

export interface Selection {
  set: RecordSetFact;
  txt: Subject<TxtFact>[];
  /** The valid records of the best version that has any or, if none is valid, all. */
  contenders: Subject<AidRecord>[];
}

export function select(records: TxtRecord[]): Selection {
  // A repeated key that AID defines makes the record invalid, and any other is ignored.
  const all = records.map(({ text, ttl, strings, repeatedKey, ...place }) => ({
    text,
    ttl,
    subject: { ...place, value: readText(text) },
  }));
  const sound = all.filter(({ subject }) => !flawIn(subject.value));
  const version = VERSIONS.find((wanted) => sound.some(({ subject }) => subject.value.version === wanted));
  const valid = sound.filter(({ subject }) => subject.value.version === version);
  return {
    set: { published: all.length, version, valid: valid.length },
    txt: all.map((one) => {
      const { text, ttl, subject } = one;
      const isPassedOver = version !== undefined && !valid.includes(one);
      return { ...subject, value: { text, ttl, record: subject.value, isPassedOver } };
    }),
    contenders: (version ? valid : all).map(({ subject }) => subject),
  };
}

/** A later version is not broken, only unknown. */
export function notBroken({ text, record }: TxtFact): Ruling {
  const isLater = /^aid\d+$/.test(record.version ?? '') && !VERSIONS.includes(record.version ?? '');
  const flaw = isLater ? undefined : flawIn(record);
  return flaw ? about(`clients ignore ${quote(text)}`, flaw) : null;
}

const ONE_STRING_BYTES = 255;

export function compact({ text, record }: TxtFact): Ruling {
  const bytes = Buffer.byteLength(text);
  const long = record.pairs.flatMap(({ key, field }) =>
    field && key.length > 1 ? `${key}= for ${ALIASES[field]}=` : [],
  );
  return [
    ...(long.length > 0 ? [fault('bad-format', `the record writes ${long.join(', ')}`)] : []),
    ...(bytes > ONE_STRING_BYTES
      ? [fault('out-of-range', `the record has ${bytes} bytes, so it takes several strings`)]
      : []),
  ];
}
