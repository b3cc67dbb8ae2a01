import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../base/errors.js';
import { siteOf } from '../../base/registrable.js';
import { parseTarget } from '../../base/target.js';
import { remember } from '../../base/values.js';
import type { Notify } from '../../crawl/options.js';
import type { Check } from '../../store/registry/checks.js';
import type { AuditProcess } from './audit-process.js';
import type { Order } from './messages.js';
import type { RecheckPace } from './pace.js';

export type Progress = { stage: 'queued'; ahead: number } | { stage: 'auditing'; since: number };

/** Resolves to the name of the target that has the result, or to nothing if the registry closes first. */
type Done = Promise<string | undefined>;

interface Submission {
  site: string;
  done: Done;
  end(result: Done | string | undefined): void;
}

interface Running extends Check {
  since: number;
  ended: Promise<void>;
}

const TICK = 250;
/** After trouble of our own. It doubles while that lasts, as each try may reach the publisher. */
const PAUSE = { first: 2000, longest: 120_000 };
/** So that one site whose servers never answer cannot take up every place. */
const AT_ONE_SITE = 2;
/** The share of places that re-checks may take. */
const FOR_RECHECKS = 0.75;

/** Decides what is audited when: submissions in their order, and re-checks beside them. */
export class CheckQueue {
  private readonly submissions = new Map<string, Submission>();
  private readonly running = new Map<string, Running>();
  /** Checks that were under way when the process ended. Each is tried alone, to find the one that was the cause. */
  private readonly suspects: Order[] = [];
  private readonly timer = setInterval(() => this.advance(), TICK);
  private isTryingSuspect = false;
  private pausedUntil = 0;
  private nextPause = PAUSE.first;

  constructor(
    private readonly audits: AuditProcess,
    private readonly pace: RecheckPace,
    private readonly concurrency: number,
    private readonly onStored: (check: Check, seconds: number) => void,
    private readonly notify: Notify,
  ) {}

  get load(): { waiting: number; auditing: number } {
    return { waiting: this.submissions.size, auditing: this.running.size };
  }

  doneOf(name: string): Done | undefined {
    return this.submissions.get(name)?.done;
  }

  /** For a submission that is stored. */
  add(name: string): Done {
    return remember(this.submissions, name, () => {
      let end: Submission['end'] = () => {};
      const done: Done = new Promise((resolve) => {
        end = resolve;
      });
      return { site: siteOf(parseTarget(name).host), done, end };
    }).done;
  }

  progress(name: string): Progress | undefined {
    const running = this.running.get(name);
    if (running) return { stage: 'auditing', since: running.since };
    const ahead = [...this.submissions.keys()].filter((other) => !this.running.has(other)).indexOf(name);
    return ahead < 0 ? undefined : { stage: 'queued', ahead };
  }

  /** Starts all that there is room for. */
  advance(): void {
    const { running, concurrency } = this;
    if (Date.now() < this.pausedUntil || this.isTryingSuspect) return;
    const suspect = running.size === 0 && this.suspects.shift();
    if (suspect) {
      this.isTryingSuspect = true;
      this.start(suspect);
    }
    if (suspect || this.suspects.length > 0) return;
    const runningAt = (site: string): number =>
      [...running.keys()].filter((name) => this.submissions.get(name)?.site === site).length;
    for (const [name, { site }] of this.submissions) {
      if (running.size >= concurrency) return;
      if (!running.has(name) && runningAt(site) < AT_ONE_SITE) this.start({ name, wasSubmitted: true });
    }
    try {
      const room = Math.ceil(concurrency * FOR_RECHECKS) - running.size;
      for (const name of this.pace.take(room, running)) this.start({ name, wasSubmitted: false });
    } catch (error) {
      this.pause(`no re-check can start: ${messageOf(error)}`);
    }
  }

  private pause(cause: string): void {
    if (Date.now() < this.pausedUntil) return;
    this.notify(cause);
    this.pausedUntil = Date.now() + this.nextPause;
    this.nextPause = Math.min(2 * this.nextPause, PAUSE.longest);
  }

  /** Dead servers at the front look like an outage, until a live one behind them has had its turn. */
  private sendToBack(name: string): void {
    const submission = this.submissions.get(name);
    if (!submission) return;
    this.submissions.delete(name);
    this.submissions.set(name, submission);
  }

  private start(order: Order): void {
    const { name, wasSubmitted } = order;
    const since = Date.now();
    const ended = this.audits.check(order).then((ending) => {
      const wasSuspect = this.isTryingSuspect;
      this.isTryingSuspect = false;
      this.running.delete(name);
      if (ending.kind === 'crashed') this.suspects.unshift({ ...order, isFatal: wasSuspect });
      if (ending.kind !== 'stored') {
        this.sendToBack(name);
        return this.pause(`the check of ${name} was put off: ${ending.message}`);
      }
      this.nextPause = PAUSE.first;
      if (wasSubmitted) {
        this.submissions.get(name)?.end(ending.next ? this.add(ending.next) : name);
        this.submissions.delete(name);
      }
      this.onStored(order, (Date.now() - since) / 1000);
      this.advance();
    });
    this.running.set(name, { name, wasSubmitted, since, ended });
  }

  /** Starts no more, and gives those under way `grace` milliseconds. What is left still waits in the database. */
  async close(grace: number): Promise<void> {
    clearInterval(this.timer);
    this.pausedUntil = Number.POSITIVE_INFINITY;
    const underWay = Promise.all([...this.running.values()].map(({ ended }) => ended));
    await Promise.race([underWay, sleep(grace, undefined, { ref: false })]);
    await this.audits.close();
    await underWay;
    for (const { end } of this.submissions.values()) end(undefined);
  }
}
