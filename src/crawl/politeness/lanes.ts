import { countUp } from '../../base/values.js';
import type { Job, VisitOutcome } from '../../store/model.js';
import type { VisitOptions } from '../options.js';
import { laneWeight, memoryLaneWidth } from './memory.js';

type Rates = Pick<VisitOptions, 'rate' | 'ipRate' | 'timeout' | 'concurrency'>;

/** A lane is the way to one host or address, and is named after it. */
export const hostLane = (host: string): string => `host ${host}`;
export const addressLane = (address: string): string => `address ${address}`;

/** A job is put off at most once for a server, and after that only to a larger lane for memory. */
export function mayDefer({ lane: waitedIn }: Pick<Job, 'lane'>, lane: string): boolean {
  return waitedIn === undefined || laneWeight(lane) > laneWeight(waitedIn);
}

/** The lanes to work off together: those of all servers, or else one for memory, which takes the whole budget. */
export function nextLanes(lanes: string[]): string[] {
  const [lightest] = lanes.toSorted((left, right) => laneWeight(left) - laneWeight(right));
  return lanes.filter((lane) => laneWeight(lane) === laneWeight(lightest ?? ''));
}

/** How many visits keep a lane busy at its rate. More would only wait, unless the server leaves each hanging. */
export function laneWidth(lane: string, { rate, ipRate, timeout }: Rates, latest?: VisitOutcome): number {
  if (laneWeight(lane) > 0) return memoryLaneWidth(lane);
  const seconds = latest && 'verdict' in latest && latest.reason === 'timeout' ? Math.max(1, timeout) : 1;
  const perSecond = lane.startsWith('host') ? rate : ipRate;
  return perSecond === 0 ? Number.POSITIVE_INFINITY : Math.max(2, Math.ceil(perSecond * seconds));
}

/** Counts the visits in each lane, so that those waiting for one busy server cannot take up every place. */
export class Lanes {
  private readonly visits = new Map<string, number>();

  constructor(private readonly rates: Rates) {}

  isCrowded(lane: string): boolean {
    const width = laneWidth(lane, this.rates);
    return Number.isFinite(width) && (this.visits.get(lane) ?? 0) >= Math.min(width, this.rates.concurrency / 4);
  }

  enter(lane: string): void {
    countUp(this.visits, lane);
  }

  leave(lane: string): void {
    const left = (this.visits.get(lane) ?? 0) - 1;
    if (left > 0) this.visits.set(lane, left);
    else this.visits.delete(lane);
  }
}
