export type { LintInput, LintOptions } from './audit/lint/lint.js';
export type { AuditOptions } from './audit/options.js';
// Where both have a name, the checked function from library.js is the one exported.
export * from './badges/index.js';
export { UsageError } from './base/errors.js';
export { type CrawlOptions, type CrawlProgress, CrawlStopped } from './crawl/options.js';
export type { DiscoverOptions } from './library/discover.js';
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
} from './library/library.js';
export type { Finding, Level, Outcome, Result } from './model/check.js';
export type { Agent, Profile, Report, State } from './model/report.js';
export type { Tier } from './model/tiers.js';
export type { Verdict } from './model/verdict.js';
export { verificationText } from './render/verification-text.js';
export type { EcosystemReportOptions } from './site/report.js';
export type { EcosystemSummary } from './site/summary.js';
export type { CrawlSummary } from './store/model.js';
export type { FoundAgent, SearchQuery } from './store/search/search.js';
