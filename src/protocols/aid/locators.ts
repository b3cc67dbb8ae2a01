import type { Observer } from '../../observe/observer.js';
import { joinedTexts } from '../kit/dns.js';
import { leaksIn } from '../kit/leaks.js';
import type { PathLocator, RecordLocator } from '../kit/locators.js';
import { type NeededRecord, type ServedDocuments, txtData } from '../kit/needed-records.js';
import { type AidRecord, readJson, readText, textOf } from './record.js';
import { flawIn, isKnownProto } from './record-rules.js';

const namesAid = ({ version = '' }: AidRecord): boolean => /^["']?aid(?![a-uw-z])/i.test(version);

/** Quotes or a whole zone line may have been pasted in, or the version left out. */
function isMeantAsAid(text: string): boolean {
  if (/(?<![^\s;"'])v(?:ersion)?\s{0,9}=\s{0,9}["']?aid/i.test(text)) return true;
  const { version, uri, proto } = readText(text);
  return !version && !!uri && !!proto;
}

/** Home-made formats sit at this path too, and many an API answers every path with its own "version" or echoes "proto". */
function isMeantAsFallback(value: unknown): boolean {
  const record = readJson(value);
  return namesAid(record) || !!(record.version && record.uri && isKnownProto(record.proto?.toLowerCase() ?? ''));
}

export const RECORD: RecordLocator = { prefix: '_agent', type: 'TXT', isOptional: true, recognises: isMeantAsAid };

export const FALLBACK: PathLocator = {
  path: '/.well-known/agent',
  hasCommonName: true,
  fetchOptions: { followsRedirects: false },
  recognises: isMeantAsFallback,
};

/** The record that says what the fallback says. None is advised for a faulty one. */
export function neededRecords(_domain: string, documents: ServedDocuments): NeededRecord[] {
  const record = readJson(documents.get(FALLBACK.path));
  const text = textOf(record);
  const fitsDns = !flawIn(record) && leaksIn(text).length === 0 && readText(text).pairs.length === record.pairs.length;
  return fitsDns ? [{ prefix: RECORD.prefix, type: 'TXT', data: txtData(text), ttl: 300 }] : [];
}

/** The names of DNS-AID, which is another protocol, and AID's own older names for one protocol each. */
const OTHER_PREFIXES = ['_agents', '_index._agents', '_catalog._agents', '_agent._mcp', '_agent._a2a'];

async function underOtherPrefixes(domain: string, observer: Observer): Promise<string[]> {
  const lookups = await Promise.all(OTHER_PREFIXES.map((prefix) => observer.lookUp(`${prefix}.${domain}`, 'TXT')));
  return lookups
    .filter((lookup) => joinedTexts(lookup).some(isMeantAsAid))
    .map(({ question }) => `${question.name} has an AID record, but clients ask at ${RECORD.prefix}.${domain}`);
}

async function behindRedirect(domain: string, observer: Observer): Promise<string[]> {
  const url = `https://${domain}${FALLBACK.path}`;
  const { response } = await observer.fetch(url, FALLBACK.fetchOptions);
  if (response?.headers.location === undefined) return [];
  const { document, finalUrl } = await observer.fetchJson(url);
  return isMeantAsFallback(document?.value) ? [`${url} redirects to ${finalUrl}, and AID clients do not follow`] : [];
}

export async function nearMisses(domain: string, observer: Observer): Promise<string[]> {
  return (await Promise.all([underOtherPrefixes(domain, observer), behindRedirect(domain, observer)])).flat();
}
