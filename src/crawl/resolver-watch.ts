import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AskDns } from '../model/exchange.js';
import { isAnswered } from '../net/dns-wire.js';
import { CrawlStopped, type Notify } from './options.js';

/** Between control questions, so that a list full of broken domains adds few. */
const SPACING = 250;

/**
 * Tells a domain whose DNS is broken from a resolver that is. The control question is for a random name, which no
 * cache can answer: under the domain's top-level domain, and failing that under the last domain that answered.
 */
export class ResolverWatch {
  /** The last domain whose questions were all answered. */
  lastAnswered?: string;
  /** Set while the resolver is away. It rejects once patience runs out. */
  outage?: Promise<void>;
  private outages = 0;
  private last: Promise<unknown> = Promise.resolve();
  private next?: Promise<boolean>;

  constructor(
    private readonly ask: AskDns,
    private readonly patience: number,
    private readonly notify: Notify,
    private readonly closed: AbortSignal,
  ) {}

  /** After DNS gave no answer about `host`: whether that was the resolver's doing. If so, it waits for its return. */
  async wasAway(host: string): Promise<boolean> {
    if (this.outage) return this.outage.then(() => true);
    // A check that is already under way may have begun before the trouble did.
    this.next ??= this.last.then(() => {
      this.next = undefined;
      const check = this.check(host);
      this.last = check.then(() => sleep(SPACING, undefined, { signal: this.closed })).catch(() => {});
      return check;
    });
    const outages = this.outages;
    return (await this.next) || this.outages > outages;
  }

  private async check(host: string): Promise<boolean> {
    if (!this.outage) {
      const fault = await this.fault(host);
      if (!fault) return false;
      this.outage = this.waitOut(host, fault);
    }
    await this.outage;
    return true;
  }

  private async fault(host: string): Promise<string | undefined> {
    const under = async (parent: string): Promise<void> => {
      const outcome = await this.ask({ name: `assay-${randomBytes(6).toString('hex')}${parent}`, type: 'TXT' });
      if (!isAnswered(outcome))
        throw outcome.failure?.message ?? `resolver ${outcome.resolver} answers only with errors`;
    };
    const second = this.lastAnswered && this.lastAnswered.length < 230 ? `.${this.lastAnswered}` : '';
    return under(host.slice(Math.max(0, host.lastIndexOf('.'))))
      .catch(() => under(second))
      .then(() => undefined, String);
  }

  private async waitOut(host: string, fault: string): Promise<void> {
    this.outages++;
    this.closed.throwIfAborted();
    this.notify(`DNS has stopped answering (${fault}); pausing for up to ${this.patience} s`);
    const deadline = Date.now() + this.patience * 1000;
    do {
      if (Date.now() >= deadline) throw new CrawlStopped(`DNS does not answer (${fault})`);
      await sleep(2 * SPACING, undefined, { signal: this.closed });
    } while (await this.fault(host));
    this.outage = undefined;
    this.notify('DNS answers again; going on');
  }
}
