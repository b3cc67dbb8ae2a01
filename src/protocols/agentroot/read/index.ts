import { LIMITS } from '../../../base/limits.js';
import { hostOf, normaliseDomain, parseUrl } from '../../../base/names.js';
import { textAt } from '../../../base/values.js';
import type { Collection, FactsOf, Subject } from '../../../engine/facts.js';
import { pastLimit } from '../../../model/problems.js';
import { NEEDS_DOMAIN, URL_TARGET } from '../../kit/anchoring.js';
import { fetchDeclared } from '../../kit/declared.js';
import { noRecord } from '../../kit/dns.js';
import { contentOf, derivedFrom, fetchSubject, itemsOf } from '../../kit/documents.js';
import { documentUrl } from '../../kit/locators.js';
import type { Collecting, Reading } from '../../kit/protocol.js';
import type { COLLECTIONS } from '../collections.js';
import { type AnnouncedZones, domainServed, readAnnouncement, WELL_KNOWN, ZONE } from './announcement.js';
import { endpointsOf, entryOf } from './entries.js';
import { readSubdomains } from './subdomains.js';
import type { RecordSetFact } from './txt.js';

/** Each URL to fetch, with the record that gives it. With no record, it is the place where the file was found. */
function placesOf(url: string, announced?: AnnouncedZones): [string, Subject?][] {
  const isUnannounced = !announced || (announced.answer.usable && announced.records.length === 0);
  return isUnannounced ? [[url]] : [...announced.pointers].slice(0, LIMITS.documents);
}

function inlineRecords(records: AnnouncedZones['records']): Subject[] {
  return records.flatMap((record): Subject[] => {
    const { mode, fields } = record.value;
    if (mode === 'skill') return [derivedFrom(record, { ...fields, type: 'skill', skill_md: fields.skill })];
    return mode === 'inline' ? [derivedFrom(record, fields)] : [];
  });
}

function recordSetOf({ answer, records, pointers, misplaced }: AnnouncedZones): Collection<RecordSetFact> {
  if (misplaced) return { subjects: [], whenEmpty: misplaced };
  const [first] = records;
  const whenEmpty = noRecord(answer, `the zone file is there, but ${answer.subject.label} has no record`);
  if (!first) return { subjects: [], gap: answer.subject.unseen, whenEmpty };
  const value = { pointers: [...pointers.keys()], inline: inlineRecords(records).length };
  return { subjects: [{ label: first.label, parent: first.parent, value }] };
}

function ownership(zone: Subject, expected: string | undefined) {
  const written = textAt(zone.value, 'domain');
  if (written === undefined) return [];
  const url = parseUrl(zone.label);
  const value = { domain: normaliseDomain(written) ?? written, expected, host: url && hostOf(url) };
  return [{ ...derivedFrom(zone, value), source: zone.source && { ...zone.source, pointer: '/domain' } }];
}

export async function read(context: Collecting): Promise<Reading> {
  const { target, observer, given } = context;
  const url = documentUrl(target, ZONE);
  const behind = target.url ? await domainServed(url, observer) : { domain: target.host };
  const announced = behind.domain === undefined ? undefined : await readAnnouncement(behind.domain, context);
  const domain = behind.domain ?? target.host;
  const records = announced?.records ?? [];

  const places = placesOf(url, announced);
  const fetched =
    given?.kind === 'document'
      ? [given.fetched]
      : await Promise.all(places.map(([at]) => fetchDeclared(observer, at, ZONE.fetchOptions)));
  const fetches = fetched.map((one, index) => fetchSubject(one, places[index]?.[1]));
  const zones = fetches.flatMap((fetch) => contentOf(fetch) ?? []);
  const zoneRecords = itemsOf(zones, 'records');
  const inline = inlineRecords(records);
  const { hints, ...linked } = await readSubdomains(zones, domain, observer);
  const published = [...zoneRecords.subjects, ...inline];

  // With no DNS behind it, only the well-known path says whose document it is.
  const expected = announced || url.endsWith(WELL_KNOWN) ? domain : undefined;
  const needsDomain = given && !domain ? NEEDS_DOMAIN : undefined;
  const unfetched = given?.kind === 'txt' ? fetched[0]?.problem : undefined;
  const tooMany =
    (announced?.pointers.size ?? 0) > LIMITS.documents ? pastLimit('documents', 'the number of pointers') : undefined;
  const dnsGap = given?.kind === 'txt' ? undefined : announced?.answer.subject.unseen;
  const zoneGap = unfetched?.outcome === 'skipped' ? unfetched : undefined;
  const pointers = [...(announced?.pointers ?? [])].map(([at, record]) =>
    derivedFrom(record, { url: at, wellKnown: domain ? `https://${domain}${WELL_KNOWN}` : undefined }),
  );
  return {
    backing: behind,
    anchored: records.some(({ value }) => value.mode),
    answers: announced && [announced.answer],
    ignored: announced?.ignored,
    fetched,
    entries: published.flatMap(entryOf),
    endpoints: published.flatMap(endpointsOf),
    ...linked,
    facts: {
      recordSets: announced ? recordSetOf(announced) : { subjects: [], gap: URL_TARGET },
      txt: { subjects: records, gap: dnsGap },
      pointers: { subjects: pointers, gap: dnsGap ?? needsDomain },
      inline: { subjects: inline, gap: dnsGap },
      fetches: { subjects: fetches, gap: tooMany },
      zones: { subjects: zones, gap: zoneGap },
      ownership: {
        subjects: needsDomain ? [] : zones.flatMap((zone) => ownership(zone, expected)),
        gap: zoneGap ?? needsDomain,
      },
      records: { ...zoneRecords, gap: zoneRecords.gap ?? zoneGap },
      subdomains: hints,
    } satisfies FactsOf<typeof COLLECTIONS>,
  };
}
