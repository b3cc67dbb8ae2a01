import type { AskDns } from '../model/exchange.js';
import type { DnsMessage } from '../net/dns-wire.js';
import { type Lookup, lookUp } from '../net/lookup.js';

/** A denial that comes from a zone bears its SOA record (RFC 2308, section 3). */
function isBlank({ rcode, authorities }: DnsMessage): boolean {
  return rcode === 'NOERROR' && !authorities.some(({ type }) => type === 'SOA');
}

/**
 * Some resolvers answer every question of one type with an empty reply of their own. Others only drop the SOA record
 * from true denials. A question for a type that the name lacks tells them apart.
 */
export async function unlessBlanked(lookup: Lookup, ask: AskDns): Promise<Lookup> {
  const { question, records, steps, failure } = lookup;
  const last = steps.at(-1);
  if (failure || records.length > 0 || !last || !isBlank(last.message)) return lookup;
  const control = await lookUp(ask, { name: last.name, type: question.type === 'TLSA' ? 'SRV' : 'TLSA' });
  const denial = control.failure || control.records.length > 0 ? undefined : control.steps.at(-1);
  if (!denial || isBlank(denial.message)) return lookup;
  const cause = `the resolver blanks ${question.type} answers; try another --resolver`;
  const message = `DNS did not answer for ${question.type} ${question.name}: ${cause}`;
  return { ...lookup, failure: { code: 'dns-unanswered', message } };
}
