import { isAtOrUnder, parentOf } from '../../base/names.js';
import { remember } from '../../base/values.js';
import type { DnsQuestion } from '../../model/exchange.js';
import { CLASS_IN, integers, nameToWire, TYPE_CODES } from '../dns-wire.js';
import type { LoadedRecord } from './zone-file.js';

const AUTHORITATIVE_REPLY = 0x8400;
const NXDOMAIN = 3;
/** Two root names and five numbers: a denial needs an SOA record, and nothing reads it. */
const BLANK_SOA = Buffer.alloc(22);

function inWire(name: string, type: string, rdata?: Buffer): Buffer {
  const head = [nameToWire(name), integers([TYPE_CODES[type] ?? 0, 2], [CLASS_IN, 2])];
  return Buffer.concat(rdata ? [...head, integers([0, 4], [rdata.length, 2]), rdata] : head);
}

/** Answers for the names at and under `apex` as their name server would (RFC 1034, section 4.3.2), without DNSSEC. */
export class ZoneAnswers {
  /** A name with nothing of its own exists too, if there is a name below it. */
  private readonly byName = new Map<string, LoadedRecord[]>();

  constructor(
    private readonly apex: string,
    records: LoadedRecord[],
  ) {
    this.byName.set(apex, []);
    for (const record of records.filter(({ name }) => isAtOrUnder(name, apex))) {
      for (let name = record.name; !this.byName.has(name); name = parentOf(name)) this.byName.set(name, []);
      remember(this.byName, record.name, () => []).push(record);
    }
  }

  has(name: string, ...types: string[]): boolean {
    return this.byName.get(name)?.some(({ type }) => types.includes(type)) ?? false;
  }

  /** DNS hosts serve these, and a CNAME at the apex, as the addresses of another name. */
  isFlattened(name: string): boolean {
    return this.has(name, 'ALIAS', 'ANAME') || (this.has(name, 'CNAME') && this.has(name, 'SOA'));
  }

  /** The reply in wire form. Undefined for a name that an NS or DNAME record leaves to another zone. */
  replyTo({ name, type }: DnsQuestion): Buffer | undefined {
    for (let at = name; at !== this.apex; at = parentOf(at)) {
      if (this.has(at, 'NS') || this.has(parentOf(at), 'DNAME')) return undefined;
    }
    let encloser = name;
    while (!this.byName.has(encloser)) encloser = parentOf(encloser);
    const here = this.byName.get(encloser === name ? name : `*.${encloser}`);
    const ofType = (wanted: string): LoadedRecord[] => here?.filter((record) => record.type === wanted) ?? [];
    const answers = ofType(ofType(type).length > 0 ? type : 'CNAME').map((one) => inWire(name, one.type, one.rdata));
    const denial = answers.length > 0 ? [] : [inWire(this.apex, 'SOA', BLANK_SOA)];
    const flags = AUTHORITATIVE_REPLY | (here ? 0 : NXDOMAIN);
    const header = integers([0, 2], [flags, 2], [1, 2], [answers.length, 2], [denial.length, 2], [0, 2]);
    return Buffer.concat([header, inWire(name, type), ...answers, ...denial]);
  }
}
