import { isAtOrUnder, parentOf } from '../base/names.js';
import { DAY } from '../base/time.js';
import { compareText, distinct, remember } from '../base/values.js';
import { integers, labelsOf, nameToWire, TYPE_CODES } from '../net/dns-wire.js';
import type { DnsFault, DnssecMode } from './scenario.js';
import { SigningKey, TTL, type WireRecord } from './zone-key.js';

const NAME_SERVER = nameToWire('localhost');
const SOA = Buffer.concat([NAME_SERVER, NAME_SERVER, integers([1, 4], [3600, 4], [600, 4], [86400, 4], [TTL, 4])]);

/** The record sets of successive answers, of which the last stays; or the way in which the question goes wrong. */
export type ZoneRow = { turns: Buffer[][] } | { fault: DnsFault };

export interface ZoneAnswer {
  answers: WireRecord[];
  authorities: WireRecord[];
  nxdomain?: boolean;
}

/** Text that sorts in the canonical order of RFC 4034, section 6.1. */
function sortKey(name: string): string {
  return labelsOf(name)
    .reverse()
    .map((label) => label.toString('hex'))
    .join(' ');
}

function flipLastBit(bytes: Buffer): Buffer {
  return Buffer.concat([bytes.subarray(0, -1), Buffer.of((bytes.at(-1) ?? 0) ^ 1)]);
}

/** One zone, signed as it is asked. Its key and its NSEC chain are made when first needed. */
export class Zone {
  mode: DnssecMode = 'signed';
  private readonly entries = new Map<string, Map<string, ZoneRow>>();
  private readonly children = new Map<string, Zone>();
  private readonly unchained = new Set<string>();
  private signingKey?: SigningKey;
  private chain?: { name: string; key: string }[];

  constructor(readonly name: string) {}

  get key(): SigningKey {
    this.signingKey ??= new SigningKey(this.name);
    return this.signingKey;
  }

  set(owner: string, type: string, entry: ZoneRow | undefined): void {
    const types = remember(this.entries, owner, () => new Map<string, ZoneRow>());
    if (entry) types.set(type, entry);
    else types.delete(type);
    this.chain = undefined;
  }

  delegate(child: Zone): void {
    this.children.set(child.name, child);
    this.chain = undefined;
  }

  omitFromChain(name: string): void {
    this.unchained.add(name);
    this.chain = undefined;
  }

  faultAt(name: string, type: string): DnsFault | undefined {
    const entry = this.entries.get(name)?.get(type);
    return entry && 'fault' in entry ? entry.fault : undefined;
  }

  /** The records, their CNAME, or a denial, each with its proof (RFC 4035, section 3.1). */
  answer(name: string, type: string, withDnssec: boolean): ZoneAnswer {
    const signs = withDnssec && this.mode !== 'unsigned' && this.mode !== 'stripped';
    const records = (owner: string, kind: string, shownAs = owner): WireRecord[] => {
      const set = this.take(owner, kind);
      const plain = set.map((rdata) => ({ name: shownAs, type: kind, rdata }));
      return signs ? [...plain, { name: shownAs, type: 'RRSIG', rdata: this.sign(owner, kind, set) }] : plain;
    };
    const proofs = (...names: string[]): WireRecord[] =>
      signs ? distinct(names.map((each) => this.neighbours(each).owner)).flatMap((at) => records(at, 'NSEC')) : [];

    if (this.unchained.has(name) && this.typesAt(name).includes(type))
      return { answers: records(name, type), authorities: [] };

    let encloser = name;
    while (!this.exists(encloser)) encloser = parentOf(encloser);
    const source = encloser === name ? name : `*.${encloser}`.replace(/\.$/, '');
    const types = this.typesAt(source);
    const found = [type, 'CNAME'].find((kind) => types.includes(kind));
    if (found) return { answers: records(source, found, name), authorities: source === name ? [] : proofs(name) };
    const authorities = [...records(this.name, 'SOA'), ...proofs(name, source)];
    return { answers: [], authorities, nxdomain: !this.exists(source) };
  }

  private typesAt(name: string): string[] {
    const child = this.children.get(name);
    const own = [...(this.entries.get(name) ?? [])].filter(([, entry]) => 'turns' in entry).map(([type]) => type);
    const signed = this.mode !== 'unsigned';
    const apex = name === this.name ? ['SOA', 'NS', ...(signed ? ['DNSKEY'] : [])] : [];
    const types = child ? ['NS', ...(child.delegations().length > 0 ? ['DS'] : [])] : [...apex, ...own];
    const here = types.filter((type) => child || type !== 'DS');
    return here.length > 0 && signed ? [...here, 'RRSIG', 'NSEC'] : here;
  }

  /** The DS records that the parent publishes. */
  private delegations(): Buffer[] {
    const written = this.entries.get(this.name)?.get('DS');
    if (written && 'turns' in written) return written.turns[0] ?? [];
    if (this.mode === 'unsigned') return [];
    return [this.mode === 'wrong-ds' ? flipLastBit(this.key.ds) : this.key.ds];
  }

  private take(owner: string, type: string): Buffer[] {
    if (type === 'SOA') return [SOA];
    if (type === 'NS') return [NAME_SERVER];
    if (type === 'NSEC') return [this.nsec(owner)];
    if (type === 'DS') return this.children.get(owner)?.delegations() ?? [];
    const entry = this.entries.get(owner)?.get(type);
    const turns = entry && 'turns' in entry ? entry.turns : [];
    const set = (turns.length > 1 ? turns.shift() : turns[0]) ?? [];
    return type === 'DNSKEY' && owner === this.name && this.mode !== 'unsigned' ? [this.key.dnskey, ...set] : set;
  }

  private sign(owner: string, type: string, set: Buffer[]): Buffer {
    const inception = Date.now() - (this.mode === 'expired' ? 40 : 1) * DAY;
    const signed = this.mode === 'altered' && type !== 'DNSKEY' ? set.map(flipLastBit) : set;
    return this.key.sign(owner, type, signed, inception, inception + 30 * DAY);
  }

  /** Every type that the lab knows lies in the bitmap's first window. */
  private nsec(owner: string): Buffer {
    const codes = this.typesAt(owner).map((type) => TYPE_CODES[type] ?? 0);
    const bitmap = Buffer.alloc((Math.max(...codes) >> 3) + 1);
    for (const code of codes) bitmap[code >> 3] = (bitmap[code >> 3] ?? 0) | (0x80 >> (code & 7));
    return Buffer.concat([nameToWire(this.neighbours(owner).next), Buffer.of(0, bitmap.length), bitmap]);
  }

  /** A name with nothing of its own exists too, if there is a name below it. */
  private exists(name: string): boolean {
    const { owner, next } = this.neighbours(name);
    return owner === name || isAtOrUnder(next, name);
  }

  /** The link of the NSEC chain that starts at the name or covers it. */
  private neighbours(name: string): { owner: string; next: string } {
    this.chain ??= distinct([this.name, ...this.entries.keys(), ...this.children.keys()])
      .filter((owner) => this.children.has(owner) || this.typesAt(owner).length > 0)
      .filter((owner) => !this.unchained.has(owner))
      .map((owner) => ({ name: owner, key: sortKey(owner) }))
      .sort((a, b) => compareText(a.key, b.key));
    const key = sortKey(name);
    const index = this.chain.findLastIndex((link) => link.key <= key);
    return { owner: this.chain[index]?.name ?? this.name, next: this.chain[index + 1]?.name ?? this.name };
  }
}
