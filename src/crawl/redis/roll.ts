/** Who is at work. BullMQ would ask `CLIENT LIST`, which managed Redis services forbid. */
import { type Connection, PREFIX } from './protocol.js';

const KEY = `${PREFIX}:workers`;

/** Seconds, by the clock of Redis, for which a worker counts after it last signed. */
const LIFE = 6;

const SIGN = `redis.call('ZADD', KEYS[1], redis.call('TIME')[1], ARGV[1])
redis.call('EXPIRE', KEYS[1], ${LIFE})`;

const COUNT = `redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, redis.call('TIME')[1] - ${LIFE})
return redis.call('ZCARD', KEYS[1])`;

export const signRoll = (redis: Connection, worker: string): Promise<unknown> => redis.eval(SIGN, 1, KEY, worker);

export const leaveRoll = (redis: Connection, worker: string): Promise<unknown> => redis.zrem(KEY, worker);

export const countWorkers = async (redis: Connection): Promise<number> => Number(await redis.eval(COUNT, 1, KEY));
