import PQueue from 'p-queue';
import { Auditor } from '../../audit/auditor.js';
import { UsageError } from '../../base/errors.js';
import type { NetworkOptions } from '../../net/options.js';
import type { Job, VisitOutcome } from '../../store/model.js';
import type { CrawlOptions, Notify, VisitOptions } from '../options.js';
import { LocalVisitor } from '../visitor.js';
import { redisLimits } from './limits.js';
import { type Connection, fingerprintOf, sendMail, type WorkerSettings } from './protocol.js';

const MAIL_INTERVAL = 25;

export type WorkerOptions = Omit<NetworkOptions, 'credentials' | 'contact'> &
  Pick<CrawlOptions, 'trustAnchor' | 'concurrency'>;

/** A worker's own options replace the crawl's, but it cannot be less polite. */
export function mergeOptions(crawl: VisitOptions, own: WorkerOptions): VisitOptions {
  const given = Object.entries(own).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined,
  );
  const lower = (name: 'rate' | 'ipRate' | 'dnsRate'): number => {
    const limits = [crawl[name], own[name] ?? 0].filter((rate) => rate > 0);
    return limits.length > 0 ? Math.min(...limits) : 0;
  };
  return {
    ...crawl,
    ...Object.fromEntries(given),
    rate: lower('rate'),
    ipRate: lower('ipRate'),
    dnsRate: lower('dnsRate'),
  };
}

/** A worker's part in one run of a coordinator. */
export class Session {
  private readonly visitor: LocalVisitor;
  private readonly visits = new PQueue();
  private readonly outcomes: [number, VisitOutcome][] = [];
  private readonly timer: NodeJS.Timeout;
  /** How to fail each batch that is under way. */
  private readonly batches = new Set<(why: unknown) => void>();

  private constructor(
    private readonly redis: Connection,
    private readonly run: string,
    auditor: Auditor,
    options: VisitOptions,
    notify: Notify,
  ) {
    this.visitor = new LocalVisitor(auditor, options, notify, redisLimits(redis, run, options, this.end));
    this.visits.concurrency = this.visitor.capacity;
    this.timer = setInterval(() => {
      this.visits.concurrency = this.visitor.capacity;
      this.flush().catch(this.end);
    }, MAIL_INTERVAL);
  }

  static async open(
    redis: Connection,
    run: string,
    brief: WorkerSettings,
    own: WorkerOptions,
    notify: Notify,
  ): Promise<Session> {
    const options = mergeOptions(brief.options, own);
    const auditor = await Auditor.create(options);
    if (fingerprintOf(auditor) === brief.fingerprint) return new Session(redis, run, auditor, options, notify);
    throw new UsageError(`the crawl runs ${brief.fingerprint}, and this worker ${fingerprintOf(auditor)}`);
  }

  /** Resolves once every job that it holds is under way, which is the time to fetch more. */
  hasRoom(): Promise<void> {
    return this.visits.onSizeLessThan(1);
  }

  /** Resolves once all their outcomes are in Redis. */
  async visitAll(jobs: Job[]): Promise<void> {
    const visit = async (job: Job): Promise<unknown> => this.outcomes.push([job.id, await this.visitor.visit(job)]);
    await new Promise((resolve, reject) => {
      this.batches.add(reject);
      const visits = jobs.map((job) => this.visits.add(() => visit(job)));
      void Promise.all(visits)
        .then(resolve, reject)
        .finally(() => this.batches.delete(reject));
    });
    await this.flush();
  }

  private readonly end = (why: unknown): void => {
    for (const reject of this.batches) reject(why);
  };

  private async flush(): Promise<void> {
    if (this.outcomes.length > 0) await sendMail(this.redis, this.run, { outcomes: this.outcomes.splice(0) });
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    this.end(new Error('the session is closed'));
    this.visits.clear();
    await this.visitor.close();
  }
}
