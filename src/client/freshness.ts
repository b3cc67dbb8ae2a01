import dnsPacket from 'dns-packet';
import CachePolicy from 'http-cache-semantics';
import { unlessThrown } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import type { DnsOutcome, HttpOutcome } from '../model/exchange.js';

const within = (seconds: number = LIMITS.cacheDefaultSeconds): number => Math.min(seconds, LIMITS.cacheSeconds);

/** For how many seconds an answer may be kept. A denial lasts as its SOA record says (RFC 2308, section 5). */
export function dnsLifetime({ wire }: DnsOutcome): number {
  const { answers = [], authorities = [] } = (wire && unlessThrown(() => dnsPacket.decode(wire))) ?? {};
  const denials = authorities.flatMap((record) => (record.type === 'SOA' ? [record.ttl, record.data.minimum] : []));
  const ttls = [...answers.map((record) => ('ttl' in record ? record.ttl : undefined)), ...denials];
  const given = ttls.filter((ttl) => ttl !== undefined);
  return within(given.length > 0 ? Math.min(...given) : undefined);
}

/** The same for a reply, as a private cache has it (RFC 9111). */
export function httpLifetime({ response }: HttpOutcome): number {
  const { 'cache-control': control = '', expires } = response?.headers ?? {};
  if (!response || (expires === undefined && !/\b(?:max-age|no-cache|no-store)\b/i.test(control))) return within();
  const headers = { ...response.headers, 'cache-control': control.toLowerCase() };
  const policy = new CachePolicy({ headers: {} }, { status: response.status, headers }, { shared: false });
  return within(Math.max(0, policy.maxAge() - policy.age()));
}
