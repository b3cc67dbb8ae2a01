import { isAtOrUnder, normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { remember } from '../../base/values.js';
import { fault, type Problem } from '../../model/problems.js';
import { type DnsRecord, decodeMessage, readName, stringsOf } from '../../net/dns-wire.js';
import { ZoneAnswers } from '../../net/zone/answer.js';
import type { LoadedRecord } from '../../net/zone/zone-file.js';
import { repeatedKeyIn } from '../../protocols/kit/dns.js';
import type { GivenRecords, GivenSrv, Protocol } from '../../protocols/kit/protocol.js';
import type { Identified } from './identify.js';
import type { RecordFile } from './record-file.js';

/** A record, or a value with no name. */
type Written = Partial<LoadedRecord> & { line: number };

type Service = LoadedRecord & { target: string };

const SRV_TARGET_OFFSET = 6;

const placeOf = (label: string, line: number) => ({
  label,
  source: { document: { locate: () => ({ line, column: 1 }) }, pointer: '' },
});

/** The letters of a name's first label, which a mistyped name usually keeps. */
const stemOf = (name: string): string => name.replace(/\..*|[^a-z]/g, '');

function misplacement({ name, origin, line }: Written, prefix: string): Problem | undefined {
  if (name === undefined) return undefined;
  const isDoubled = !!origin && name.endsWith(`.${origin}.${origin}`);
  if (!isDoubled && `${name}.`.startsWith(`${prefix}.`)) return undefined;
  const advice = isDoubled ? 'its name lacks a final dot' : `its name starts with ${prefix}`;
  const message = `the record is named ${quote(name || '@')}, where no client looks; ${advice}`;
  return fault('wrong-name', message, { position: { line, column: 1 } });
}

function knownOf(host: string, zone: ZoneAnswers, apex?: string): Pick<GivenSrv, 'alias' | 'hasAddress'> {
  if (!isAtOrUnder(host, apex ?? '') || zone.isFlattened(host)) return {};
  const replies = (['A', 'AAAA'] as const).flatMap((type) => zone.replyTo({ name: host, type }) ?? []);
  const [answer] = replies.flatMap((reply) => decodeMessage(reply).answers);
  if (answer?.type === 'CNAME') return { alias: answer.target };
  if (answer) return { alias: null, hasAddress: true };
  return apex && replies.length > 0 ? { alias: null, hasAddress: false } : {};
}

/** The records under the names at which a client gets them: an alias or a wildcard may lead there from `prefix`. */
function asAsked<T extends Written>(written: T[], prefix: string, all: LoadedRecord[]): T[] {
  const own = all.filter(({ name }) => `${name}.`.startsWith(`${prefix}.`));
  const taken = new Set(own.map(({ name }) => name));
  const aliases = new Map(
    own.flatMap(({ name, type, rdata }) => (type === 'CNAME' && rdata ? [[readName(rdata, 0).name, name]] : [])),
  );
  return written.flatMap((one) => {
    if (one.name === undefined || taken.has(one.name)) return one;
    const name = aliases.get(one.name) ?? one.name.replace(/^\*(?=\.|$)/, prefix);
    return taken.has(name) && !aliases.has(one.name) ? [] : { ...one, name };
  });
}

/** The SRV records that are meant for a prefix. The target "." says that the service is not offered. */
function offeredAt(prefix: string, services: Service[]): Service[] {
  const meant = services.filter(({ name, target }) => target !== '' && stemOf(name).startsWith(stemOf(prefix)));
  const placed = meant.filter((one) => !misplacement(one, prefix));
  // Beside a record in the right place, a similar name may well be another service.
  return placed.length > 0 ? placed : meant;
}

/** What a file holds for each protocol. Records under different names belong to different domains, and are judged apart. */
export function recordsGiven(file: string, { values, records, apex }: RecordFile, among: Protocol[]): Identified[] {
  const ofType = (wanted: string) => records.filter(({ type }) => type === wanted) as (LoadedRecord & DnsRecord)[];
  const texts = [
    ...values,
    ...ofType('TXT').map((record) => ({ ...record, strings: stringsOf(record).map(String) })),
  ].map((one): Written & { strings: string[]; text: string } => ({ ...one, text: one.strings.join('') }));
  const services = ofType('SRV').map((one) => ({ ...one, target: readName(one.rdata, SRV_TARGET_OFFSET).name }));
  const zone = new ZoneAnswers(apex ?? '', records);
  const locators = among.flatMap((protocol) => protocol.records.map((locator) => ({ protocol, ...locator })));
  // Each protocol gets these too, and notes that it ignored them.
  const strays = texts.filter(({ text }) => !locators.some(({ recognises }) => recognises(text)));

  return locators.flatMap(({ protocol, prefix, type, recognises }) => {
    const meant = asAsked(
      texts.filter(({ text }) => recognises(text)),
      prefix,
      records,
    );
    const srv = type === 'SRV' ? asAsked(services, prefix, records) : [];
    const firsts = new Map<string | undefined, Written>();
    for (const one of [...meant, ...offeredAt(prefix, type === 'SRV' ? services : [])])
      remember(firsts, one.name, () => one);
    return [...firsts].map(([owner, first]): Identified => {
      const isHere = ({ name }: Written): boolean => name === owner;
      const misplaced = misplacement(first, prefix);
      const given: GivenRecords = {
        kind: 'txt',
        prefix,
        owner: owner === '' ? '@' : owner,
        records: [...meant.filter(isHere), ...strays.filter((one) => isHere(one) || one.name === undefined)].map(
          ({ strings, text, ttl, line }) => ({
            ...placeOf(file, line),
            strings,
            text,
            ttl,
            repeatedKey: repeatedKeyIn(text),
          }),
        ),
        srv: srv
          .filter(isHere)
          .map((record) => ({ ...placeOf(file, record.line), record, ...knownOf(record.target, zone, apex) })),
        isWhole: apex !== undefined && isAtOrUnder(owner ?? '', apex),
        misplaced,
      };
      const domain = owner && !misplaced ? normaliseDomain(owner.slice(prefix.length + 1)) : undefined;
      return { profile: protocol.id, given, domain: domain?.includes('.') ? domain : undefined };
    });
  });
}
