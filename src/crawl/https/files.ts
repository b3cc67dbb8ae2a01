import { closeSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import PQueue from 'p-queue';
import { MINUTE } from '../../base/time.js';
import { CrawlStopped } from '../options.js';
import type { Pauses } from '../pauses.js';

/** Enough for a visit to go on with. */
const SPARE = 4;

/** The shortage may be another program's doing, so the ceiling is not for ever. */
const CEILING_LASTS = 60 * MINUTE;

const SHORTAGE = 'this process has run out of file descriptors (raise `ulimit -n`)';

function hasSpareFiles(): boolean {
  const opened: number[] = [];
  try {
    while (opened.length < SPARE) opened.push(openSync(devNull, 'r'));
    return true;
  } catch {
    return false;
  } finally {
    for (const file of opened) closeSync(file);
  }
}

/** Keeps the visits that may hold sockets to as many as there are file descriptors for. */
export class FileBudget {
  private readonly visits = new PQueue();
  private lifting?: NodeJS.Timeout;

  constructor(private readonly pauses: Pauses) {}

  inTurn<T>(visit: () => Promise<T>): Promise<T> {
    return this.visits.add(visit);
  }

  /** `underWay` is how many visits there were when one found no descriptor. */
  waitOut(underWay: number): Promise<void> {
    const { visits } = this;
    const most = Math.floor(Math.min(underWay, visits.concurrency) / 2);
    if (visits.concurrency === 1 && hasSpareFiles()) return Promise.reject(new CrawlStopped(SHORTAGE));
    visits.concurrency = Math.max(1, most);
    clearTimeout(this.lifting);
    this.lifting = setTimeout(() => {
      visits.concurrency = Number.POSITIVE_INFINITY;
    }, CEILING_LASTS).unref();
    return this.pauses.waitOut({
      began: SHORTAGE,
      ended: `at most ${visits.concurrency} will be visited at once`,
      lasted: SHORTAGE,
      isOver: hasSpareFiles,
    });
  }
}
