import { resolve } from 'node:path';
import { Piscina } from 'piscina';
import { describeLimit, LIMITS } from '../base/limits.js';
import { packagePath } from '../base/package.js';
import { MINUTE } from '../base/time.js';
import { remember } from '../base/values.js';
import type * as jobs from './jobs.js';
import { Refusal } from './refusal.js';
import type { Searched, Searches } from './search-job.js';

type Jobs = typeof jobs;

// A thread that is idle for as long as it counts a site's requests ends, and gives its memory back.
// That of the mesh stays, with its cache of publishers.
const REPORTS = { minThreads: 0, concurrentTasksPerWorker: 1 };
const BADGES = { minThreads: 0, concurrentTasksPerWorker: 4 };
const MESH = { minThreads: 1, concurrentTasksPerWorker: LIMITS.jobsWaiting };

/** Apart, so that a slow badge holds up no report and no mesh query. */
const THREAD_OF: Record<keyof Jobs, object> = {
  article: REPORTS,
  findings: REPORTS,
  badge: BADGES,
  peers: MESH,
  readyForPeers: MESH,
};

export class Threads {
  readonly #pools = new Map<object, Piscina>();
  readonly #searches: Piscina;

  constructor(private readonly settings: jobs.JobSettings) {
    this.#searches = new Piscina({
      ...{ filename: packagePath('dist/server/search-job.js'), workerData: resolve(settings.outbound.db) },
      ...{ minThreads: 1, maxThreads: 1, resourceLimits: { maxYoungGenerationSizeMb: 8 } },
      // The next search then waits on that thread, and not for this one to wake.
      concurrentTasksPerWorker: 2,
    });
  }

  #poolFor(name: keyof Jobs): Piscina {
    const start = (): Piscina =>
      new Piscina({
        ...{ filename: packagePath('dist/server/jobs.js'), name, workerData: this.settings },
        ...{ maxThreads: 1, idleTimeout: MINUTE, ...THREAD_OF[name] },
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
    if (pool.queueSize < LIMITS.jobsWaiting) return pool.run(input, { name });
    throw new Refusal(429, `the registry is at ${describeLimit('jobsWaiting')}; try again soon`, 5);
  }

  /** The line needs no limit, as each visitor has one place in it. */
  search<Kind extends keyof Searches>(
    kind: Kind,
    query: Parameters<Searches[Kind]>[0],
  ): Promise<Searched<ReturnType<Searches[Kind]>>> {
    return this.#searches.run({ kind, query });
  }

  async close(): Promise<void> {
    // A thread that is ended in the middle of a query can take the process with it.
    await Promise.all([
      this.#searches.close({ force: true }),
      ...[...this.#pools.values()].map((pool) => pool.destroy()),
    ]);
  }
}
