export type { DiscoverOptions } from './audit/discover.js';
export type { AuditOptions } from './audit/options.js';
export type { CrawlSummary } from './crawl/model.js';
export { type CrawlOptions, type CrawlProgress, CrawlStopped } from './crawl/options.js';
export type { EcosystemReportOptions } from './ecosystem/report.js';
export type { FoundAgent, SearchQuery } from './ecosystem/search.js';
export type { EcosystemSummary } from './ecosystem/summary.js';
export type { Finding, Level, Outcome, Result } from './engine/check.js';
export type { Verdict } from './engine/verdict.js';
export { UsageError } from './errors.js';
export {
  attest,
  audit,
  crawl,
  createSigner,
  discover,
  ecosystemReport,
  issueBadges,
  lint,
  revokeBadges,
  search,
  verify,
} from './library.js';
export type { LintInput, LintOptions } from './lint/lint.js';
export type { Agent, Profile, Report, State } from './report/report.js';
export type { Tier } from './report/tiers.js';
// Where both have a name, the checked function from library.js is the one exported.
export * from './trust/index.js';
