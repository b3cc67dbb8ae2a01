import { setTimeout as sleep } from 'node:timers/promises';
import type { AskDns, DnsOutcome, DnsQuestion } from '../../model/exchange.js';
import { type DnsClient, type DnsTry, outcomeOf } from '../../net/dns-client.js';
import type { Notify, VisitOptions } from '../options.js';
import type { Pauses } from '../pauses.js';
import type { OptOuts } from '../politeness/opt-outs.js';
import { Controls } from './controls.js';
import { Meter } from './meter.js';
import { Throttle } from './throttle.js';
import { ResolverWatch } from './watch.js';

/** With this many silent domains in two seconds, sending each question again would fill the resolver. */
const CROWD = 40;

/** A lone silence is not believed if a live domain lost a question within this many milliseconds of it. */
const NEAR = 500;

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
  /** The stretches of `NEAR` in which a question that should have had an answer was sent, and had no reply. */
  private readonly losses = new Set<number>();

  constructor(
    private readonly client: DnsClient,
    { timeout }: Pick<VisitOptions, 'timeout'>,
    { optOuts, pauses }: { optOuts: OptOuts; pauses: Pauses },
    notify: Notify,
    private readonly closed: AbortSignal,
  ) {
    this.timeout = timeout * 1000;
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
    const { client, throttle, watch } = this;
    const misses: DnsTry[] = [];
    let refusal: { resolver: string; at: number } | undefined;
    let hasOutwaited = false;
    let isFirm = !how.hasMissed;
    let index = client.preferred;
    for (let counted = 0, most = how.isAside ? client.size : client.timeouts.length; counted < most; index++) {
      do {
        const slowed = isFirm || throttle.isOpen ? throttle.turn() : undefined;
        if (slowed) await slowed;
        const paced = client.turn(index);
        if (paced) await paced;
      } while (isFirm && !throttle.isOpen);

      const sentAt = performance.now();
      const timeout = client.timeouts[how.isAside ? client.timeouts.length - 1 : counted] as number;
      const tried: DnsTry & { isLone?: boolean } = await (how.onDoubt && counted === 0
        ? this.sendFirst(index, question, how, sentAt)
        : client.send(index, question, timeout, how.dnssec));
      if (!tried.miss) {
        throttle.answers.add(sentAt);
        if (refusal?.resolver === tried.resolver) watch.noteOverload(refusal.at);
        return { resolver: tried.resolver, wire: tried.wire };
      }

      misses.push(tried);
      if (tried.miss === 'REFUSED') refusal = { resolver: tried.resolver, at: sentAt };
      if (!tried.wire && !how.onDoubt && !how.isAside) this.noteLoss(sentAt);
      isFirm ||= tried.miss === 'REFUSED';
      if (isFirm) watch.noteMiss(question.name);
      if (watch.hasGivenUp) break;
      if (isFirm && (await watch.isToBlame(sentAt))) continue;
      if (tried.miss === 'SERVFAIL' && sentAt < watch.staleUntil && !hasOutwaited) {
        hasOutwaited = true;
        await sleep(Math.max(0, watch.staleUntil - performance.now()), undefined, { signal: this.closed }).catch(() => {});
        continue;
      }
      counted++;
      if (tried.isLone) most = isFirm && this.hadLossNear(sentAt) ? 2 : client.size;
    }
    return outcomeOf(misses);
  }

  /** In a crowd of silent domains it listens for the whole timeout, and is `isLone`: no other try need follow. */
  private sendFirst(index: number, question: DnsQuestion, how: Asking, sentAt: number): Promise<DnsTry & { isLone?: boolean }> {
    return new Promise((resolve) => {
      let isLone = false;
      const overdue = setTimeout(() => {
        const now = performance.now();
        this.crowd.add(now);
        this.watch.silent.add(now);
        if (!how.hasMissed) this.watch.noteMiss(question.name);
        isLone = this.crowd.read(now) > CROWD;
        how.onDoubt?.(isLone);
        if (!isLone) resolve(this.client.silence(index));
      }, this.client.timeouts[0]);
      void this.client.send(index, question, this.timeout, how.dnssec).then((tried) => {
        clearTimeout(overdue);
        if (tried.miss) how.onDoubt?.(false);
        resolve(isLone && !tried.wire ? { ...tried, isLone } : tried);
      });
    });
  }

  private noteLoss(sentAt: number): void {
    const { losses } = this;
    losses.add(Math.floor(sentAt / NEAR));
    for (const stretch of losses) if (stretch * NEAR < sentAt - 4 * this.timeout) losses.delete(stretch);
  }

  private hadLossNear(sentAt: number): boolean {
    return [-0.5, 0.5].some((offset) => this.losses.has(Math.floor(sentAt / NEAR + offset)));
  }
}
