import { grouped } from '../../base/values.js';
import { TIMER_SLACK } from '../../net/pacer.js';
import type { Notify } from '../options.js';
import { Meter } from './meter.js';

/** In questions a second. */
const SLOWEST = 5;
/** What any resolver is taken to bear, until it shows otherwise. */
const MODEST = 100;

const CUT = 0.8;

/** A cut needs this long to show, so trouble within it is the same trouble. */
const SETTLING = 1000;

/** After a cut the rate has doubled in this long. It rises slowly at first, near the resolver's limit, then ever faster. */
const DOUBLING = 5000;

/** Spaces questions out after the resolver has refused or lost some, and lifts itself once that has stopped. */
export class Throttle {
  /** The answers of about the last second. */
  readonly answers = new Meter(1000);
  private cut?: { to: number; at: number };
  private isHeld = false;
  private due = 0;
  private timer?: NodeJS.Timeout;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly notify: Notify) {}

  /** Questions a second, if there is a limit. */
  get rate(): number | undefined {
    return this.cut && this.cut.to * 2 ** ((Math.min(performance.now() - this.cut.at, 4 * DOUBLING) / DOUBLING) ** 2);
  }

  /** Whether a question needs a `turn`. */
  get isLimiting(): boolean {
    return this.isHeld || this.cut !== undefined;
  }

  get isOpen(): boolean {
    return !this.isHeld;
  }

  /** `answered` is what the resolver managed in a second before the trouble. */
  slowDown(answered: number): void {
    const { cut, rate } = this;
    const at = performance.now();
    if (cut && at - cut.at < SETTLING) return;
    // Few answers may only mean few questions, so one cut never takes more than half.
    const least = Math.max(SLOWEST, (cut?.to ?? MODEST) / 2);
    const to = Math.max(least, CUT * Math.min(rate ?? answered, answered));
    this.cut = { to, at };
    if (!cut) this.notify(`the resolver refuses or loses questions; slowing to ${grouped(Math.round(to))} a second`);
  }

  /** Lets nothing through until `release`. */
  hold(): void {
    this.isHeld = true;
  }

  release(): void {
    if (this.isHeld && this.cut) this.cut.at = performance.now();
    this.isHeld = false;
    this.admit();
  }

  turn(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      if (!this.timer) this.admit();
    });
  }

  private readonly admit = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isHeld) return;
    const now = performance.now();
    if (this.cut && now - this.cut.at > 2 * DOUBLING && (this.rate as number) > 2 * this.answers.read(now)) {
      this.cut = undefined;
      this.notify('the resolver keeps up again; back to full speed');
    }
    const interval = 1000 / (this.rate ?? Number.POSITIVE_INFINITY);
    while (this.waiting.length > 0 && this.due <= now) {
      this.due = Math.max(this.due, now - TIMER_SLACK) + interval;
      this.waiting.shift()?.();
    }
    if (this.waiting.length > 0) this.timer = setTimeout(this.admit, this.due - now);
  };

  close(): void {
    this.cut = undefined;
    this.due = 0;
    this.release();
  }
}
