import type { DnsOutcome, DnsQuestion } from '../model/exchange.js';
import type { DnsClient } from '../net/dns-client.js';
import { isPlainDenial } from '../net/dns-denial.js';
import { isAskable } from '../net/dns-wire.js';
import type { Protocol } from '../protocols/kit/protocol.js';

export interface Swept {
  question: DnsQuestion;
  outcome: DnsOutcome;
}

/**
 * The short cut for `--dns-only`: one question for each record, with nothing set up for a visit. Unless every reply is
 * a plain denial, they go to the probe, which is the only judge of anything else.
 */
export async function sweep(dns: DnsClient, protocols: Protocol[], domain: string): Promise<Swept[] | 'nothing'> {
  const questions = protocols.flatMap(({ records }) =>
    records.map(({ prefix, type }) => ({ name: `${prefix}.${domain}`, type })),
  );
  if (!questions.every(({ name }) => isAskable(name))) return [];
  const outcomes = await Promise.all(questions.map((question) => dns.ask(question)));
  if (outcomes.every(({ wire }) => wire && isPlainDenial(wire))) return 'nothing';
  return questions.map((question, index) => ({ question, outcome: outcomes[index] as DnsOutcome }));
}
