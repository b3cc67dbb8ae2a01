import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Pauses, Trouble } from '../pauses.js';
import type { Controls } from './controls.js';
import { Meter } from './meter.js';
import type { Throttle } from './throttle.js';

/** Between control questions, so that a list full of broken domains adds few. */
const SPACING = 200;

/** The questions that can go right ahead of one control. */
const ESCORTED = 50;

/** Controls that have failed for this long are an outage. A limit for each second has let one through by then. */
const LONGEST_OVERLOAD = 2500;

/** A resolver that has had this many silent domains in about a minute, and then stops answering, is probably full. */
const FILLING = 300;

/** The seconds for which such a resolver may go on trying them. */
const TIME_TO_EMPTY = 180;

/** How long a failure from an outage can stay in the resolver's cache: 5 seconds in Unbound, and 1 in BIND. */
const FAILURE_LIFE = 6000;

/** More than can fall within the longest wait of a question. */
const SPELLS_KEPT = 200;

interface Spell {
  from: number;
  to: number;
}

function outageOf(fault: string, isFull: boolean): Omit<Trouble, 'isOver'> {
  const cause = isFull ? 'lame domains seem to have filled the resolver; raise its wait-limit' : fault;
  return {
    began: `DNS has stopped answering (${cause})`,
    ended: 'DNS answers again',
    lasted: `DNS does not answer (${fault})`,
    grace: isFull ? TIME_TO_EMPTY : 0,
  };
}

/**
 * Tells a domain whose DNS is broken from a resolver that is overloaded or away. Controls go out for as long as
 * questions are being missed. Each that fails makes a spell, from the good control before it to the one after.
 */
export class ResolverWatch {
  /** The domains that have been silent lately. */
  readonly silent = new Meter(60_000);
  /** Set once controls have ended for good, because the resolver stayed away or the visitor was closed. */
  hasGivenUp = false;
  /** Until then, a SERVFAIL may be left over from the resolver's last trouble. */
  staleUntil = 0;
  private readonly spells: Spell[] = [];
  private open?: Spell;
  private readonly escorted: (() => void)[] = [];
  /** The last control that was answered: when it was sent, and how things stood. */
  private good = { at: 0, silent: 0 };
  private checkedUpTo = 0;
  private watchUntil = 0;
  private next?: Promise<void>;
  private wake = (): void => {};

  constructor(
    private readonly controls: Controls,
    private readonly throttle: Throttle,
    private readonly pauses: Pauses,
    /** For how long controls go on after a miss. */
    private readonly vigil: number,
    private readonly closed: AbortSignal,
  ) {}

  noteMiss(name: string): void {
    this.controls.noteMissed(name);
    this.keepWatch();
  }

  /** Resolves just before a control is sent, which then meets the resolver as the caller's question did. */
  async escort(): Promise<void> {
    this.keepWatch();
    if (this.next) await new Promise<void>((resolve) => this.escorted.push(resolve));
  }

  private keepWatch(): void {
    this.watchUntil = performance.now() + this.vigil;
    if (this.next || this.hasGivenUp) return;
    this.announce();
    void this.watch()
      .catch(() => {
        this.hasGivenUp = true;
        this.throttle.close();
      })
      .finally(() => {
        this.next = undefined;
        this.wake();
        for (const go of this.escorted.splice(0)) go();
      });
  }

  /** A refusal that was followed by an answer shows an overload without any control. */
  noteOverload(from: number): void {
    const to = performance.now();
    this.throttle.slowDown(this.throttle.answers.latest);
    const last = this.spells.at(-1);
    if (last && last.to >= from) last.to = Math.max(last.to, to);
    else this.addSpell({ from, to });
  }

  /** After `noteMiss`: whether the resolver is to blame for a try that was sent at that time. */
  async isToBlame(sentAt: number): Promise<boolean> {
    while (this.next && this.checkedUpTo < sentAt) await this.next;
    return this.spells.some(({ from, to }) => from <= sentAt && sentAt <= to);
  }

  private addSpell(spell: Spell): Spell {
    if (this.spells.push(spell) > SPELLS_KEPT) this.spells.shift();
    return spell;
  }

  /** Wakes those who wait for a control's result. */
  private announce(): void {
    this.wake();
    this.next = new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  private async watch(): Promise<void> {
    do {
      for (const go of this.escorted.splice(0, ESCORTED)) go();
      await nextTurn();
      const answered = this.throttle.answers.latest;
      const fault = await this.control();
      if (fault) await this.sitOut(fault, answered);
      await sleep(SPACING, undefined, { signal: this.closed });
    } while (this.checkedUpTo < this.watchUntil || this.escorted.length > 0);
  }

  private async control(): Promise<string | undefined> {
    const at = performance.now();
    const fault = await this.controls.fault(this.open !== undefined);
    this.closed.throwIfAborted();
    if (fault) this.open ??= this.addSpell({ from: this.good.at, to: Number.POSITIVE_INFINITY });
    else {
      if (this.open) this.open.to = at;
      this.open = undefined;
      this.good = { at, silent: this.silent.read(at) };
    }
    this.checkedUpTo = at;
    this.announce();
    return fault;
  }

  /** `answered` is what the resolver managed in a second before the fault. */
  private async sitOut(fault: string, answered: number): Promise<void> {
    const isFull = this.good.silent >= FILLING;
    this.throttle.hold();
    const isOver = async (): Promise<boolean> => !(await this.control());
    const deadline = performance.now() + LONGEST_OVERLOAD;
    while (this.open && performance.now() < deadline) {
      await sleep(SPACING, undefined, { signal: this.closed });
      await this.control();
    }
    const isOutage = this.open !== undefined;
    if (isOutage) await this.pauses.waitOut({ ...outageOf(fault, isFull), isOver });
    const isRefusal = fault.includes('REFUSED');
    // Some resolvers shut a client out for a while when it is too fast.
    if (!isOutage || isRefusal) this.throttle.slowDown(answered);
    if (!isRefusal && !isFull) this.staleUntil = performance.now() + FAILURE_LIFE;
    this.throttle.release();
  }
}
