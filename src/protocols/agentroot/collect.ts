import { LIMITS } from '../../base/limits.js';
import { hostOf, normaliseDomain, parseUrl } from '../../base/names.js';
import { isObject, member, textAt } from '../../base/values.js';
import type { Collection, Subject } from '../../engine/facts.js';
import { notAttempted, pastLimit } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { anchorOf, URL_TARGET } from '../kit/anchoring.js';
import { certificateExpiries, certificatesOf } from '../kit/certificates.js';
import { fetchDeclared } from '../kit/declared.js';
import { contentOf, derivedFrom, fetchSubject, itemsOf, redirectNotes } from '../kit/documents.js';
import { documentUrl } from '../kit/presence.js';
import type { Collected, Collecting, Given } from '../kit/protocol.js';
import { type Announced, domainBehind, readAnnouncement, WELL_KNOWN, ZONE_FETCH } from './announcement.js';
import { examineRecordBadges } from './badges.js';
import { endpointsOf, entryOf } from './entries.js';
import { readSubdomains } from './subdomains.js';

/** Home-made layouts with `discovery` in place of `records` are published under this file name too. */
export function looksLikeZone(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  const records = member(value, 'records');
  const hasTypedRecords =
    Array.isArray(records) && records.some((record) => textAt(record, 'type') && textAt(record, 'id'));
  return isObject(value) && (hasTypedRecords || (has('domain') && ['records', 'discovery', 'subdomains'].some(has)));
}

interface Source {
  fetched: Fetched;
  record?: Subject;
}

async function fetchZones(
  url: string,
  announced: Announced | undefined,
  { observer, given }: Collecting,
): Promise<Source[]> {
  if (given?.kind === 'document') return [{ fetched: given.fetched }];
  const isUnannounced = !announced || (announced.answer.usable && announced.records.length === 0);
  const pointers = isUnannounced ? [[url, undefined] as const] : [...announced.pointers].slice(0, LIMITS.documents);
  return Promise.all(
    pointers.map(async ([at, record]) => ({ fetched: await fetchDeclared(observer, at, ZONE_FETCH), record })),
  );
}

function inlineRecords({ records }: Announced): Subject[] {
  return records.flatMap((record): Subject[] => {
    const { mode, fields } = record.value;
    if (mode === 'skill') return [derivedFrom(record, { ...fields, type: 'skill', skill_md: fields.skill })];
    return mode === 'inline' ? [derivedFrom(record, fields)] : [];
  });
}

function recordSetOf({ answer, records, pointers }: Announced, given?: Given): Collection {
  if (given?.kind === 'txt' && given.misplaced) return { subjects: [], whenEmpty: given.misplaced };
  const [first] = records;
  const inline = records.filter(({ value }) => value.mode === 'inline' || value.mode === 'skill').length;
  const whenEmpty = {
    reason: 'no-record',
    message: `the zone file is there, but ${answer.subject.label} has no record`,
  };
  if (!first) return { subjects: [], gap: answer.subject.unseen, whenEmpty };
  const value = { pointers: [...pointers.keys()], inline };
  return { subjects: [{ label: first.label, parent: first.parent, value }] };
}

function ownership(zone: Subject, expected: string | undefined): Subject[] {
  const written = textAt(zone.value, 'domain');
  if (written === undefined) return [];
  const url = parseUrl(zone.label);
  const value = { domain: normaliseDomain(written) ?? written, expected, host: url && hostOf(url) };
  return [{ ...derivedFrom(zone, value), source: zone.source && { ...zone.source, pointer: '/domain' } }];
}

export async function collect(context: Collecting): Promise<Collected> {
  const { target, observer, given } = context;
  const url = documentUrl(target, { wellKnown: WELL_KNOWN });
  const behind = target.url ? await domainBehind(url, target.host, observer) : { domain: target.host };
  const announced = behind.domain === undefined ? undefined : await readAnnouncement(behind.domain, observer, given);
  const domain = behind.domain ?? target.host;
  const records = announced?.records ?? [];
  const anchored = !given && records.some(({ value }) => value.mode);

  const sources = await fetchZones(url, announced, context);
  const fetched = sources.map((source) => source.fetched);
  const fetches = sources.map((source) => fetchSubject(source.fetched, source.record));
  const zones = fetches.flatMap((fetch, index) => contentOf(fetch, fetched[index] as Fetched) ?? []);
  const zoneRecords = itemsOf(zones, 'records');
  const inline = announced ? inlineRecords(announced) : [];
  const certificates = certificatesOf(fetched, given !== undefined);
  const { hints, links, omittedLinks } = await readSubdomains(zones, domain, observer);
  const published = [...zoneRecords.subjects, ...inline];
  const badges = await examineRecordBadges(
    context,
    domain,
    published.flatMap((record) => entryOf(record, anchored)),
  );

  // With no DNS behind it, only the well-known path says whose document it is.
  const expected = announced || url.endsWith(WELL_KNOWN) ? domain : undefined;
  const needsDomain = given && !domain ? notAttempted('offline', 'give --domain to compare it') : undefined;
  const unfetched = given?.kind === 'txt' && fetches.length > 0 ? fetched[0]?.problem : undefined;
  const tooMany =
    (announced?.pointers.size ?? 0) > LIMITS.documents ? pastLimit('documents', 'the number of pointers') : undefined;
  const dnsGap = given?.kind === 'txt' ? undefined : announced?.answer.subject.unseen;
  const zoneGap = unfetched?.outcome === 'skipped' ? unfetched : undefined;
  const pointers = [...(announced?.pointers ?? [])].map(([at, record]) =>
    derivedFrom(record, { url: at, wellKnown: domain ? `https://${domain}${WELL_KNOWN}` : undefined }),
  );
  return {
    domain,
    anchored,
    anchorUndecided: behind.problem?.outcome === 'inconclusive',
    dnssec: announced?.answer.dnssec,
    documents: fetched.map((fetch) => fetch.url),
    agents: badges.entries.map(({ agent }) => agent),
    endpoints: published.flatMap(endpointsOf),
    links,
    omittedLinks,
    expiries: [...certificateExpiries(certificates), ...badges.expiries],
    notes: [...(announced?.notes ?? []), ...redirectNotes(fetched), ...badges.notes],
    facts: {
      anchors: anchorOf(target.url && url, behind),
      answers: { subjects: announced ? [announced.answer.subject] : [] },
      recordSets: announced ? recordSetOf(announced, given) : { subjects: [], gap: URL_TARGET },
      txt: { subjects: records, gap: dnsGap },
      pointers: { subjects: pointers, gap: dnsGap ?? needsDomain },
      inline: { subjects: inline, gap: dnsGap },
      fetches: { subjects: fetches, gap: tooMany },
      certificates,
      zones: { subjects: zones, gap: zoneGap },
      ownership: {
        subjects: needsDomain ? [] : zones.flatMap((zone) => ownership(zone, expected)),
        gap: zoneGap ?? needsDomain,
      },
      records: { ...zoneRecords, gap: zoneRecords.gap ?? zoneGap },
      subdomains: hints,
      ...badges.facts,
    },
  };
}
