import { maskSecrets } from '../base/secrets.js';
import { plural } from '../base/values.js';
import type { Sighting } from '../model/canary.js';
import type { DnsExchange, HttpExchange } from '../model/evidence.js';
import { addressOf, type DnsRecord, decodeMessage, malformationOf, stringsOf } from '../net/dns-wire.js';
import { cut } from './shown.js';

const WITHHELD = '[withheld: this report holds a secret]';

const MOST = { records: 20, visits: 3, headers: 30, fieldCharacters: 600 };

/** Masking comes first, since a clipped secret would no longer match. */
function clipped(text: string, most = MOST.fieldCharacters): string {
  const masked = maskSecrets(text);
  return masked.length > most ? `${masked.slice(0, most)}…` : masked;
}

function recordData(record: DnsRecord, withhold: boolean): string {
  const { type, rdata, target } = record;
  const short = (at: number): number => rdata.readUInt16BE(at);
  if (type === 'A' || type === 'AAAA') return addressOf(record);
  if (type === 'CNAME' || type === 'DNAME') return `${target}.`;
  if (type === 'SRV') return `${short(0)} ${short(2)} ${short(4)} ${target}.`;
  if (type === 'DS') return `${short(0)} ${rdata[2]} ${rdata[3]} ${clipped(rdata.toString('hex', 4), 128)}`;
  if (type === 'TLSA') return `${rdata.subarray(0, 3).join(' ')} ${clipped(rdata.toString('hex', 3), 128)}`;
  if (type === 'DNSKEY') return `${short(0)} ${rdata[2]} ${rdata[3]} ${clipped(rdata.toString('base64', 4), 128)}`;
  if (type === 'RRSIG') return `signature by ${target}. with key ${short(16)}`;
  if (type !== 'TXT') return plural(rdata.length, 'byte');
  if (withhold) return WITHHELD;
  // Joined, as the protocols read them, and so that a secret that straddles two strings is seen.
  const strings = stringsOf(record);
  const note = strings.length > 1 ? ` ; joined from ${strings.length} strings` : '';
  return `"${clipped(Buffer.concat(strings).toString())}"${note}`;
}

/** An exchange as a person reads it. */
interface Transcript {
  asked: string;
  /** A few words: a status, a response code or a failure. */
  answer: string;
  lines: string[];
}

function dnsTranscript({ question, wire = '', failure }: DnsExchange, withhold: boolean): Transcript {
  const asked = `${question.type} ${question.name || '.'}`;
  if (failure) return { asked, answer: failure.code, lines: [failure.message] };
  const bytes = Buffer.from(wire, 'base64');
  const malformation = malformationOf(bytes);
  if (malformation) return { asked, answer: 'malformed', lines: [`The reply is malformed: ${malformation}`] };
  const { rcode, answers } = decodeMessage(bytes);
  const { kept, more } = cut(answers, MOST.records);
  const lines = kept.map((record) => `${record.name}. ${record.type} ${recordData(record, withhold)}`);
  const records = answers.filter(({ type }) => type !== 'RRSIG').length;
  const status = `; ${rcode}${answers.length === 0 ? ', no records' : ''}`;
  const rest = more > 0 ? [`; and ${more} more`] : [];
  return { asked, answer: rcode === 'NOERROR' ? plural(records, 'record') : rcode, lines: [status, ...lines, ...rest] };
}

function headerLines(mark: string, headers: Record<string, string> = {}): string[] {
  const { kept, more } = cut(Object.entries(headers), MOST.headers);
  const lines = kept.map(([name, value]) => `${mark} ${clipped(`${name}: ${value}`)}`);
  return more > 0 ? [...lines, `${mark} and ${more} more`] : lines;
}

export type Exchange = DnsExchange | HttpExchange | Sighting;

/** In the manner of `curl -v`, without the response's body. */
function httpTranscript({ request, peer, response, failure }: HttpExchange, withhold: boolean): Transcript {
  const asked = `${request.method} ${clipped(request.url)}`;
  const lines = [
    `> ${asked}`,
    ...headerLines('>', request.headers),
    ...(request.body ? [`> ${withhold ? WITHHELD : clipped(request.body)}`] : []),
    ...(peer ? [`* connected to ${peer}`] : []),
    ...(response ? [`< ${response.status}`, ...headerLines('<', response.headers)] : []),
    ...(failure ? [`* ${failure.message}`] : []),
  ];
  return { asked, answer: failure?.code ?? String(response?.status), lines };
}

function canaryTranscript({ name, visits, count }: Sighting, withhold: boolean): Transcript {
  const kept = visits.slice(0, MOST.visits);
  const lines = kept.flatMap(({ method, path, headers, body, status, abandoned }) => [
    '',
    `< ${method} ${clipped(path)}`,
    ...headerLines('<', headers),
    ...(body ? [`< ${withhold ? WITHHELD : clipped(body)}`] : []),
    abandoned ? '* the caller hung up' : status === undefined ? '* we kept silent' : `> ${status}`,
  ]);
  const answer = plural(count, 'request');
  const rest = count > kept.length ? [`* and ${plural(count - kept.length, 'more request')}`] : [];
  const heading = `* the canary peer received ${answer} in the probe "${name}"`;
  return { asked: name, answer, lines: [heading, ...lines, ...rest] };
}

export function transcriptOf(exchange: Exchange, withhold: boolean): Transcript {
  if ('request' in exchange) return httpTranscript(exchange, withhold);
  if ('visits' in exchange) return canaryTranscript(exchange, withhold);
  const transcript = dnsTranscript(exchange, withhold);
  return { ...transcript, lines: [`; ${transcript.asked}`, ...transcript.lines] };
}
