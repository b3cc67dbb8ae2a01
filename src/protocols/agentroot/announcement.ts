import { normaliseDomain } from '../../base/names.js';
import { quote } from '../../base/secrets.js';
import { distinct, textAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import { type Problem, problemOf } from '../../model/problems.js';
import type { Observer } from '../../observe/observer.js';
import { type Answer, joinedTexts, txtRecordsOf, validated } from '../kit/dns.js';
import type { Given } from '../kit/protocol.js';
import { spellingOf } from '../kit/spelling.js';
import { inlineName } from './entries.js';
import { isMeantAsAgentRoot, isOtherVersion, readTxt, type TxtFact } from './txt.js';

export const PREFIX = '_agentroot';
export const WELL_KNOWN = '/.well-known/agentroot.json';

/** "1 MB" is not defined further, so the larger reading is taken. */
export const ZONE_FETCH = { mustFitIn: 2 ** 20 };

/** The TXT records of one domain. */
export interface Announced {
  answer: Answer;
  records: Subject<TxtFact>[];
  /** Each distinct URL, with the first record that gives it. */
  pointers: Map<string, Subject<TxtFact>>;
  notes: string[];
}

export async function readAnnouncement(domain: string, observer: Observer, given?: Given): Promise<Announced> {
  const answer = await validated(observer, await observer.lookUp(`${PREFIX}.${domain}`, 'TXT'));
  const all = txtRecordsOf(answer, given);
  const meant = all.filter(({ text }) => isMeantAsAgentRoot(text));
  // Clients skip a version that they do not know, so one beside a current record harms nobody.
  const current = meant.filter(({ text }) => !isOtherVersion(text));
  const kept = current.length > 0 ? current : meant;
  const records = kept.map(({ text, strings, ...place }) => {
    const value = readTxt(text, strings);
    return { ...place, value, entries: inlineName(value) };
  });
  const pointers = new Map<string, Subject<TxtFact>>();
  for (const record of records) {
    const url = record.value.pointer && spellingOf(record.value.pointer);
    if (url && !pointers.has(url)) pointers.set(url, record);
  }
  const notes = all
    .filter((record) => !kept.includes(record))
    .map(({ label, text }) => `${label}: ignored ${quote(text)}`);
  return { answer, records, pointers, notes };
}

/** The domain whose DNS points at a URL: its own host, or else the domain that the document names. */
export async function domainBehind(
  url: string,
  host: string,
  observer: Observer,
): Promise<{ domain?: string; problem?: Problem }> {
  const { document } = await observer.fetchJson(url, ZONE_FETCH);
  const candidates = [host, textAt(document?.value, 'domain') ?? ''].flatMap((name) => normaliseDomain(name) ?? []);
  let problem: Problem | undefined;
  for (const domain of distinct(candidates)) {
    const lookup = await observer.lookUp(`${PREFIX}.${domain}`, 'TXT');
    problem ??= lookup.failure && problemOf(lookup.failure);
    const pointers = joinedTexts(lookup).flatMap((text) => readTxt(text, [text]).pointer ?? []);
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
