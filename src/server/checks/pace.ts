import { MINUTE } from '../../base/time.js';
import type { Schedule } from '../../store/registry/schedule.js';

/** A round of re-checks takes this much of its period, so that a backlog shrinks. */
const SHARE = 0.8;
/** A small index goes at the pace of one this large, or its last target would be hours late. */
const FEWEST = 50;

/** Hands out re-checks at an even pace, even when all are due at once, as after a crawl or a long stop. */
export class RecheckPace {
  private allowance = 1;
  private last = Date.now();
  private counted = { at: 0, size: 0 };

  /** `period` is in milliseconds. */
  constructor(
    private readonly schedule: Schedule,
    private readonly period: number,
  ) {}

  /** Up to `room` targets to check now, none of them `busy`. */
  take(room: number, busy: ReadonlyMap<string, unknown>, now = Date.now()): string[] {
    if (now - this.counted.at > MINUTE) this.counted = { at: now, size: this.schedule.size() };
    const perMillisecond = Math.max(this.counted.size, FEWEST) / (SHARE * this.period);
    this.allowance = Math.min(
      this.allowance + Math.max(0, now - this.last) * perMillisecond,
      1 + 1000 * perMillisecond,
    );
    this.last = now;
    const count = Math.min(room, Math.floor(this.allowance));
    if (count < 1) return [];
    const due = this.schedule.due(now - this.period, now, count + busy.size);
    const names = due.filter((name) => !busy.has(name)).slice(0, count);
    this.allowance -= names.length;
    return names;
  }
}
