import { Auditor } from '../audit/auditor.js';
import { readText } from '../files.js';
import { parseTarget } from '../target.js';
import type { CrawlSettings, CrawlSummary, Outcome } from './model.js';
import { CRAWL_DEFAULTS, type CrawlOptions, visitOptions } from './options.js';
import { drain } from './scheduler.js';
import { finishCrawl, listCrawls, startCrawl } from './store/crawls.js';
import { explainDatabaseError, openForWriting } from './store/file.js';
import { Frontier } from './store/frontier.js';
import { type Claim, storeOutcomes } from './store/results.js';
import { statementsOf } from './store/statements.js';
import { LocalVisitor } from './visitor.js';

/** Audits every domain of a list, and those behind them, into a database. `list` is a file's path, or the names. */
export async function crawl(list: string | Iterable<string>, options: CrawlOptions): Promise<CrawlSummary> {
  const {
    depth = CRAWL_DEFAULTS.depth,
    maxPeers = CRAWL_DEFAULTS.maxPeers,
    maxHosts = CRAWL_DEFAULTS.maxHosts,
  } = options;
  const auditor = await Auditor.create(visitOptions(options));
  const settings: CrawlSettings = { depth, maxPeers, maxHosts, run: auditor.plan };
  const method = options.dnsOnly ? 'dns-only' : 'full';
  const names = (typeof list === 'string' ? readText(list).split(/\s+/).filter(Boolean) : [...list]).map(
    (text) => parseTarget(text).name,
  );
  const { db, close } = openForWriting(options.db);
  const visitor = new LocalVisitor(auditor, visitOptions(options));
  try {
    const sql = statementsOf(db);
    const atomically = <T>(change: () => T): T => db.transaction(change).immediate();
    const latest = listCrawls(sql).at(-1);
    const id =
      latest && !(options.again && latest.finishedAt)
        ? latest.id
        : atomically(() => startCrawl(sql, method, settings, auditor.suite));
    const frontier = new Frontier(sql, id, method, settings);
    atomically(() => frontier.addListed(names));
    const commit = (outcomes: [Claim, Outcome][]): void =>
      atomically(() => storeOutcomes(sql, id, settings.run.profiles, outcomes));
    do {
      await drain([{ claims: frontier.claims(), width: Infinity }], visitor, commit, options.signal);
    } while (
      atomically(
        () =>
          frontier.followLinks() ||
          frontier.addEarlier() ||
          frontier.addRetries(options.retries ?? CRAWL_DEFAULTS.retries),
      )
    );
    atomically(() => finishCrawl(sql, id));
    return listCrawls(sql).at(-1) as CrawlSummary;
  } catch (error) {
    throw explainDatabaseError(options.db, error);
  } finally {
    await visitor.close();
    close();
  }
}
