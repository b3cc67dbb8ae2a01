import type { AskDns, DnsOutcome, DnsQuestion } from '../../model/exchange.js';
import { isPlainDenial } from '../../net/dns-denial.js';
import { isAnswered, LONGEST_NAME } from '../../net/dns-wire.js';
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

const isDenial = (outcome?: DnsOutcome): boolean => !!outcome?.wire && isPlainDenial(outcome.wire);

type SweptJob = Pick<Job, 'dnsOnly' | 'hasMissed'>;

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

  /** Callbacks carry the common case, a domain that answers at once, since promises would cost more than its questions. */
  sweep(domain: string, { dnsOnly, hasMissed }: SweptJob): Promise<Sweeping> {
    return new Promise((resolve) => {
      const questions = this.records.map(({ prefix, type }) => ({ name: `${prefix}.${domain}`, type }));
      const [question] = questions;
      if (!question || !questions.every(({ name }) => this.mayAsk(name))) return resolve([]);
      const goOn = (swept: Swept[]): void => {
        const { outcome } = swept[0] as Swept;
        const isAlive = isAnswered(outcome);
        if (isAlive) this.resolver.controls.noteAnswered(domain, outcome.wire as Buffer);
        if (dnsOnly && isAlive) this.askRest(domain, questions, swept, resolve);
        // A retry's miss may be the resolver's, so the probe asks again.
        else if (!isAlive && hasMissed) resolve([]);
        else resolve(dnsOnly ? swept.slice(0, 1) : swept);
      };
      let onFirst = (outcome: DnsOutcome): void => goOn([{ question, outcome }]);
      let isInDoubt = false;
      const onDoubt = (isCrowded: boolean): void => {
        if (isInDoubt) return;
        isInDoubt = true;
        const first = new Promise<Swept>((settle) => {
          onFirst = (outcome) => settle({ question, outcome });
        });
        // One broken name must not hide a publisher, though in a crowd that can wait for the retry.
        const address: DnsQuestion[] = this.hasRecordless && !dnsOnly ? [{ name: domain, type: 'A' }] : [];
        const others = isCrowded && !hasMissed ? [] : [...questions.slice(1), ...address];
        void this.askAside(first, others, { dnsOnly, hasMissed }).then((swept) =>
          swept ? goOn(swept) : resolve('silent'),
        );
      };
      this.resolver.start(question, { dnssec: !dnsOnly, hasMissed, onDoubt }, (outcome) => onFirst(outcome));
    });
  }

  /** Targets are stored in canonical form, so only its length can make such a name one that cannot be asked. */
  private mayAsk(name: string): boolean {
    return name.length <= LONGEST_NAME && !this.optOuts.covers(name);
  }

  /** The first question's outcome and the others' answers, or undefined if nothing was answered. */
  private async askAside(first: Promise<Swept>, others: DnsQuestion[], job: SweptJob): Promise<Swept[] | undefined> {
    const how = { dnssec: !job.dnsOnly, hasMissed: job.hasMissed, isAside: true };
    const asides = others.map(async (question) => ({ question, outcome: await this.resolver.resolve(question, how) }));
    const hasAnswer = (swept: Swept[]): boolean => swept.some(({ outcome }) => isAnswered(outcome));
    const swept = await this.slots.standAside(Promise.all([first, ...asides]), hasAnswer);
    return hasAnswer(swept) ? swept.filter(({ outcome }, index) => index === 0 || isAnswered(outcome)) : undefined;
  }

  private askRest(
    domain: string,
    questions: DnsQuestion[],
    swept: Swept[],
    done: (found: Sweeping | Promise<Sweeping>) => void,
  ): void {
    const finish = (): void => {
      if (swept.length < questions.length) return;
      done(swept.every(({ outcome }) => isDenial(outcome)) ? 'nothing' : this.judge(domain, swept));
    };
    const rest = questions.filter((each) => swept.every(({ question }) => question !== each));
    if (rest.length === 0) finish();
    for (const question of rest) {
      this.resolver.start(question, NO_DNSSEC, (outcome) => {
        swept.push({ question, outcome });
        finish();
      });
    }
  }

  /** For a wildcard or an alias: the protocols' own judgement, as in the probe. */
  private async judge(domain: string, swept: Swept[]): Promise<Sweeping> {
    const dns: AskDns = async (question) =>
      outcomeAmong(swept, question) ?? (this.mayAsk(question.name) ? this.resolver.resolve(question, NO_DNSSEC) : {});
    const observer = new Observer({ observedAt: Date.now(), nonce: String, dns, http: async () => ({ id: '' }) });
    for (const record of this.records) {
      if (isDenial(outcomeAmong(swept, { name: `${record.prefix}.${domain}`, type: record.type }))) continue;
      const { says } = await announcementAt(record, domain, observer, true);
      // An audit needs the answers with their signatures, so only the misses are handed on.
      if (says !== 'no') return swept.filter(({ outcome }) => !isAnswered(outcome));
    }
    return 'nothing';
  }
}
