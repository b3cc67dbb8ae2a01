import { Piscina } from 'piscina';
import { describeLimit, LIMITS } from '../base/limits.js';
import { packagePath } from '../base/package.js';
import { remember } from '../base/values.js';
import type * as jobs from './jobs.js';
import { Refusal } from './refusal.js';

type Jobs = typeof jobs;

/** Apart, so that a slow badge holds up no report and no mesh query. */
const THREAD_OF: Record<keyof Jobs, string> = {
  article: 'reports',
  findings: 'reports',
  badge: 'badges',
  peers: 'mesh',
};

/** Asking peers is mostly waiting, and fills a cache. Any other thread does one job at a time, and ends when idle. */
const SHARED = { minThreads: 1, concurrentTasksPerWorker: LIMITS.jobsWaiting };
const PLAIN = { minThreads: 0, idleTimeout: 30_000 };

const busy = (why: string): Refusal => new Refusal(429, `${why}; try again soon`, 5);

export class Threads {
  readonly #pools = new Map<string, Piscina>();

  constructor(private readonly settings: jobs.JobSettings) {
    // A query has no time to wait for this one to start.
    if (settings.peers.length > 0) this.#poolFor('peers');
  }

  #poolFor(name: keyof Jobs): Piscina {
    const start = (): Piscina =>
      new Piscina({
        ...{ filename: packagePath('dist/server/jobs.js'), name, workerData: this.settings, maxThreads: 1 },
        ...(name === 'peers' ? SHARED : PLAIN),
        // A thread that waits in Atomics would serve none of its sockets and timers.
        atomics: 'disabled',
      });
    return remember(this.#pools, THREAD_OF[name], start);
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const pool = this.#poolFor(name);
    if (pool.queueSize >= LIMITS.jobsWaiting) throw busy(`the registry is at ${describeLimit('jobsWaiting')}`);
    // A job is stopped by ending its thread, so one that shares a thread keeps a deadline of its own.
    const signal = name === 'peers' ? undefined : AbortSignal.timeout(LIMITS.jobSeconds * 1000);
    return pool.run(input, { name, signal }).catch((error) => {
      throw signal?.aborted ? busy(`this took more than ${describeLimit('jobSeconds')}`) : error;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()));
  }
}
