import { normaliseDomain, spellingOf } from '../../../base/names.js';
import { distinct, isObject, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { problemOf } from '../../../model/problems.js';
import type { Observer } from '../../../observe/observer.js';
import { joinedTexts } from '../../kit/dns.js';
import { findTxt, type PathLocator, pointersIn, type RecordLocator, type TxtAnswer } from '../../kit/locators.js';
import type { Backing, Collecting } from '../../kit/protocol.js';
import { isOtherVersion } from '../rules.js';
import { inlineName } from './entries.js';
import { type AgentRootTxt, isMeantAsAgentRoot, readTxt } from './txt.js';

const PREFIX = '_agentroot';
export const WELL_KNOWN = '/.well-known/agentroot.json';

/** Home-made layouts with `discovery` in place of `records` are published under this file name too. */
function looksLikeZone(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  const records = member(value, 'records');
  const hasTypedRecords =
    Array.isArray(records) && records.some((record) => textAt(record, 'type') && textAt(record, 'id'));
  return isObject(value) && (hasTypedRecords || (has('domain') && ['records', 'discovery', 'subdomains'].some(has)));
}

export const RECORD: RecordLocator = { prefix: PREFIX, type: 'TXT', recognises: isMeantAsAgentRoot };

/** "1 MB" is not defined further, so the larger reading is taken. */
export const ZONE: PathLocator = { path: WELL_KNOWN, fetchOptions: { mustFitIn: 2 ** 20 }, recognises: looksLikeZone };

/** The TXT records of one domain. */
export interface AnnouncedZones extends Omit<TxtAnswer, 'records'> {
  records: Subject<AgentRootTxt>[];
  pointers: Map<string, Subject<AgentRootTxt>>;
}

export async function readAnnouncement(domain: string, context: Collecting): Promise<AnnouncedZones> {
  const { records: meant, ignored, ...found } = await findTxt(RECORD, domain, context);
  // Clients skip a version that they do not know, so one beside a current record harms nobody.
  const current = meant.filter(({ text }) => !isOtherVersion(text));
  const kept = current.length > 0 ? current : meant;
  const records = kept.map(({ text, strings, ...place }) => {
    const value = readTxt(text, strings);
    return { ...place, value, entries: inlineName(value) };
  });
  const skipped = meant.filter((record) => !kept.includes(record));
  const pointers = pointersIn(records, ({ pointer }) => pointer);
  return { ...found, records, pointers, ignored: [...ignored, ...skipped] };
}

/** The domain whose DNS points at a URL: its own host, or else the domain that the document names. */
export async function domainServed(url: string, observer: Observer): Promise<Backing> {
  const { document } = await observer.fetchJson(url, ZONE.fetchOptions);
  const names = [new URL(url).hostname, textAt(document?.value, 'domain') ?? ''];
  let problem: Backing['problem'];
  for (const domain of distinct(names.flatMap((name) => normaliseDomain(name) ?? []))) {
    const lookup = await observer.lookUp(`${PREFIX}.${domain}`, 'TXT');
    problem ??= lookup.failure && problemOf(lookup.failure);
    const pointers = joinedTexts(lookup).flatMap((text) => readTxt(text).pointer ?? []);
    if (pointers.some((pointer) => spellingOf(pointer) === url)) return { domain };
  }
  return { problem };
}

/** AgentRoot's first design had a name and a version for each kind of record. */
export async function olderRecords(domain: string, observer: Observer): Promise<string[]> {
  const lookups = await Promise.all(['agent', 'skill'].map((kind) => observer.lookUp(`_${kind}.${domain}`, 'TXT')));
  return lookups
    .filter((lookup) => joinedTexts(lookup).some((text) => /^v=(?:agent|skill)1\s/.test(text)))
    .map(
      ({ question }) => `${question.name} has a record of AgentRoot's first design; v=ar1 goes at ${PREFIX}.${domain}`,
    );
}
