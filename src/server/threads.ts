import { Piscina } from 'piscina';
import { describeLimit, LIMITS } from '../base/limits.js';
import { packagePath } from '../base/package.js';
import { remember } from '../base/values.js';
import type * as jobs from './jobs.js';
import { Refusal } from './refusal.js';

type Jobs = typeof jobs;

const RETRY_AFTER = 5;
const IDLE = 30_000;

/** A thread for each kind of job, so that a slow badge holds up no report and no mesh query. */
export class Threads {
  readonly #pools = new Map<keyof Jobs, Piscina>();

  constructor(private readonly settings: jobs.JobSettings) {}

  #pool(name: keyof Jobs): Piscina {
    // Asking peers is mostly waiting, and fills a cache. The others' threads end when idle, to give their memory back.
    const manner =
      String(name) === 'peers' ? { minThreads: 1, concurrentTasksPerWorker: LIMITS.jobsWaiting } : { minThreads: 0 };
    const options = { name, maxThreads: 1, idleTimeout: IDLE, workerData: this.settings, ...manner };
    // A thread that waits in Atomics would serve none of its sockets and timers.
    return remember(
      this.#pools,
      name,
      () => new Piscina({ filename: packagePath('dist/server/jobs.js'), atomics: 'disabled', ...options }),
    );
  }

  /** For a job whose first run has no time to wait for a thread. */
  start(name: keyof Jobs): void {
    this.#pool(name);
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    input: Parameters<Jobs[Name]>[0],
  ): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    const pool = this.#pool(name);
    if (pool.queueSize >= LIMITS.jobsWaiting) {
      throw new Refusal(429, `the registry is at ${describeLimit('jobsWaiting')}; try again soon`, RETRY_AFTER);
    }
    // A job is stopped by ending its thread, so one that shares a thread keeps a deadline of its own.
    const signal = String(name) === 'peers' ? undefined : AbortSignal.timeout(LIMITS.jobSeconds * 1000);
    return pool.run(input, { signal }).catch((error) => {
      throw signal?.aborted
        ? new Refusal(429, `this took more than ${describeLimit('jobSeconds')}`, RETRY_AFTER)
        : error;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((pool) => pool.destroy()));
  }
}
