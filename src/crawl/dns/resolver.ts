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
import { type Sent, Witnesses } from './witnesses.js';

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

interface Missed {
  /** Of the resolver. */
  index: number;
  tried: DnsTry;
  sent: Sent;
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

  resolve(question: DnsQuestion, how: Asking): Promise<DnsOutcome> {
    return new Promise((done) => this.start(question, how, done));
  }

  /** `resolve` without the promise. */
  start(question: DnsQuestion, how: Asking, done: (outcome: DnsOutcome) => void): void {
    const { client } = this;
    const index = client.preferred;
    const send = (): void => {
      const sent = this.witnesses.noteSent();
      let isCrowded = false;
      client.dispatch({
        index,
        question,
        timeout: client.timeouts.at(how.isAside ? -1 : 0) as number,
        dnssec: how.dnssec,
        onOverdue: () => {
          if (!how.onDoubt) return undefined;
          isCrowded = this.noteOverdue(question, how);
          how.onDoubt(isCrowded);
          // In a crowd it listens for the whole timeout, so that no other try need follow.
          return isCrowded ? this.timeout : undefined;
        },
        done: (tried) => {
          if (this.isAnswer(tried, sent)) return done(tried);
          how.onDoubt?.(false);
          void this.persist(question, how, { index, tried, sent }, isCrowded && !tried.wire).then(done);
        },
      });
    };
    if (client.size === 0) done(outcomeOf([]));
    else if (client.isPaced || this.throttle.isLimiting) void this.turn(index, !how.hasMissed, false).then(send);
    else send();
  }

  /** A question that is not `isFirm` goes ahead even while the resolver is away. */
  private async turn(index: number, isFirm: boolean, isEscorted: boolean): Promise<void> {
    const { throttle } = this;
    do {
      if (throttle.isLimiting && (isFirm || throttle.isOpen)) await throttle.turn();
      await this.client.turn(index);
      if (isEscorted) await this.watch.escort();
    } while (isFirm && !throttle.isOpen);
  }

  private isAnswer({ miss, wire }: DnsTry, sent: Sent): boolean {
    this.witnesses.noteEnd(sent, !miss && !isResolversOwn(wire as Buffer));
    if (!miss) this.throttle.answers.add(sent.at);
    return !miss;
  }

  /** Tells whether it is one of a crowd of silent domains. */
  private noteOverdue({ name }: DnsQuestion, { hasMissed }: Asking): boolean {
    const now = performance.now();
    this.crowd.add(now);
    this.watch.silent.add(now);
    if (!hasMissed) this.watch.noteMiss(name);
    return this.crowd.read(now) > CROWD;
  }

  /** After a miss: asks until there is an answer, or enough tries have missed through no fault of the resolver. */
  private async persist(question: DnsQuestion, how: Asking, first: Missed, isCrowded: boolean): Promise<DnsOutcome> {
    const { client, watch, witnesses } = this;
    const most = how.isAside ? client.size : client.timeouts.length;
    const tries = [first.tried];
    let { index, tried, sent } = first;
    let [isFirm, isEscorted, hasOutwaited] = [!how.hasMissed, false, false];
    let refusal: Missed | undefined;
    for (let counted = 0; ; ) {
      if (tried.miss === 'REFUSED') refusal = { index, tried, sent };
      if (!tried.wire && !how.onDoubt && !how.isAside) witnesses.noteLoss(sent);
      isFirm ||= refusal !== undefined;
      if (isFirm) watch.noteMiss(question.name);
      const isResolversFault = isFirm && (await watch.isToBlame(sent.at));
      if (watch.hasGivenUp) break;
      if (!isResolversFault && tried.miss === 'SERVFAIL' && !hasOutwaited && sent.at < watch.staleUntil) {
        hasOutwaited = true;
        await sleep(watch.staleUntil - sent.at, undefined, { signal: this.closed }).catch(() => {});
      } else if (!isResolversFault) {
        const isSure = !isFirm || !!tried.wire || ((isEscorted || sent.isWitnessed) && !witnesses.sawLossNear(sent));
        if (++counted >= (isCrowded && isSure ? client.size : most)) break;
      }

      isEscorted = isFirm && !tried.wire;
      await this.turn(++index, isFirm, isEscorted);
      sent = witnesses.noteSent();
      const timeout = client.timeouts.at(how.isAside || isCrowded ? -1 : counted) as number;
      tried = await client.send(index, question, timeout, how.dnssec);
      tries.push(tried);
      if (!this.isAnswer(tried, sent)) continue;
      if (refusal?.tried.resolver === tried.resolver) watch.noteOverload(refusal.sent.at);
      break;
    }
    return outcomeOf(tries);
  }
}
