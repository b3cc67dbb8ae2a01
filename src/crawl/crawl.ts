import { isDeepStrictEqual } from 'node:util';
import { Auditor } from '../audit/auditor.js';
import { flagsAmong } from '../audit/options.js';
import { UsageError } from '../base/errors.js';
import { TOOL } from '../base/package.js';
import { distinct, plural } from '../base/values.js';
import { RECORDLESS } from '../protocols/index.js';
import { hostsThatAnswered } from '../store/answered.js';
import { finishCrawl, listCrawls, listDigestOf, markStaging, noteList, startCrawl } from '../store/crawls.js';
import { explainDatabaseError, openForWriting, type Writable } from '../store/file.js';
import { Frontier } from '../store/frontier.js';
import { StoredHolds } from '../store/holds.js';
import type { CrawlSettings, CrawlSummary, Method, Visitor } from '../store/model.js';
import { CrawlReader } from '../store/reader.js';
import { type JobOutcome, storeOutcomes } from '../store/results.js';
import { type Sql, statementsOf } from '../store/statements.js';
import { InspectionWatch } from './inspection-watch.js';
import { type ListSource, TargetList } from './list/list.js';
import { type CrawlOptions, type Notify, numbersIn, visitOptions } from './options.js';
import { laneWidth, nextLanes } from './politeness/lanes.js';
import { drain, type Feed } from './scheduler.js';
import { LocalVisitor } from './visitor.js';

/** What sets a crawl apart from the one that is asked for now, in the user's terms. */
function differences(crawl: CrawlSummary, method: Method, settings: CrawlSettings, { suite }: Auditor): string[] {
  const traits = (method: Method, { run, ...caps }: CrawlSettings, versions: string[]) => ({
    '--dns-only': method,
    '--depth': caps.depth,
    '--max-peers': caps.maxPeers,
    '--max-hosts': caps.maxHosts,
    '--profile, --only or --skip': [run.profiles, run.namedProfiles, run.only, run.skip],
    '--suite': run.customChecks,
    '--at': run.at,
    '--auditor': run.auditors,
    '--endpoints or --queries': run.optIns,
    'staging flags': flagsAmong(run.staging),
    'the version of assay': versions,
  });
  const then = traits(crawl.method, crawl.settings, [crawl.toolVersion, crawl.suite.digest]);
  const now = traits(method, settings, [TOOL.version, suite.digest]);
  return (Object.keys(now) as (keyof typeof now)[]).filter((name) => !isDeepStrictEqual(then[name], now[name]));
}

/** One run of the crawler on one database: it starts a crawl or takes one up, and sees it through. */
class CrawlRun {
  private readonly sql: Sql;
  private readonly method: Method;
  private readonly settings: CrawlSettings;

  constructor(
    private readonly db: Writable['db'],
    private readonly auditor: Auditor,
    private readonly options: CrawlOptions,
    private readonly notify: Notify,
  ) {
    const { depth, maxPeers, maxHosts } = numbersIn(options);
    this.sql = statementsOf(db);
    this.method = options.dnsOnly ? 'dns-only' : 'full';
    this.settings = { depth, maxPeers, maxHosts, run: auditor.plan };
  }

  private atomically<T>(change: () => T): T {
    return this.db.transaction(change).immediate();
  }

  private latest(): CrawlSummary {
    return listCrawls(this.sql).at(-1) as CrawlSummary;
  }

  private toResume(): CrawlSummary | undefined {
    const latest = listCrawls(this.sql).at(-1);
    if (!latest) return undefined;
    const changed = differences(latest, this.method, this.settings, this.auditor);
    if (this.options.again) return latest.finishedAt || changed.length > 0 ? undefined : latest;
    if (changed.length === 0) return latest;
    throw new UsageError(
      `crawl ${latest.id} in ${this.options.db} differs in ${changed.join('; ')}: ` +
        'give the same as then to resume it, or --again to start a new crawl',
    );
  }

  /** One transaction, so that a list that turns out to be unreadable leaves the database as it was. */
  private async load(list: TargetList): Promise<Frontier> {
    const { sql, method, settings, options } = this;
    const earlier = this.toResume();
    // An unfinished crawl keeps the list that it downloaded, though the server may have another by now.
    const isRead = earlier && list.digest === listDigestOf(sql, earlier.id) && !(list.isRemote && earlier.finishedAt);
    if (!isRead) await list.download(this.notify);
    this.db.exec('BEGIN IMMEDIATE');
    const id = earlier?.id ?? startCrawl(sql, method, settings, this.auditor.suite);
    const frontier = new Frontier(sql, id, method, settings);
    let added = 0;
    if (!isRead) {
      for await (const names of list.names(this.notify)) {
        options.signal?.throwIfAborted();
        added += frontier.addListed(names);
      }
      noteList(sql, id, list.digest, list.unusable, earlier?.repeatedLines ?? list.usable - added);
    }
    this.db.exec('COMMIT');

    if (!earlier) {
      const repeats = list.usable > added ? `; ${plural(list.usable - added, 'repeat')} dropped` : '';
      this.notify(`crawl ${id}: ${plural(added, 'target')} listed${repeats}`);
    } else if (earlier.finishedAt && added === 0) {
      this.notify(`crawl ${id} is already complete; give --again to crawl anew`);
    } else {
      const more = added > 0 ? `; ${plural(added, 'target')} added to its list` : '';
      this.notify(`resuming crawl ${id}, with ${plural(earlier.done, 'target')} done${more}`);
    }
    return frontier;
  }

  async run(list: TargetList, visitor: Visitor): Promise<CrawlSummary> {
    const { sql, options, settings } = this;
    const frontier = await this.load(list);
    visitor.keepHoldsIn(new StoredHolds(sql).dropEnded());
    const { id } = this.latest();
    visitor.recall?.(hostsThatAnswered(sql, id));
    const numbers = numbersIn(options);
    const report = (): void => {
      if (!options.onProgress) return;
      const { targets, done, verdicts } = this.latest();
      const { dnsSlowedTo } = visitor;
      options.onProgress({
        targets,
        done,
        found: verdicts.pass + verdicts.fail,
        verdicts,
        ...(dnsSlowedTo && { dnsSlowedTo }),
      });
    };
    const store = (outcomes: JobOutcome[]): void => {
      if (outcomes.length === 0) return;
      const machineRoots = outcomes.flatMap(([, outcome]) => ('tls' in outcome && outcome.tls?.trustedBy) || []);
      this.atomically(() => {
        storeOutcomes(sql, id, settings.run.profiles, outcomes);
        for (const cause of distinct(machineRoots)) markStaging(sql, id, cause);
      });
      report();
    };
    const watch = new InspectionWatch(numbers.concurrency);
    const commit = (outcomes: JobOutcome[]): void => {
      store(watch.sift(outcomes));
      watch.requireClearView();
    };
    const feed = (lane?: string): Feed => ({
      claims: frontier.claims(lane),
      width: (latest) => (lane === undefined ? Number.POSITIVE_INFINITY : laneWidth(lane, numbers, latest)),
    });
    const retry = (): number => {
      const count = frontier.addRetries(numbers.retries);
      if (count > 0) this.notify(`trying ${plural(count, 'undecided target')} again`);
      return count;
    };

    // Each step follows from the database alone, so a resumed crawl takes the same steps as an undisturbed one.
    do {
      report();
      await drain([feed()], visitor, commit, options.signal);
      for (let lanes = frontier.lanes(); lanes.length > 0; lanes = frontier.lanes()) {
        await drain(nextLanes(lanes).map(feed), visitor, commit, options.signal);
        store(watch.release());
      }
      store(watch.release());
    } while (this.atomically(() => frontier.followLinks() || frontier.addEarlier() || retry()));
    this.atomically(() => finishCrawl(sql, id));
    this.reportCaps(id);
    return this.latest();
  }

  private reportCaps(crawl: number): void {
    const cuts = new CrawlReader(this.db, this.options.db).caps(crawl);
    for (const cap of new Set(cuts.map((cut) => cut.cap))) {
      const own = cuts.filter((cut) => cut.cap === cap);
      const links = own.reduce((sum, cut) => sum + cut.links, 0);
      const others = own.length > 1 ? ` and ${plural(own.length - 1, 'other')}` : '';
      this.notify(`--${cap} left ${plural(links, 'link')} unfollowed, from ${own[0]?.name}${others}`);
    }
  }
}

async function openVisitor(auditor: Auditor, options: CrawlOptions, notify: Notify): Promise<Visitor> {
  // Made even when workers do the visiting, so that a wrong network option is refused here.
  const local = new LocalVisitor(auditor, visitOptions(options), notify);
  if (options.redis === undefined) return local;
  await local.close();
  const { Dispatcher } = await import('./redis/dispatcher.js');
  return Dispatcher.connect(options.redis, auditor, visitOptions(options), notify);
}

/** A profile with no DNS record would otherwise read as one that nobody publishes. */
function warnOfUnseenProfiles(profiles: string[], notify: Notify): void {
  const unseen = profiles.filter((id) => RECORDLESS.includes(id));
  const problem = `--dns-only cannot see profiles that have no DNS record: ${unseen.join(', ')}`;
  if (unseen.length === profiles.length) throw new UsageError(`${problem}; leave it out`);
  if (unseen.length > 0) notify(`${problem}; a listed domain that publishes only those will be absent`);
}

/**
 * Audits every domain of a list, and those that they point to, into a database. `list` is the path or URL of a
 * list, or the entries themselves. Called again, it resumes.
 */
export async function crawl(list: ListSource, options: CrawlOptions): Promise<CrawlSummary> {
  const notify = options.onNotice ?? (() => {});
  const auditor = await Auditor.create(visitOptions(options));
  if (options.dnsOnly) warnOfUnseenProfiles(auditor.plan.profiles, notify);
  const entries = await TargetList.open(list, options);
  let visitor: Visitor | undefined;
  let file: Writable | undefined;
  try {
    visitor = await openVisitor(auditor, options, notify);
    file = openForWriting(options.db);
    return await new CrawlRun(file.db, auditor, options, notify).run(entries, visitor);
  } catch (error) {
    throw explainDatabaseError(options.db, error);
  } finally {
    file?.close();
    await visitor?.close();
    await entries.close();
  }
}
