import { describeLimit, LIMITS } from '../base/limits.js';
import { isAtOrUnder } from '../base/names.js';
import type { AskDns, DnsQuestion, Failure } from '../model/exchange.js';
import { addressOf, type DnsMessage, type DnsRecord, decodeMessage, isAskable, isConclusive } from './dns-wire.js';

/** The answer to one question, with its aliases followed. No records and no failure means that DNS says "none". */
export interface Lookup {
  question: DnsQuestion;
  /** Sorted, so that nothing depends on the order of the answer. */
  records: DnsRecord[];
  /** Each name on the way, from the one asked to the last CNAME target, with the reply that spoke of it. */
  steps: { name: string; message: DnsMessage }[];
  failure?: Failure;
}

const LOOPBACK: Record<string, Buffer> = { A: Buffer.of(127, 0, 0, 1), AAAA: Buffer.of(...Array(15).fill(0), 1) };

/** RFC 6761, section 6.3: these names are this machine, whatever a resolver says. */
export function isLocalhost(name: string): boolean {
  return isAtOrUnder(name, 'localhost');
}

export async function lookUp(ask: AskDns, question: DnsQuestion): Promise<Lookup> {
  const { type } = question;
  const steps: Lookup['steps'] = [];
  const unanswered = (why: string): Lookup => {
    const message = `DNS did not answer for ${type} ${question.name || '.'}: ${why}`;
    return { question, records: [], steps, failure: { code: 'dns-unanswered', message } };
  };
  // Such a name cannot exist: a long domain with a prefix added, for instance.
  if (!isAskable(question.name)) return { question, records: [], steps };
  const loopback = isLocalhost(question.name) && LOOPBACK[type];
  if (loopback) return { question, records: [{ ...question, rdata: loopback }], steps };

  let name = question.name;
  let message: DnsMessage | undefined;
  while (steps.length <= LIMITS.aliases) {
    const askedForThisName = !message;
    if (!message) {
      if (!isAskable(name)) return unanswered(`a CNAME leads to the unusable name ${name}`);
      const { wire, failure } = await ask({ name, type });
      if (failure && failure.code !== 'dns-unanswered') return { question, records: [], steps, failure };
      if (!wire) return unanswered(failure?.message ?? 'no reply');
      message = decodeMessage(wire);
    }
    const here = message.answers.filter((record) => record.name === name);
    if (!isConclusive(message.rcode)) {
      steps.push({ name, message });
      return unanswered(`the resolver says ${message.rcode}`);
    }
    const records = here.filter((record) => record.type === type).sort((a, b) => Buffer.compare(a.rdata, b.rdata));
    const alias = here.find((record) => record.type === 'CNAME')?.target;
    const hasAuthority = (wanted: string): boolean => !!message?.authorities.some((record) => record.type === wanted);
    const denied = message.rcode === 'NXDOMAIN' || hasAuthority('SOA');
    if (records.length === 0 && alias === undefined && !denied) {
      if (askedForThisName && hasAuthority('NS')) return unanswered('the server refers us on; it is not a resolver');
      if (askedForThisName && message.answers.length > 0) return unanswered('the reply is about other records');
      if (!askedForThisName) {
        message = undefined;
        continue;
      }
    }
    steps.push({ name, message });
    if (records.length > 0 || alias === undefined) return { question, records, steps };
    name = alias;
  }
  return unanswered(`its CNAME records loop, or pass ${describeLimit('aliases')}`);
}

export function isNxdomain({ steps }: Lookup): boolean {
  return steps.at(-1)?.message.rcode === 'NXDOMAIN';
}

/** Whether two names have the same records, as all that one wildcard answers for do. */
export function hasSameRecords(one: Lookup, other: Lookup): boolean {
  // A name inside a record may be compressed, so its bytes differ between replies.
  const contents = ({ records }: Lookup): string =>
    records
      .map(({ type, rdata, target }) => (type === 'SRV' ? rdata.toString('hex', 0, 6) + target : rdata.toString('hex')))
      .sort()
      .join();
  return one.records.length > 0 && contents(one) === contents(other);
}

export interface Addresses {
  /** IPv4 first. */
  addresses: string[];
  lookups: Lookup[];
  failure?: Failure;
}

export async function lookUpAddresses(ask: AskDns, host: string): Promise<Addresses> {
  const lookups = await Promise.all((['A', 'AAAA'] as const).map((type) => lookUp(ask, { name: host, type })));
  const addresses = lookups.flatMap(({ records }) => records.map(addressOf));
  if (addresses.length > 0) return { addresses, lookups };
  const alias = lookups[0]?.steps.slice(1).at(-1)?.name;
  const lack = lookups.some(isNxdomain) ? 'does not exist in DNS (NXDOMAIN)' : 'has no A or AAAA record';
  const message = alias ? `${host} is a CNAME for ${alias}, which ${lack}` : `${host} ${lack}`;
  const failure = lookups.find((lookup) => lookup.failure)?.failure ?? { code: 'no-address', message };
  return { addresses, lookups, failure };
}
