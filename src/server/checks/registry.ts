import { resolve } from 'node:path';
import { messageOf, UsageError } from '../../base/errors.js';
import { secretKindsIn } from '../../base/secrets.js';
import { parseTarget, type Target } from '../../base/target.js';
import { distinct } from '../../base/values.js';
import { type CrawlOptions, visitOptions } from '../../crawl/options.js';
import type { NetworkOptions } from '../../net/options.js';
import { ALL } from '../../protocols/index.js';
import { explainDatabaseError, openForServing, type Writable } from '../../store/file.js';
import { hasOptedOut } from '../../store/listings.js';
import type { CrawlVerdict } from '../../store/model.js';
import type { Check } from '../../store/registry/checks.js';
import { RegistryIndex } from '../../store/registry/index.js';
import type { CheckResult } from '../../store/registry/model.js';
import { setOptOuts } from '../../store/registry/opt-outs.js';
import { Schedule } from '../../store/registry/schedule.js';
import { flush, writeInTurn } from '../../store/registry/writing.js';
import { latestResult } from '../../store/standings.js';
import { type Sql, statementsOf } from '../../store/statements.js';
import { AuditProcess } from './audit-process.js';
import { Cooldowns, type Refusal } from './cooldowns.js';
import { RecheckPace } from './pace.js';
import { CheckQueue, type Progress } from './queue.js';

export type { Refusal } from './cooldowns.js';
export type { Progress } from './queue.js';

export type RegistryEvent =
  | ({ event: 'checked'; verdict: CrawlVerdict; reason?: string; seconds: number } & Check)
  | { event: 'notice'; message: string };

export interface RegistryOptions
  extends Omit<NetworkOptions, 'credentials' | 'header'>,
    Pick<CrawlOptions, 'db' | 'profile' | 'auditor' | 'trustAnchor' | 'exclude' | 'patience'> {
  /** Seconds from one check of a target to the next. */
  recheck?: number;
  /** Submissions that may wait. */
  queueLimit?: number;
  /** Seconds before a host may be submitted again. 0 lifts this, and the limit on a site. */
  cooldown?: number;
  /** Audits at once. */
  concurrency?: number;
  onEvent?(event: RegistryEvent): void;
}

export const REGISTRY_DEFAULTS = { recheck: 6 * 3600, queueLimit: 1000, cooldown: 60, concurrency: 32 };

export interface Accepted {
  name: string;
  domain: string;
  /** It never rejects. With no result, the registry is closing, and will check it when it next starts. */
  done: Promise<CheckResult | undefined>;
}

const GRACE = 10_000;
/** For a crawl that is writing to the file. */
const LONGEST_WAIT = 10_000;

const BUSY: Refusal = {
  refused: 'busy',
  message: 'the registry cannot store a submission now; try again later',
  retryAfter: 30,
};
const FULL: Refusal = {
  refused: 'queue-full',
  message: 'too many submissions are waiting; try again later',
  retryAfter: 30,
};

function submittable(text: string): Target {
  const target = parseTarget(text);
  if (target.name.length > 2000) throw new UsageError('the URL is over 2,000 characters');
  if (target.url?.startsWith('http:')) throw new UsageError('a URL must start with https://');
  const [secret] = secretKindsIn(target.name);
  if (secret) throw new UsageError(`the URL holds ${secret}, and would be shown to everyone`);
  return target;
}

/** The index, and all that keeps it current. */
export class Registry {
  readonly index: RegistryIndex;
  private readonly sql: Sql;
  private readonly schedule: Schedule;
  private readonly queue: CheckQueue;
  private readonly cooldowns: Cooldowns;
  /** Submissions on their way to the disk. */
  private readonly storing = new Map<string, Promise<boolean>>();
  private closing?: Promise<void>;

  private constructor(
    private readonly file: Writable,
    private readonly audits: AuditProcess,
    private readonly settings: typeof REGISTRY_DEFAULTS,
    private readonly emit: (event: RegistryEvent) => void,
  ) {
    this.index = new RegistryIndex(file.db);
    this.sql = statementsOf(file.db);
    this.schedule = new Schedule(this.sql);
    this.cooldowns = new Cooldowns(settings.cooldown * 1000);
    this.queue = new CheckQueue(
      audits,
      new RecheckPace(this.schedule, settings.recheck * 1000),
      settings.concurrency,
      ({ name, wasSubmitted }, seconds) => {
        const { verdict = 'absent', reason } = latestResult(this.sql, name) ?? {};
        emit({ event: 'checked', name, wasSubmitted, verdict, reason: reason ?? undefined, seconds });
      },
      (message) => emit({ event: 'notice', message }),
    );
    for (const name of this.schedule.waiting()) this.queue.add(name);
  }

  static async open({ db, onEvent = () => {}, ...options }: RegistryOptions): Promise<Registry> {
    const { recheck = REGISTRY_DEFAULTS.recheck, queueLimit = REGISTRY_DEFAULTS.queueLimit } = options;
    const { cooldown = REGISTRY_DEFAULTS.cooldown, concurrency = REGISTRY_DEFAULTS.concurrency } = options;
    const plain = { header: undefined, only: undefined, skip: undefined, endpoints: false, queries: false };
    const setup = {
      db: resolve(db),
      options: visitOptions({ ...options, ...plain, profile: options.profile ?? [ALL], concurrency }),
    };
    const optOuts = setup.options.exclude.map((entry) => parseTarget(entry).host);
    const audits = new AuditProcess(setup, (message) => onEvent({ event: 'notice', message }));
    const file = openForServing(db);
    try {
      setOptOuts(file.db, optOuts);
      // Checkpoints are left to the process that audits.
      file.db.pragma('wal_autocheckpoint = 0');
      await audits.start();
      return new Registry(file, audits, { recheck, queueLimit, cooldown, concurrency }, onEvent);
    } catch (error) {
      await audits.close();
      file.close();
      throw explainDatabaseError(db, error);
    }
  }

  private refusal(hosts: string[]): Refusal | undefined {
    const shy = hosts.find((host) => hasOptedOut(this.sql, host));
    if (shy) return { refused: 'opted-out', message: `${shy} has opted out of this registry` };
    if (this.queue.load.waiting + this.storing.size >= this.settings.queueLimit) return FULL;
    return hosts.map((host) => this.cooldowns.refusal(host)).find(Boolean);
  }

  /**
   * Has a domain or URL checked. Once this resolves, the submission is on the disk. `orElse` is the URL of a document,
   * which is checked next if DNS at the domain leads to nothing.
   */
  async submit(text: string, { orElse }: { orElse?: string } = {}): Promise<Accepted | Refusal> {
    const target = submittable(text);
    const second = orElse === undefined || target.url ? undefined : submittable(orElse);
    const { name, host } = target;
    if (this.closing) return BUSY;
    let done = this.queue.doneOf(name);
    if (!done) {
      if (!this.storing.has(name)) {
        const hosts = distinct([host, second?.host ?? host]);
        const refusal = this.refusal(hosts);
        if (refusal) return refusal;
        for (const one of hosts) this.cooldowns.note(one);
        this.storing.set(name, this.store(target, second?.url));
      }
      if (!(await this.storing.get(name))) return BUSY;
      done = this.queue.add(name);
      this.queue.advance();
    }
    return {
      name,
      domain: host,
      done: done.then((checked) => (checked ? this.index.latestCheck(checked) : undefined)),
    };
  }

  private async store(target: Target, orElse?: string): Promise<boolean> {
    const { db } = this.file;
    try {
      await writeInTurn(db, () => this.schedule.submit(target, Date.now(), orElse), LONGEST_WAIT);
      await flush(db);
      return true;
    } catch (error) {
      this.emit({ event: 'notice', message: `${target.name} could not be stored: ${messageOf(error)}` });
      return false;
    } finally {
      this.storing.delete(target.name);
    }
  }

  progress(name: string): Progress | undefined {
    return this.queue.progress(name);
  }

  /** `waiting` counts submissions with no result yet, and `overdue` the targets whose re-check is due. */
  load(): { waiting: number; auditing: number; overdue: number; auditPid?: number } {
    const overdue = this.schedule.countDue(Date.now() - this.settings.recheck * 1000);
    return { ...this.queue.load, overdue, auditPid: this.audits.pid };
  }

  /** Audits under way get `grace` milliseconds. Whatever has no result by then is checked after the next start. */
  close(grace = GRACE): Promise<void> {
    this.closing ??= Promise.all(this.storing.values())
      .then(() => this.queue.close(grace))
      .then(() => this.file.close());
    return this.closing;
  }
}
