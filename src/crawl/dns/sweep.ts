import type { AskDns, DnsOutcome, DnsQuestion } from '../../model/exchange.js';
import { isPlainDenial } from '../../net/dns-denial.js';
import { isAnswered, isAskable } from '../../net/dns-wire.js';
import { Observer } from '../../observe/observer.js';
import { announcementAt, type RecordLocator } from '../../protocols/kit/locators.js';
import type { Protocol } from '../../protocols/kit/protocol.js';
import type { Job } from '../../store/model.js';
import type { OptOuts } from '../politeness/opt-outs.js';
import type { Slots } from '../slots.js';
import type { CrawlResolver } from './resolver.js';

export interface Swept {
  question: DnsQuestion;
  outcome: DnsOutcome;
}

/** `nothing` is published, or the domain is `silent`, or the probe must judge and need not ask these again. */
export type Sweeping = 'nothing' | 'silent' | Swept[];

export function outcomeAmong(swept: Swept[], { name, type }: DnsQuestion): DnsOutcome | undefined {
  return swept.find(({ question }) => question.name === name && question.type === type)?.outcome;
}

const NO_DNSSEC = { dnssec: false };

/**
 * A domain's first questions, one for each record, with nothing set up for a visit. One goes ahead, so that a lame
 * domain costs the resolver little. Any answer to it lets the others follow: NXDOMAIN says nothing about them.
 */
export class Sweeper {
  private readonly records: RecordLocator[];
  private readonly hasRecordless: boolean;

  constructor(
    private readonly resolver: CrawlResolver,
    protocols: Protocol[],
    private readonly slots: Slots,
    private readonly optOuts: OptOuts,
  ) {
    const records = protocols.flatMap((protocol) => protocol.records);
    // TXT goes first, since some servers ignore types that are less common.
    this.records = records.toSorted((a, b) => Number(b.type === 'TXT') - Number(a.type === 'TXT'));
    this.hasRecordless = protocols.some((protocol) => protocol.records.length === 0);
  }

  async sweep(domain: string, job: Pick<Job, 'dnsOnly' | 'hasMissed'>): Promise<Sweeping> {
    const { dnsOnly } = job;
    const questions = this.records.map(({ prefix, type }) => ({ name: `${prefix}.${domain}`, type }));
    if (questions.length === 0 || !questions.every(({ name }) => this.mayAsk(name))) return [];
    const swept = await this.open(domain, questions, job);
    if (!swept) return 'silent';
    const { question, outcome } = swept[0] as Swept;
    if (isAnswered(outcome)) this.resolver.controls.noteAnswered(domain, outcome.wire as Buffer);
    if (!dnsOnly) return swept;
    if (!isAnswered(outcome)) return [{ question, outcome }];

    const rest = questions.filter((each) => !outcomeAmong(swept, each));
    const outcomes = await Promise.all(rest.map((each) => this.resolver.resolve(each, NO_DNSSEC)));
    for (const [index, each] of rest.entries()) swept.push({ question: each, outcome: outcomes[index] as DnsOutcome });
    if (swept.every(({ outcome: { wire } }) => wire && isPlainDenial(wire))) return 'nothing';
    // An audit needs the answers with their signatures.
    return (await this.announcesNothing(domain, swept)) ? 'nothing' : swept.filter((one) => !isAnswered(one.outcome));
  }

  private mayAsk(name: string): boolean {
    return isAskable(name) && !this.optOuts.covers(name);
  }

  /**
   * The first question's outcome, and any other answers that came meanwhile. Undefined if nothing was answered. One
   * broken name must not hide a publisher, so a doubt sends the others too, unless that can wait for the retry.
   */
  private open(
    domain: string,
    questions: DnsQuestion[],
    { dnsOnly, hasMissed }: Pick<Job, 'dnsOnly' | 'hasMissed'>,
  ): Promise<Swept[] | undefined> {
    const question = questions[0] as DnsQuestion;
    const dnssec = !dnsOnly;
    return new Promise((resolve) => {
      let isInDoubt = false;
      const onDoubt = (isCrowded: boolean): void => {
        if (isInDoubt) return;
        isInDoubt = true;
        const address: DnsQuestion[] = this.hasRecordless && !dnsOnly ? [{ name: domain, type: 'A' }] : [];
        const others = (isCrowded && !hasMissed ? [] : [...questions.slice(1), ...address]).map(async (other) => ({
          question: other,
          outcome: await this.resolver.resolve(other, { dnssec, hasMissed, isAside: true }),
        }));
        const all = Promise.all([first, ...others]).then(([outcome, ...asides]) => {
          const answered = asides.filter((aside) => isAnswered(aside.outcome));
          return isAnswered(outcome) || answered.length > 0 ? [{ question, outcome }, ...answered] : undefined;
        });
        resolve(this.slots.standAside(all, (swept) => swept !== undefined));
      };
      const first = this.resolver.resolve(question, { dnssec, hasMissed, onDoubt });
      void first.then((outcome) => resolve([{ question, outcome }]));
    });
  }

  /** For a wildcard or an alias: the protocols' own judgement, as in the probe. */
  private async announcesNothing(domain: string, swept: Swept[]): Promise<boolean> {
    const dns: AskDns = async (question) =>
      outcomeAmong(swept, question) ?? (this.mayAsk(question.name) ? this.resolver.resolve(question, NO_DNSSEC) : {});
    const observer = new Observer({ observedAt: Date.now(), nonce: String, dns, http: async () => ({ id: '' }) });
    for (const record of this.records) {
      const wire = outcomeAmong(swept, { name: `${record.prefix}.${domain}`, type: record.type })?.wire;
      if (wire && isPlainDenial(wire)) continue;
      if ((await announcementAt(record, domain, observer, true)).says !== 'no') return false;
    }
    return true;
  }
}
