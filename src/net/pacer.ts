import { setTimeout as sleep } from 'node:timers/promises';

/** Timers fire late. This much lateness is made up for on the next turn, so that high rates are still reached. */
export const TIMER_SLACK = 2;

/** Hands out evenly spaced turns for each key, with no bursts. Keys do not wait for each other. */
export class Pacer {
  private readonly interval: number;
  private readonly lanes = new Map<string, Promise<number>>();

  /** A rate of 0 lifts the limit. */
  constructor(perSecond: number) {
    this.interval = perSecond > 0 ? 1000 / perSecond : 0;
  }

  /** `alsoWaitFor` runs inside the turn, so that a second limit cannot bunch up what this one has spaced. */
  async turn(key: string, alsoWaitFor?: () => Promise<void>): Promise<void> {
    if (this.interval === 0) return alsoWaitFor?.();
    const previous = this.lanes.get(key) ?? Promise.resolve(Number.NEGATIVE_INFINITY);
    const waited = previous.then(async (due) => {
      while (performance.now() < due) await sleep(due - performance.now());
      await alsoWaitFor?.();
      return Math.max(due, performance.now() - TIMER_SLACK) + this.interval;
    });
    // A turn that is refused must not take the later ones with it.
    const lane = waited.catch(() => previous);
    this.lanes.set(key, lane);
    await lane;
    if (this.lanes.get(key) === lane) {
      setTimeout(() => this.lanes.get(key) === lane && this.lanes.delete(key), this.interval + TIMER_SLACK).unref();
    }
    await waited;
  }
}

/** The waits before touching a server. No deadline runs meanwhile. To refuse instead, throw a `NetworkFailure`. */
export interface Politeness {
  beforeConnecting(address: string): Promise<void>;
  beforeRequest(host: string, address: string): Promise<void>;
  /** In place of the DNS client's own pacing, when there is a limit. */
  beforeQuestion?(resolver: string): Promise<void>;
}

/** Connections and requests are paced apart: handshakes vary in length, and would bunch the requests behind them. */
export function localPoliteness(hostRate: number, addressRate: number): Politeness {
  const hosts = new Pacer(hostRate);
  const addresses = new Pacer(addressRate);
  const connections = new Pacer(addressRate);
  return {
    beforeConnecting: (address) => connections.turn(address),
    beforeRequest: (host, address) => hosts.turn(host, () => addresses.turn(address)),
  };
}
