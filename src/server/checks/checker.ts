import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import type { Auditor } from '../../audit/auditor.js';
import { messageOf } from '../../base/errors.js';
import { MINUTE } from '../../base/time.js';
import { InspectionWatch } from '../../crawl/inspection-watch.js';
import type { Notify, VisitOptions } from '../../crawl/options.js';
import { type Holds, localHolds } from '../../crawl/politeness/holds.js';
import { LocalVisitor } from '../../crawl/visitor.js';
import { hostsThatAnswered } from '../../store/answered.js';
import { StoredHolds } from '../../store/holds.js';
import type { Job, Visited } from '../../store/model.js';
import { storeCheck } from '../../store/registry/checks.js';
import { withoutEvidence } from '../../store/registry/index.js';
import { writeInTurn } from '../../store/registry/writing.js';
import { type JobOutcome, RETRY_DELAY } from '../../store/results.js';
import { type Sql, statementsOf } from '../../store/statements.js';
import type { Order } from './messages.js';

/** A server that asks for a longer wait than this is left to its next check. */
const LONGEST_RETRY_WAIT = 5000;

/** A crawl holds the file for as long as it takes to read its list. */
const LONGEST_WRITE_WAIT = 15 * MINUTE;

/** Shared with crawls. A hold counts from memory, without waiting for its turn at the file. */
function lastingHolds(db: Database, sql: Sql): Holds {
  const [fresh, stored] = [localHolds(), new StoredHolds(sql)];
  return {
    left: async (host) => Math.max(await fresh.left(host), await stored.left(host)),
    async extend(host, time) {
      await fresh.extend(host, time);
      const end = Date.now() + time;
      // The check's own result meets the same trouble, and reports it.
      writeInTurn(db, () => void stored.dropEnded().extend(host, end - Date.now()), LONGEST_WRITE_WAIT).catch(() => {});
    },
  };
}

/** A stranger's secret is not even stored. */
async function withoutSecrets(visited: Visited): Promise<Visited> {
  if (!visited.audit?.containsSecrets) return visited;
  const report = (await withoutEvidence(Buffer.from(visited.audit.report, 'base64'))).toString('base64');
  return { ...visited, audit: { ...visited.audit, report, containsSecrets: false } };
}

/** Visits targets as a crawl does, and stores each result. */
export class Checker {
  private readonly sql: Sql;
  private readonly watch: InspectionWatch;
  private readonly holds: Holds;
  private visitor: LocalVisitor;

  constructor(
    private readonly db: Database,
    private readonly auditor: Auditor,
    private readonly options: VisitOptions,
    private readonly notify: Notify,
  ) {
    this.sql = statementsOf(db);
    this.watch = new InspectionWatch(0);
    this.holds = lastingHolds(db, this.sql);
    this.visitor = this.newVisitor();
  }

  private newVisitor(): LocalVisitor {
    const visitor = new LocalVisitor(this.auditor, this.options, this.notify);
    visitor.keepHoldsIn(this.holds);
    visitor.recall(hostsThatAnswered(this.sql));
    return visitor;
  }

  /** Gives the URL that now waits in its stead, if any. It throws, and stores nothing, when the trouble is ours. */
  async check(order: Order): Promise<string | undefined> {
    const store = (visited: Visited): Promise<string | undefined> =>
      writeInTurn(this.db, () => storeCheck(this.sql, order, visited, this.auditor.plan.profiles), LONGEST_WRITE_WAIT);
    const giveUp = () => store({ verdict: 'inconclusive', reason: 'internal-error', at: Date.now() });
    if (order.isFatal) return giveUp();
    const visited = this.unlessInspected(await this.visitTwice(order));
    // A result that can never be stored must not hold up the queue.
    return withoutSecrets(visited)
      .then(store)
      .catch((error) => {
        this.notify(`the result for ${order.name} could not be stored: ${messageOf(error)}`);
        return giveUp();
      });
  }

  private async visitTwice({ name, wasSubmitted }: Order): Promise<Visited> {
    const job: Job = { id: 0, name, isListed: true, isKnown: true, dnsOnly: false, wantsReport: wasSubmitted };
    const first = await this.visit(job);
    if (first.retryAfter === undefined || first.retryAfter > LONGEST_RETRY_WAIT) return first;
    await sleep(Math.max(first.retryAfter, RETRY_DELAY));
    return this.visit(job);
  }

  private async visit(job: Job): Promise<Visited> {
    const { visitor } = this;
    try {
      const outcome = await visitor.visit(job);
      if (!('lane' in outcome)) return outcome;
      await sleep(RETRY_DELAY * Math.random());
      return await this.visit({ ...job, lane: outcome.lane });
    } catch (error) {
      // One that has run out of patience stays stopped.
      if (this.visitor === visitor) {
        this.visitor = this.newVisitor();
        await visitor.close();
      }
      throw error;
    }
  }

  /** Where a crawl would stop, since its network seems to inspect TLS, a check is undecided. */
  private unlessInspected(visited: Visited): Visited {
    const { tls, reason, at } = visited;
    const undecided: Visited = { verdict: 'inconclusive', reason, at };
    this.watch.sift([[{}, { ...undecided, tls: tls && { ...tls, visitor: '' } }] as JobOutcome]);
    try {
      if (tls?.unknown) this.watch.requireClearView();
      return visited;
    } catch (error) {
      this.notify(messageOf(error));
      return undecided;
    }
  }
}
