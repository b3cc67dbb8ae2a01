const TICK = 50;
const FEWEST = 8;

/** A turn of the event loop that comes this late means that more visits would only wait for the processor. */
const TOLERATED_LAG = 100;

/**
 * How many visits this process can keep under way. Deadlines run on the wall clock, so a process that took on more
 * than it can serve would blame servers for its own slowness.
 */
export class Load {
  capacity: number;
  /** The milliseconds, in all, for which the process was too busy to notice replies. */
  stalled = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(most: number) {
    const fewest = Math.min(FEWEST, most);
    this.capacity = Math.min(2 * FEWEST, most);
    let last = performance.now();
    this.timer = setInterval(() => {
      const now = performance.now();
      const lag = now - last - TICK;
      last = now;
      if (lag > TOLERATED_LAG) this.stalled += lag;
      const wanted = lag > TOLERATED_LAG ? this.capacity * 0.8 : this.capacity + Math.max(FEWEST, most / 25);
      this.capacity = Math.max(fewest, Math.min(most, Math.floor(wanted)));
    }, TICK).unref();
  }

  close(): void {
    clearInterval(this.timer);
  }
}
