import { setTimeout as sleep } from 'node:timers/promises';
import type { AskDns, DnsOutcome, DnsQuestion } from '../../model/exchange.js';
import { type DnsClient, type DnsTry, outcomeOf } from '../../net/dns-client.js';
import { isResolversOwn } from '../../net/dns-wire.js';
import type { Notify, VisitOptions } from '../options.js';
import type { Pauses } from '../pauses.js';
import type { OptOuts } from '../politeness/opt-outs.js';
import { Controls } from './controls.js';
import { Meter } from './meter.js';
import { Throttle } from './throttle.js';
import { ResolverWatch } from './watch.js';
import { Witnesses } from './witnesses.js';

/** With this many silent domains in two seconds, sending each question again would fill the resolver. */
const CROWD = 40;

export interface Asking {
  /** Whether DNSSEC records are wanted. */
  dnssec: boolean;
  /** Makes it a domain's first question, and is called when its first try is overdue or has failed. */
  onDoubt?(isCrowded: boolean): void;
  /** The domain is in doubt already, so one try is enough. */
  isAside?: boolean;
  /** The domain already has a miss as its result, which can stand. So it neither waits for the resolver nor tests it. */
  hasMissed?: boolean;
}

type FirstTry = DnsTry & { isCrowded?: boolean };

const WITH_DNSSEC: Asking = { dnssec: true };

/**
 * DNS for a crawl. A try that the resolver itself refused or lost does not count: the question is asked again, more
 * slowly or after a pause. So an outcome with no answer is the domain's doing, unless the crawl is stopping.
 */
export class CrawlResolver {
  readonly controls: Controls;
  private readonly throttle: Throttle;
  private readonly watch: ResolverWatch;
  private readonly timeout: number;
  private readonly crowd = new Meter(2000);
  private readonly witnesses: Witnesses;

  constructor(
    private readonly client: DnsClient,
    { timeout }: Pick<VisitOptions, 'timeout'>,
    { optOuts, pauses }: { optOuts: OptOuts; pauses: Pauses },
    notify: Notify,
    private readonly closed: AbortSignal,
  ) {
    this.timeout = timeout * 1000;
    this.witnesses = new Witnesses(4 * this.timeout);
    this.controls = new Controls(client, optOuts);
    this.throttle = new Throttle(notify);
    this.watch = new ResolverWatch(this.controls, this.throttle, pauses, 2 * (client.timeouts[0] ?? 0), closed);
    closed.addEventListener('abort', () => this.throttle.close());
  }

  /** Questions a second, while the resolver has made it slow down. */
  get slowedTo(): number | undefined {
    return this.throttle.rate;
  }

  get hasGivenUp(): boolean {
    return this.watch.hasGivenUp;
  }

  readonly ask: AskDns = (question) => this.resolve(question, WITH_DNSSEC);

  async resolve(question: DnsQuestion, how: Asking): Promise<DnsOutcome> {
    const { client, throttle, watch, witnesses } = this;
    const misses: DnsTry[] = [];
    let isFirm = !how.hasMissed;
    let isCrowded = false;
    let hasOutwaited = false;
    let refusal: { resolver: string; at: number } | undefined;
    let index = client.preferred;
    for (let counted = 0; counted < (how.isAside ? client.size : client.timeouts.length); index++) {
      const isEscorted = isFirm && misses.length > 0 && !misses.at(-1)?.wire;
      do {
        const slowed = isFirm || throttle.isOpen ? throttle.turn() : undefined;
        if (slowed) await slowed;
        const paced = client.turn(index);
        if (paced) await paced;
        if (isEscorted) await watch.escort();
      } while (isFirm && !throttle.isOpen);

      const sent = witnesses.noteSent();
      const timeout = client.timeouts.at(how.isAside ? -1 : counted) as number;
      const tried: FirstTry = await (how.onDoubt && misses.length === 0
        ? this.sendFirst(index, question, how)
        : client.send(index, question, isCrowded ? (client.timeouts.at(-1) as number) : timeout, how.dnssec));
      const { resolver, wire, miss } = tried;
      witnesses.noteEnd(sent, !miss && !isResolversOwn(wire as Buffer));
      if (!miss) {
        throttle.answers.add(sent.at);
        if (refusal?.resolver === resolver) watch.noteOverload(refusal.at);
        return { resolver, wire };
      }

      misses.push(tried);
      isCrowded ||= tried.isCrowded === true;
      if (miss === 'REFUSED') refusal = { resolver, at: sent.at };
      if (!wire && !how.onDoubt && !how.isAside) witnesses.noteLoss(sent);
      isFirm ||= miss === 'REFUSED';
      if (isFirm) watch.noteMiss(question.name);
      if (watch.hasGivenUp) break;
      if (isFirm && (await watch.isToBlame(sent.at))) continue;
      if (miss === 'SERVFAIL' && !hasOutwaited && sent.at < watch.staleUntil) {
        hasOutwaited = true;
        await sleep(watch.staleUntil - sent.at, undefined, { signal: this.closed }).catch(() => {});
        continue;
      }
      const isSure = !isFirm || !!wire || ((isEscorted || sent.isWitnessed) && !witnesses.sawLossNear(sent));
      if (++counted >= client.size && isCrowded && isSure) break;
    }
    return outcomeOf(misses);
  }

  /** In a crowd of silent domains it listens for the whole timeout, so that no other try need follow. */
  private sendFirst(index: number, question: DnsQuestion, how: Asking): Promise<FirstTry> {
    return new Promise((resolve) => {
      let isCrowded = false;
      const overdue = setTimeout(() => {
        const now = performance.now();
        this.crowd.add(now);
        this.watch.silent.add(now);
        if (!how.hasMissed) this.watch.noteMiss(question.name);
        isCrowded = this.crowd.read(now) > CROWD;
        how.onDoubt?.(isCrowded);
        if (!isCrowded) resolve(this.client.silence(index));
      }, this.client.timeouts[0]);
      void this.client.send(index, question, this.timeout, how.dnssec).then((tried) => {
        clearTimeout(overdue);
        if (tried.miss) how.onDoubt?.(false);
        resolve(isCrowded && !tried.wire ? { ...tried, isCrowded } : tried);
      });
    });
  }
}
