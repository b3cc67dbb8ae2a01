/** What a coordinator and its workers agree on. None of it outlives a run: the database is the only record. */
import { Redis } from 'ioredis';
import type { Auditor } from '../../audit/auditor.js';
import { messageOf, UsageError } from '../../base/errors.js';
import { parseUrl } from '../../base/names.js';
import { TOOL } from '../../base/package.js';
import { sha256 } from '../../base/values.js';
import type { Job, VisitOutcome } from '../../store/model.js';
import type { VisitOptions } from '../options.js';

export const QUEUE = 'batches';
export const PREFIX = 'assay';

/** The coordinator renews this key while it runs. Batches of a run whose key has gone are dropped. */
export const briefKey = (run: string): string => `${PREFIX}:run:${run}`;

/** A list of `WorkerMessage`, from the workers to the coordinator. */
export const mailKey = (run: string): string => `${PREFIX}:mail:${run}`;

/** Seconds for which those keys outlive their coordinator. Until then, workers go on with what it left. */
export const BRIEF_LIFE = 5;
const MAIL_LIFE = 60;

export interface WorkerSettings {
  options: VisitOptions;
  fingerprint: string;
}

export interface Batch {
  run: string;
  jobs: Job[];
}

export interface WorkerMessage {
  outcomes?: [id: number, outcome: VisitOutcome][];
  notice?: string;
  /** For the database. Redis has it already. */
  hold?: { host: string; time: number };
}

export async function sendMail(redis: Redis, run: string, mail: WorkerMessage): Promise<void> {
  await redis.multi().rpush(mailKey(run), JSON.stringify(mail)).expire(mailKey(run), MAIL_LIFE).exec();
}

/** A worker must judge as its coordinator would. */
export function fingerprintOf({ suite }: Auditor): string {
  const checks = sha256(JSON.stringify(suite.checks.map(({ id, rule }) => [id, rule])));
  return `${TOOL.name} ${TOOL.version} with checks ${checks.slice(0, 12)}`;
}

/** Never the whole URL, which may hold a password. */
export function placeOf(url: string): string {
  const parsed = parseUrl(url);
  if (parsed?.host && /^rediss?:$/.test(parsed.protocol)) return `Redis at ${parsed.host}`;
  throw new UsageError('--redis takes a URL such as redis://127.0.0.1:6379');
}

function within(seconds: number, work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, seconds * 1000, new Error(`no reply in ${seconds} s`));
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Refuses a Redis that is not there at the start. Later it reconnects without end, and commands wait for that. */
export async function connectRedis(url: string): Promise<Redis> {
  const place = placeOf(url);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 250 });
  try {
    // The listener stays, as an error event that nobody hears is printed with its stack.
    const ready = new Promise((resolve, reject) => redis.on('error', reject).connect().then(resolve, reject));
    await within(10, ready);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new UsageError(`cannot use ${place}: ${messageOf(error) || 'the connection was refused'}`);
  }
}

/** For tidying up, which must not hang on a Redis that has gone. */
export async function ifQuick(work: Promise<unknown>): Promise<void> {
  await within(1, work).catch(() => {});
}
