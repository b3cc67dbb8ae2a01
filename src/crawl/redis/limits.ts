import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pacer, TIMER_SLACK } from '../../net/pacer.js';
import type { VisitOptions } from '../options.js';
import type { SharedLimits } from '../politeness/politeness.js';
import { type Connection, PREFIX, sendMail } from './protocol.js';

/**
 * Each key holds the time of its next turn, by the clock of Redis, so that workers' clocks need not agree. Counters over
 * a window, which limiter libraries offer, would let a whole second's requests through at once.
 */
const NOW = `local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local function due(key) return tonumber(redis.call('GET', key) or 0) end
local function advance(key, interval)
  local next = math.max(due(key), now - ${TIMER_SLACK}) + interval
  redis.call('SET', key, string.format('%.3f', next), 'PX', math.ceil(next - now) + 1000)
end`;

/** Takes a turn on all the keys at once, or on none and returns how long to wait. */
const TAKE = `${NOW}
local wait = 0
for _, key in ipairs(KEYS) do wait = math.max(wait, due(key) - now) end
if wait > 0 then return math.ceil(wait) end
for index, key in ipairs(KEYS) do advance(key, tonumber(ARGV[index])) end
return 0`;

/** Books the next free turn. It needs one round trip however many wait, which suits the rate of DNS. */
const BOOK = `${NOW}
local wait = math.max(0, due(KEYS[1]) - now)
advance(KEYS[1], tonumber(ARGV[1]))
return math.ceil(wait)`;

const EXTEND = `if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end`;

const keyOf = (kind: string, name: string): string => `${PREFIX}:${kind}:${name}`;

export function extendHold(redis: Connection, host: string, time: number): Promise<unknown> {
  return redis.eval(EXTEND, 1, keyOf('hold', host), Math.ceil(time));
}

type Scripts = Record<'assayTake' | 'assayBook', (...args: (string | number)[]) => Promise<number>>;

/** Rates and holds that all the workers on one Redis keep together. `onFault` is told when Redis refuses a command. */
export function redisLimits(
  redis: Connection,
  run: string,
  options: VisitOptions,
  onFault: (error: unknown) => void,
): SharedLimits {
  const { rate, ipRate, dnsRate } = options;
  redis.defineCommand('assayTake', { lua: TAKE });
  redis.defineCommand('assayBook', { lua: BOOK, numberOfKeys: 1 });
  const scripts = redis as unknown as Scripts;
  /** With no turn to be had, nothing is sent: the caller waits for good, and its batch is handed back. */
  const orHalt = <T>(command: Promise<T>): Promise<T> =>
    command.catch((error) => {
      onFault(error);
      return new Promise<never>(() => {});
    });

  const take = async (...limits: [key: string, perSecond: number][]): Promise<void> => {
    const held = limits.filter(([, perSecond]) => perSecond > 0);
    if (held.length === 0) return;
    const args = [held.length, ...held.map(([key]) => key), ...held.map(([, perSecond]) => 1000 / perSecond)];
    const tryTurn = (): Promise<number> => orHalt(scripts.assayTake(...args));
    for (let wait = await tryTurn(); wait > 0; wait = await tryTurn()) await sleep(wait);
  };
  // Visits line up here first, so that only the one in front asks Redis.
  const hosts = new Pacer(rate);
  const connections = new Pacer(ipRate);
  return {
    pace: {
      beforeConnecting: (address) => connections.turn(address, () => take([keyOf('connect', address), ipRate])),
      beforeRequest: (host, address) =>
        hosts.turn(host, () => take([keyOf('host', host), rate], [keyOf('address', address), ipRate])),
      async beforeQuestion(resolver) {
        // Each machine's loopback resolver is its own.
        const name = /^(?:127\.|\[::1\])/.test(resolver) ? `${hostname()} ${resolver}` : resolver;
        const wait = await orHalt(scripts.assayBook(keyOf('resolver', name), 1000 / dnsRate));
        if (wait > 0) await sleep(wait);
      },
    },
    holds: {
      left: async (host) => Math.max(0, await orHalt(redis.pttl(keyOf('hold', host)))),
      async extend(host, time) {
        if (time <= 0) return;
        await orHalt(Promise.all([extendHold(redis, host, time), sendMail(redis, run, { hold: { host, time } })]));
      },
    },
  };
}
