/** What a coordinator and its workers agree on. None of it outlives a run: the database is the only record. */
import type { Cluster, Redis } from 'ioredis';
import type { Auditor } from '../../audit/auditor.js';
import { TOOL } from '../../base/package.js';
import { sha256 } from '../../base/values.js';
import type { Job, VisitOutcome } from '../../store/model.js';
import type { VisitOptions } from '../options.js';

export type Connection = Redis | Cluster;

export const QUEUE = 'batches';

/** The braces put every key in one slot of a cluster, as a script that uses several keys needs. */
export const PREFIX = 'assay:{crawl}';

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

export async function sendMail(redis: Connection, run: string, mail: WorkerMessage): Promise<void> {
  await redis.multi().rpush(mailKey(run), JSON.stringify(mail)).expire(mailKey(run), MAIL_LIFE).exec();
}

/** A worker must judge as its coordinator would. */
export function fingerprintOf({ suite }: Auditor): string {
  const checks = sha256(JSON.stringify(suite.checks.map(({ id, rule }) => [id, rule])));
  return `${TOOL.name} ${TOOL.version} with checks ${checks.slice(0, 12)}`;
}
