import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job as QueueJob, Worker } from 'bullmq';
import { messageOf, UsageError } from '../../base/errors.js';
import { Network } from '../../net/network.js';
import { CrawlStopped, type Notify } from '../options.js';
import { connectRedis, ifQuick, placeOf } from './connection.js';
import { type Batch, briefKey, type Connection, PREFIX, QUEUE, sendMail } from './protocol.js';
import { leaveRoll, signRoll } from './roll.js';
import { Session, type WorkerOptions } from './session.js';

/** The batches of a worker that dies go to another once their locks have run out. */
const LOCK_DURATION = 6000;
const RENEWAL_INTERVAL = 1500;

/** An audit has a time limit, and must not spend it waiting for Redis. */
const LONGEST_OUTAGE = 60_000;

/** Batches are fetched by hand, when there is room: one slow host would otherwise hold a whole batch's place. */
class BatchWorker {
  private readonly token = randomUUID();
  private readonly worker: Worker<Batch>;
  private readonly sessions = new Map<string, Session>();
  private readonly held = new Set<QueueJob<Batch>>();
  private readonly timer: NodeJS.Timeout;
  private lastReady = Date.now();
  private wake = (): void => {};
  private isClosed = false;

  constructor(
    private readonly redis: Connection,
    private readonly options: WorkerOptions,
    private readonly notify: Notify,
    private readonly fail: (error: unknown) => void,
  ) {
    this.worker = new Worker<Batch>(QUEUE, null, {
      connection: redis,
      prefix: PREFIX,
      lockDuration: LOCK_DURATION,
      stalledInterval: RENEWAL_INTERVAL,
      maxStalledCount: 1000,
      drainDelay: 1,
    });
    this.worker.on('error', () => {});
    this.timer = setInterval(() => this.renew().catch(() => {}), RENEWAL_INTERVAL);
  }

  async serve(): Promise<void> {
    await signRoll(this.redis, this.token);
    await this.worker.startStalledCheckTimer();
    while (!this.isClosed) {
      const job = await this.worker.getNextJob(this.token).catch(() => sleep(250));
      if (!job || this.isClosed) continue;
      this.held.add(job);
      const session = await this.sessionFor(job.data.run);
      void this.process(job, session);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        void Promise.resolve(session?.hasRoom()).then(resolve);
      });
    }
  }

  private tell(run: string, message: string): Promise<void> {
    return ifQuick(sendMail(this.redis, run, { notice: `worker ${process.pid} on ${hostname()}: ${message}` }));
  }

  /** Undefined when the run has ended. */
  private async sessionFor(run: string): Promise<Session | undefined> {
    if (this.sessions.has(run)) return this.sessions.get(run);
    const brief = await this.redis.get(briefKey(run)).catch(() => null);
    if (brief === null) return undefined;
    const notify = (message: string): void => {
      this.notify(message);
      void this.tell(run, message);
    };
    try {
      this.sessions.set(run, await Session.open(this.redis, run, JSON.parse(brief), this.options, notify));
    } catch (error) {
      await this.tell(run, `cannot take part: ${messageOf(error)}`);
      throw error;
    }
    this.notify('joined a crawl');
    return this.sessions.get(run);
  }

  /** A batch always ends as completed. The coordinator sends again whatever it has no outcome for. */
  private async process(job: QueueJob<Batch>, session: Session | undefined): Promise<void> {
    const { run, jobs } = job.data;
    try {
      await session?.visitAll(jobs);
    } catch (error) {
      if (this.sessions.get(run) === session) await this.leave(run);
      if (error instanceof CrawlStopped || error instanceof UsageError) {
        await this.tell(run, `${error.message}, so it has stopped`);
        this.fail(error);
      }
    }
    await job.moveToCompleted(null, this.token, false).catch(() => {});
    this.held.delete(job);
  }

  private async leave(run: string): Promise<void> {
    const session = this.sessions.get(run);
    this.sessions.delete(run);
    await session?.close();
    this.wake();
  }

  private async renew(): Promise<void> {
    const runs = [...this.sessions.keys()];
    if (this.redis.status !== 'ready') {
      if (Date.now() - this.lastReady > LONGEST_OUTAGE) await Promise.all(runs.map((run) => this.leave(run)));
      return;
    }
    this.lastReady = Date.now();
    await Promise.all([
      signRoll(this.redis, this.token),
      ...[...this.held].map((job) => job.extendLock(this.token, LOCK_DURATION)),
    ]);
    for (const run of runs) if (!(await this.redis.exists(briefKey(run)))) await this.leave(run);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    const handedBack = [...this.held].map((job) => job.moveToCompleted(null, this.token, false));
    await ifQuick(
      Promise.allSettled([
        leaveRoll(this.redis, this.token),
        ...handedBack,
        ...[...this.sessions.keys()].map((run) => this.leave(run)),
      ]),
    );
    await ifQuick(this.worker.close(true));
  }
}

/** Serves every crawl on one Redis until `signal` says stop. It outlasts a restart of Redis. */
export async function work(url: string, options: WorkerOptions, notify: Notify, signal: AbortSignal): Promise<void> {
  // A wrong network option is refused now, not when the first batch comes.
  new Network(options).close();
  const redis = await connectRedis(url);
  const place = placeOf(url);
  const onLoss = (): void => {
    notify(`${place} has gone; waiting for it`);
    redis.once('ready', () => {
      notify(`${place} answers again`);
      redis.once('close', onLoss);
    });
  };
  redis.once('close', onLoss);
  let worker: BatchWorker | undefined;
  try {
    await new Promise((resolve, reject) => {
      if (signal.aborted) return resolve(undefined);
      signal.addEventListener('abort', resolve);
      worker = new BatchWorker(redis, options, notify, reject);
      worker.serve().catch(reject);
      notify(`waiting for work on ${place}`);
    });
  } finally {
    await worker?.close();
    redis.off('close', onLoss).disconnect();
  }
}
