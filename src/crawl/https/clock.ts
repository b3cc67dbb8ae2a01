import { DAY, MINUTE } from '../../base/time.js';
import { plural } from '../../base/values.js';
import type { Server } from './servers.js';

const HOUR = 60 * MINUTE;

/** Clocks that differ by no more than this agree. */
const TOLERANCE = 15 * MINUTE;

/** This many addresses that agree with each other outvote our clock. */
const ADDRESSES = 5;

/** So do this many hosts at fewer addresses, if none is on our side and no wrong time zone explains it. */
const HOSTS = 10;

export interface ClockDoubt {
  /** Whether enough servers agree for our clock to be the wrong one. */
  isSure: boolean;
  message: string;
}

function lengthOf(span: number): string {
  if (span >= 2 * DAY) return plural(Math.round(span / DAY), 'day');
  return span >= 2 * HOUR ? plural(Math.round(span / HOUR), 'hour') : plural(Math.round(span / MINUTE), 'minute');
}

/** A reading counts for an hour, unless our clock is set meanwhile. */
export function votesOf(servers: Server[]): { site: string; address?: string; ahead: number }[] {
  const [wall, monotonic] = [Date.now(), performance.now()];
  return servers.flatMap(({ site, address, reading }) => {
    if (!reading) return [];
    const age = monotonic - reading.monotonic;
    return age < HOUR && Math.abs(wall - reading.wall - age) < MINUTE ? { site, address, ahead: reading.ahead } : [];
  });
}

/** Undefined unless more owners agree on another time than on ours. */
export function clockDoubt(servers: Server[]): ClockDoubt | undefined {
  // Nearly always so, and every visit asks.
  if (servers.every(({ reading }) => !reading || Math.abs(reading.ahead) <= TOLERANCE)) return undefined;
  const votes = votesOf(servers);
  const sideOf = (ahead: number) => {
    const agreeing = votes.filter((vote) => Math.abs(vote.ahead - ahead) <= TOLERANCE);
    const addresses = new Set(agreeing.map(({ address }) => address)).size;
    // One owner can have many names at an address, or many addresses under a name.
    const owners = Math.min(addresses, new Set(agreeing.map(({ site }) => site)).size);
    return { ahead, hosts: agreeing.length, addresses, owners };
  };
  const ours = sideOf(0);
  const [theirs] = votes
    .filter(({ ahead }) => Math.abs(ahead) > TOLERANCE)
    .map(({ ahead }) => sideOf(ahead))
    .sort((left, right) => right.owners - left.owners || right.hosts - left.hosts);
  if (!theirs || theirs.owners <= ours.owners) return undefined;
  const { ahead, hosts, addresses, owners } = theirs;
  const gap = `${lengthOf(Math.abs(ahead))} ${ahead > 0 ? 'behind' : 'ahead of'}`;
  return {
    isSure:
      (addresses >= ADDRESSES && owners > 2 * ours.owners) ||
      (hosts >= HOSTS && ours.hosts === 0 && Math.abs(ahead) > DAY),
    message: `this machine's clock is ${gap} the Date headers of ${plural(hosts, 'server')}`,
  };
}
