import { messageOf } from '../../base/errors.js';
import { quote } from '../../base/secrets.js';
import { TYPE_NAMES } from '../dns-wire.js';
import { nameOfWord, wordsOf } from './words.js';

/** A record of a zone file. Names are spelt as in a `DnsRecord`. */
export interface ZoneRecord {
  name: string;
  /** In capitals. */
  type: string;
  /** In seconds, if the file gives one. */
  ttl?: number;
  /** The words after the type, as they are written. */
  words: string[];
  /** What completes a relative name among those words. */
  origin: string;
  /** Where the record starts. */
  line: number;
}

export class ZoneError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** IANA's types, with two that DNS providers made up. Any other is taken for a type only after the class. */
const TYPES = new Set(
  `A A6 AAAA AFSDB ALIAS AMTRELAY ANAME APL ATMA AVC CAA CDNSKEY CDS CERT CNAME CSYNC DHCID DLV DNAME DNSKEY DOA DS
   DSYNC EID EUI48 EUI64 GPOS HINFO HIP HTTPS IPSECKEY ISDN KEY KX L32 L64 LOC LP MB MG MINFO MR MX NAPTR NID
   NIMLOC NINFO NS NSAP NSAP-PTR NSEC NSEC3 NSEC3PARAM NXT OPENPGPKEY PTR PX RESINFO RKEY RP RRSIG RT SIG SINK
   SMIMEA SOA SPF SRV SSHFP SVCB TA TALINK TLSA TXT URI WALLET WKS X25 ZONEMD`.split(/\s+/),
);
const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
/** Room for the largest record with every byte escaped. Without a bound, an open parenthesis would swallow a stream. */
const LONGEST_RECORD = 5 * 2 ** 16;

function secondsOf(word: string): number {
  if (/^\d+$/.test(word)) return Number(word);
  if (!/^(?:\d+[smhdw])+\d*$/i.test(word)) throw new Error(`${quote(word)} is not a TTL, such as 3600 or 1h`);
  return [...word.toLowerCase().matchAll(/(\d+)(\D?)/g)].reduce(
    (total, [, count, unit = '']) => total + Number(count) * (UNIT_SECONDS[unit] ?? 0),
    0,
  );
}

/** The type that a word names, if it does. */
export function typeOfWord(word: string, followsClass: boolean): string | undefined {
  const type = word.toUpperCase();
  if (TYPES.has(type)) return type;
  if (/^TYPE\d+$/.test(type)) return TYPE_NAMES.get(Number(type.slice(4))) ?? type;
  return followsClass && /^[A-Z][A-Z\d-]*$/.test(type) ? type : undefined;
}

/**
 * Reads a master file (RFC 1035, section 5; `$TTL` of RFC 2308; types of RFC 3597) a line at a time, and holds only the
 * record under way. It leaves the data as words. After a `ZoneError` it can go on with the next line.
 */
export class ZoneReader {
  private line = 0;
  private owner?: string;
  private defaultTtl?: number;
  private lastTtl?: number;
  private open?: { words: string[]; line: number; hasOwner: boolean; depth: number; length: number };

  /** `origin` holds until the first `$ORIGIN`. Under the root, a name with no final dot stays as it is written. */
  constructor(private origin = '') {}

  /** Whether the next line belongs to a record in parentheses. */
  get isInRecord(): boolean {
    return this.open !== undefined;
  }

  /** Takes the next line, and gives the record that it completes. */
  read(text: string): ZoneRecord | undefined {
    const line = ++this.line;
    const entry = this.open ?? { words: [], line, hasOwner: !/^[ \t]/.test(text), depth: 0, length: 0 };
    this.open = undefined;
    let blamed = entry.line;
    try {
      entry.length += text.length;
      if (entry.length > LONGEST_RECORD) {
        throw new Error(entry.depth > 0 ? 'a parenthesis is not closed' : 'the line is longer than any record');
      }
      blamed = line;
      for (const word of wordsOf(text)) {
        if (word === '(') entry.depth++;
        else if (word !== ')') entry.words.push(word);
        else if (--entry.depth < 0) throw new Error('a parenthesis closes that was not opened');
      }
      blamed = entry.line;
      if (entry.depth > 0) this.open = entry;
      else if (entry.words[0]?.startsWith('$')) this.obey(entry.words);
      else if (entry.words.length > 0) return this.recordOf(entry.words, entry.hasOwner, entry.line);
      return undefined;
    } catch (error) {
      throw new ZoneError(blamed, messageOf(error));
    }
  }

  /** To be called after the last line. */
  end(): void {
    if (this.open) throw new ZoneError(this.open.line, 'a parenthesis is not closed');
  }

  private obey([word = '', value, ...rest]: string[]): void {
    const directive = word.toUpperCase();
    if (directive !== '$ORIGIN' && directive !== '$TTL') {
      throw new Error(`${quote(word)} is not supported; named-compilezone writes a zone without it`);
    }
    if (value === undefined || rest.length > 0) throw new Error(`${directive} takes one value`);
    if (directive === '$TTL') this.defaultTtl = secondsOf(value);
    else this.origin = nameOfWord(value, this.origin);
  }

  private recordOf(words: string[], hasOwner: boolean, line: number): ZoneRecord {
    if (hasOwner) {
      // The records under a name that cannot be read must not pass to the name before it.
      this.owner = undefined;
      this.owner = nameOfWord(words[0] as string, this.origin);
    }
    const { owner: name, origin } = this;
    if (name === undefined) throw new Error('the record has no name; a name starts in the first column');
    let ttl: number | undefined;
    let hasClass = false;
    for (let index = hasOwner ? 1 : 0; index < words.length; index++) {
      const word = words[index] as string;
      if (ttl === undefined && /^\d/.test(word)) this.lastTtl = ttl = secondsOf(word);
      else if (/^(?:IN|CLASS1)$/i.test(word)) hasClass = true;
      else if (/^(?:CH|HS|CLASS\d+)$/i.test(word)) throw new Error(`the class is ${word}, not IN`);
      else {
        const type = typeOfWord(word, hasClass);
        const hint = hasOwner ? '' : '; a name starts in the first column';
        if (!type) throw new Error(`${quote(word)} is not a record type${hint}`);
        return { name, type, ttl: ttl ?? this.defaultTtl ?? this.lastTtl, words: words.slice(index + 1), origin, line };
      }
    }
    throw new Error('the record has no type');
  }
}

export function linesOf(text: string): string[] {
  return text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
}

/** Every record of a whole file, in order. It throws a `ZoneError`. */
export function recordsOf(text: string, origin?: string): ZoneRecord[] {
  const reader = new ZoneReader(origin);
  const records = linesOf(text).flatMap((line) => reader.read(line) ?? []);
  reader.end();
  return records;
}
