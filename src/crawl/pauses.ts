import { setTimeout as sleep } from 'node:timers/promises';
import { CrawlStopped, type Notify } from './options.js';

const RECHECK_INTERVAL = 200;

/** Trouble on our side, during which no result can be trusted. */
export interface Trouble {
  /** What the user is told when it begins, when it ends, and when the crawl gives up on it. */
  began: string;
  ended: string;
  lasted: string;
  /** Seconds that it gets beyond `--patience`. */
  grace?: number;
  isOver(): boolean | Promise<boolean>;
}

/**
 * Holds a visitor still while the trouble is its own. Whatever finds such trouble calls `waitOut`. No visit starts
 * meanwhile, and one that was under way is made again.
 */
export class Pauses {
  /** How many there have been, so that a visit can tell whether it met one. */
  count = 0;
  private readonly waits = new Set<Promise<void>>();

  constructor(
    private readonly patience: number,
    private readonly notify: Notify,
    private readonly closed: AbortSignal,
  ) {}

  get isPaused(): boolean {
    return this.waits.size > 0;
  }

  /** Rejects, now and from then on, once patience has run out. */
  async over(): Promise<void> {
    while (this.isPaused) await Promise.all(this.waits);
  }

  /** Rejects as `over` does. */
  async waitOut(trouble: Trouble): Promise<void> {
    this.count++;
    const wait = this.poll(trouble).then(() => void this.waits.delete(wait));
    this.waits.add(wait);
    await wait;
  }

  private async poll({ began, ended, lasted, grace = 0, isOver }: Trouble): Promise<void> {
    this.closed.throwIfAborted();
    const seconds = this.patience + grace;
    this.notify(`${began}; pausing for up to ${seconds} s`);
    const deadline = Date.now() + seconds * 1000;
    do {
      if (Date.now() >= deadline) throw new CrawlStopped(lasted);
      await sleep(RECHECK_INTERVAL, undefined, { signal: this.closed });
    } while (!(await isOver()));
    this.notify(`${ended}; going on`);
  }
}
