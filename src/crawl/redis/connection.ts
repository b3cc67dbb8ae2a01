import { randomUUID } from 'node:crypto';
import { Cluster, Redis } from 'ioredis';
import { messageOf, UsageError } from '../../base/errors.js';
import { parseUrl } from '../../base/names.js';
import { type Connection, PREFIX } from './protocol.js';

/** Never the whole URL, which may hold a password. */
export function placeOf(url: string): string {
  const parsed = parseUrl(url);
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol)) return `Redis at ${parsed.host}`;
  throw new UsageError('--redis takes a URL such as redis://127.0.0.1:6379');
}

function within<T>(seconds: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, seconds * 1000, new Error(`no reply in ${seconds} s`));
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** For tidying up, which must not hang on a Redis that has gone. */
export async function ifQuick(work: Promise<unknown>): Promise<void> {
  await within(1, work).catch(() => {});
}

/** The listener stays, as an error event that nobody hears is printed with its stack. */
function ready(redis: Connection): Promise<unknown> {
  return within(10, new Promise((resolve, reject) => redis.on('error', reject).connect().then(resolve, reject)));
}

function clusterBehind({ options: { host, port, username, password, tls } }: Redis): Cluster {
  return new Cluster([{ host, port }], {
    lazyConnect: true,
    clusterRetryStrategy: () => 250,
    // A node's certificate has its name, so the name must not be swapped for an address.
    dnsLookup: (name, done) => done(null, name),
    redisOptions: { username, password, tls, maxRetriesPerRequest: null },
  });
}

/** A command of each ACL category that we or BullMQ use, since a refusal later on would only look like an outage. */
async function rehearse(redis: Connection): Promise<void> {
  const key = `${PREFIX}:trial:${randomUUID()}`;
  const writes = ["'SET', 1", "'RPUSH', 1", "'HSET', 1, 1", "'SADD', 1", "'XADD', '*', 1, 1", "'ZADD', 1, 1"];
  const steps = writes.map((write) => `redis.call('DEL', KEYS[1]) redis.call(${write.replace(',', ', KEYS[1],')})`);
  await redis.eval(`redis.call('TIME') ${steps.join(' ')} redis.call('EXPIRE', KEYS[1], 10)`, 1, key);
  await redis.bzpopmin(key, 1);
  await redis.multi().del(key).exec();
}

const NEEDS =
  'it needs a user with "~assay:* +@all -@admin", or at least INFO, scripts, transactions and all data types';

/**
 * Refuses a Redis that is not there at the start, or will not do. Later it reconnects without end, and commands wait
 * for that. If the URL names a node of a cluster, the connection is to the cluster.
 */
export async function connectRedis(url: string): Promise<Connection> {
  const place = placeOf(url);
  const node = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 250 });
  let redis: Connection = node;
  try {
    await ready(node);
    if (/^cluster_enabled:1/m.test(await within(10, node.info()))) {
      await within(10, node.cluster('SLOTS'));
      node.disconnect();
      redis = clusterBehind(node);
      await ready(redis).catch((error) => {
        const cause = messageOf(error);
        throw new Error(`it is in cluster mode, which needs every slot served and every node within reach (${cause})`);
      });
    }
    await within(10, rehearse(redis));
    return redis;
  } catch (error) {
    redis.disconnect();
    const cause = messageOf(error).replace(/ script: .*/, '') || 'the connection was refused';
    throw new UsageError(
      `cannot use ${place}: ${cause}${/NOPERM|can't run|no permissions|unknown command/i.test(cause) ? `; ${NEEDS}` : ''}`,
    );
  }
}
