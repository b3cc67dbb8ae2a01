import { UsageError } from '../../base/errors.js';
import { isAtOrUnder } from '../../base/names.js';
import type { AskDns, DnsOutcome, DnsQuestion } from '../../model/exchange.js';
import { unanswerable } from '../../model/preview.js';
import { ZoneAnswers } from '../../net/zone/answer.js';
import { readZoneFile } from '../../net/zone/zone-file.js';
import { PROTOCOLS } from '../../protocols/index.js';

/** The text of a zone file, and a name for messages. */
export interface ZoneFile {
  file: string;
  text: string;
}

/** Answers for the domain and the names under it. */
export type OwnDns = (question: DnsQuestion) => DnsOutcome;

const isForAddress = ({ type }: DnsQuestion): boolean => type === 'A' || type === 'AAAA';

function outcomeIn(zone: ZoneAnswers, question: DnsQuestion): DnsOutcome {
  const wire = zone.replyTo(question);
  return wire ? { wire } : unanswerable('delegated');
}

/** A file with no SOA record is only the part of a zone that is to be added, and need not repeat the domain's address. */
export function dnsFromZone({ file, text }: ZoneFile, domain: string): OwnDns {
  if (typeof text !== 'string') throw new UsageError('"zone" takes { file, text }');
  const records = readZoneFile(file, text, domain);
  const zone = new ZoneAnswers(domain, records);
  const knowsAddress = records.some(({ type }) => type === 'SOA') || zone.has(domain, 'A', 'AAAA', 'CNAME');
  return (question) => {
    if (isForAddress(question) && zone.isFlattened(question.name)) return unanswerable('delegated');
    if (isForAddress(question) && question.name === domain && !knowsAddress) return unanswerable('address');
    return outcomeIn(zone, question);
  };
}

/** The domain has these records at the protocols' names, and no keys. Nothing is known of its other names. */
export function assumedDns(lines: string[], domain: string): OwnDns {
  const zone = new ZoneAnswers(domain, readZoneFile('the records to publish', lines.join('\n'), domain));
  const names = PROTOCOLS.flatMap(({ records }) => records.map(({ prefix }) => `${prefix}.${domain}`));
  return (question) =>
    names.includes(question.name) || question.type === 'DNSKEY' ? outcomeIn(zone, question) : unanswerable('dns');
}

export function dnsWith(own: OwnDns, domain: string, others: AskDns): AskDns {
  return async (question) => (isAtOrUnder(question.name, domain) ? own(question) : others(question));
}
