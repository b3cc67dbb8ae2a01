import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Auditor } from '../../audit/auditor.js';
import { messageOf } from '../../base/errors.js';
import { plural } from '../../base/values.js';
import type { StoredHolds } from '../../store/holds.js';
import type { Job, VisitOutcome, Visitor } from '../../store/model.js';
import { CrawlStopped, type Notify, type VisitOptions } from '../options.js';
import { mayDefer } from '../politeness/lanes.js';
import { connectRedis, ifQuick, placeOf } from './connection.js';
import { extendHold } from './limits.js';
import {
  type Batch,
  BRIEF_LIFE,
  briefKey,
  type Connection,
  fingerprintOf,
  mailKey,
  PREFIX,
  QUEUE,
  type WorkerMessage,
  type WorkerSettings,
} from './protocol.js';
import { countWorkers } from './roll.js';

const POLL_INTERVAL = 20;
const REVIEW_INTERVAL = 1000;

/** A visit that asks only DNS is over so quickly that it takes many to be worth a batch. */
const BATCH_SIZE = { full: 25, dnsOnly: 250 };

interface PendingJob {
  job: Job;
  resolve(outcome: VisitOutcome): void;
  reject(error: unknown): void;
}

/**
 * Has workers do the visiting. Outcomes come back one by one, ahead of their batch's end. When a batch is gone from
 * Redis, for whatever reason, the jobs in it that have no outcome are sent again.
 */
export class Dispatcher implements Visitor {
  private readonly run = randomUUID();
  private readonly queue: Queue<Batch>;
  private readonly pendingJobs = new Map<number, PendingJob>();
  private readonly batches = new Map<string, PendingJob[]>();
  private watchdog?: NodeJS.Timeout;
  private readonly unsent: PendingJob[] = [];
  private sent = 0;
  private workers?: number;
  private lastContact = Date.now();
  private lastError = 'it does not answer';
  private silentTicks = 0;
  private isAway = false;
  private ended?: Error;

  private constructor(
    private readonly redis: Connection,
    private readonly place: string,
    private readonly brief: WorkerSettings,
    private readonly notify: Notify,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.queue = new Queue<Batch>(QUEUE, { connection: redis, prefix: PREFIX, defaultJobOptions });
    this.queue.on('error', () => {});
  }

  static async connect(url: string, auditor: Auditor, options: VisitOptions, notify: Notify): Promise<Dispatcher> {
    const brief = { options, fingerprint: fingerprintOf(auditor) };
    return new Dispatcher(await connectRedis(url), placeOf(url), brief, notify);
  }

  /** Enough that no worker runs dry while outcomes and batches are on their way. */
  get capacity(): number {
    return Math.max(1, this.workers ?? 0) * Math.max(2 * this.brief.options.concurrency, 4 * BATCH_SIZE.dnsOnly);
  }

  keepHoldsIn(holds: StoredHolds): void {
    this.lastContact = Date.now();
    this.watchdog = setInterval(() => this.watch(), REVIEW_INTERVAL / 2);
    void this.serve(holds);
  }

  visit({ id, name, isListed, dnsOnly, hasMissed, isKnown, attempts, lane }: Job): Promise<VisitOutcome> {
    if (this.ended) return Promise.reject(this.ended);
    return new Promise((resolve, reject) => {
      const pending = { job: { id, name, isListed, dnsOnly, hasMissed, isKnown, attempts, lane }, resolve, reject };
      this.pendingJobs.set(id, pending);
      this.unsent.push(pending);
    });
  }

  private readonly isOpen = (pending: PendingJob): boolean => this.pendingJobs.get(pending.job.id) === pending;

  private async serve(holds: StoredHolds): Promise<void> {
    for (let nextReview = 0; !this.ended; await sleep(POLL_INTERVAL)) {
      try {
        if (Date.now() >= nextReview) {
          await this.review(holds);
          nextReview = Date.now() + REVIEW_INTERVAL;
        }
        await this.collect(holds);
        await this.send();
        this.lastContact = Date.now();
      } catch (error) {
        this.lastError = messageOf(error);
      }
    }
  }

  private async review(holds: StoredHolds): Promise<void> {
    const { redis, queue, run } = this;
    if (!(await redis.expire(briefKey(run), BRIEF_LIFE))) {
      // The run is new to Redis, or Redis has lost its data.
      await Promise.all(holds.all().map(({ host, time }) => extendHold(redis, host, time)));
      await redis.set(briefKey(run), JSON.stringify(this.brief), 'EX', BRIEF_LIFE);
    }
    const workers = await countWorkers(redis);
    if (workers !== this.workers && this.pendingJobs.size > 0) {
      this.notify(
        workers > 0 ? `${plural(workers, 'worker')} at work` : `waiting for \`assay worker\` on ${this.place}`,
      );
      this.workers = workers;
    }
    const ids = [...this.batches.keys()];
    const states = await Promise.all(ids.map((id) => queue.getJobState(id)));
    // A worker mails its outcomes before it ends a batch, so they are all here by now.
    await this.collect(holds);
    for (const [index, id] of ids.entries()) {
      if (states[index] !== 'unknown' && states[index] !== 'failed') continue;
      this.unsent.push(...(this.batches.get(id) ?? []).filter(this.isOpen));
      this.batches.delete(id);
    }
  }

  private async collect(holds: StoredHolds): Promise<void> {
    const key = mailKey(this.run);
    const replies = await this.redis.multi().lrange(key, 0, -1).del(key).exec();
    for (const text of (replies?.[0]?.[1] ?? []) as string[]) {
      const { outcomes = [], notice, hold }: WorkerMessage = JSON.parse(text);
      if (hold) await holds.extend(hold.host, hold.time);
      if (notice) this.notify(notice);
      for (const [id, outcome] of outcomes) {
        const pending = this.pendingJobs.get(id);
        // A late copy from a batch that was sent twice must not put off a job that may not be.
        if (!pending || ('lane' in outcome && !mayDefer(pending.job, outcome.lane))) continue;
        this.pendingJobs.delete(id);
        pending.resolve(outcome);
      }
    }
  }

  private async send(): Promise<void> {
    const waiting = this.unsent.splice(0).filter(this.isOpen);
    const most = waiting[0]?.job.dnsOnly ? BATCH_SIZE.dnsOnly : BATCH_SIZE.full;
    const size = Math.min(most, Math.ceil(waiting.length / (this.workers || 1)));
    const bulk = [];
    while (waiting.length > 0) {
      const jobId = `${this.run}-${++this.sent}`;
      const batch = waiting.splice(0, size);
      this.batches.set(jobId, batch);
      bulk.push({ name: 'visit', data: { run: this.run, jobs: batch.map(({ job }) => job) }, opts: { jobId } });
    }
    if (bulk.length > 0) await this.queue.addBulk(bulk);
  }

  /** Counts its own ticks, not the clock, since a long transaction here is no silence of Redis. */
  private watch(): void {
    const { patience } = this.brief.options;
    this.silentTicks = Date.now() - this.lastContact > REVIEW_INTERVAL / 2 ? this.silentTicks + 1 : 0;
    const silence = (this.silentTicks * REVIEW_INTERVAL) / 2000;
    const isAway = this.silentTicks > 0 && (this.redis.status !== 'ready' || silence >= 3);
    if (isAway !== this.isAway) {
      this.notify(
        `${this.place} ${isAway ? `has stopped answering; pausing for up to ${patience} s` : 'answers again; going on'}`,
      );
    }
    this.isAway = isAway;
    if (isAway && silence > patience) this.end(new CrawlStopped(`${this.place} cannot be used (${this.lastError})`));
  }

  private end(why: Error): void {
    this.ended ??= why;
    clearInterval(this.watchdog);
    for (const { reject } of this.pendingJobs.values()) reject(why);
    this.pendingJobs.clear();
  }

  async close(): Promise<void> {
    this.end(new CrawlStopped('the run was stopped'));
    const removals = [...this.batches.keys()].map((id) => this.queue.remove(id));
    await ifQuick(Promise.all([this.redis.del(briefKey(this.run), mailKey(this.run)), ...removals]));
    await ifQuick(this.queue.close());
    this.redis.disconnect();
  }
}
