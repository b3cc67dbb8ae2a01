// The public functions that take options, each behind a check of their names. Our own code calls the unchecked ones,
// and may hand them a wider object, such as a command's flags.
import { audit as uncheckedAudit } from '../audit/auditor.js';
import { lint as uncheckedLint } from '../audit/lint/lint.js';
import * as trust from '../badges/index.js';
import { crawl as uncheckedCrawl } from '../crawl/crawl.js';
import { ecosystemReport as uncheckedReport } from '../site/report.js';
import { search as uncheckedSearch } from '../store/search/search.js';
import { discover as uncheckedDiscover } from './discover.js';
import { AUDIT_OPTIONS, NETWORK_OPTIONS, requireKnown, SUITE_OPTIONS } from './known-options.js';

const DB = 'the path of the crawl database';
const SIGNER = 'what createSigner gives';
const TRUST_OPTIONS = { ...NETWORK_OPTIONS, auditor: true, at: true, trustAnchor: true } as const;

export const audit: typeof uncheckedAudit = async (target, options) =>
  uncheckedAudit(target, requireKnown('audit', options, AUDIT_OPTIONS));

export const lint: typeof uncheckedLint = async (inputs, options) =>
  uncheckedLint(inputs, requireKnown('lint', options, { ...SUITE_OPTIONS, domain: true }));

export const discover: typeof uncheckedDiscover = async (domain, options) =>
  uncheckedDiscover(
    domain,
    requireKnown('discover', options, { ...TRUST_OPTIONS, profile: true, includeFailed: true }),
  );

export const crawl: typeof uncheckedCrawl = async (list, options) =>
  uncheckedCrawl(
    list,
    requireKnown('crawl', options, {
      db: DB,
      ...SUITE_OPTIONS,
      ...TRUST_OPTIONS,
      endpoints: true,
      queries: true,
      again: true,
      dnsOnly: true,
      depth: true,
      maxPeers: true,
      maxHosts: true,
      concurrency: true,
      retries: true,
      patience: true,
      exclude: true,
      column: true,
      redis: true,
      signal: true,
      onProgress: true,
      onNotice: true,
    }),
  );

export const search: typeof uncheckedSearch = async (query) =>
  uncheckedSearch(
    requireKnown('search', query, {
      db: DB,
      text: true,
      capability: true,
      protocol: true,
      type: true,
      domain: true,
      minTier: true,
      includeFailed: true,
      at: true,
      limit: true,
    }),
  );

export const ecosystemReport: typeof uncheckedReport = async (options) =>
  uncheckedReport(
    requireKnown('ecosystemReport', options, {
      db: DB,
      out: 'the folder of the site',
      crawl: true,
      title: true,
      evidence: true,
      signal: true,
      onSuperseded: true,
    }),
  );

export const verify: typeof trust.verify = async (input, options) =>
  trust.verify(input, requireKnown('verify', options, { ...TRUST_OPTIONS, suite: true, name: true, folder: true }));

export const createSigner: typeof trust.createSigner = (pem, options) =>
  trust.createSigner(pem, requireKnown('createSigner', options, { did: true, name: true }));

export const attest: typeof trust.attest = (source, options) =>
  trust.attest(
    source,
    requireKnown('attest', options, {
      signer: SIGNER,
      domain: 'the domain that has the SRV record',
      issuer: true,
      days: true,
      agent: true,
      name: true,
    }),
  );

export const issueBadges: typeof trust.issueBadges = async (signedReport, options) =>
  trust.issueBadges(
    signedReport,
    requireKnown('issueBadges', options, {
      signer: SIGNER,
      reportUrl: 'where the signed report will be served',
      statusUrl: 'where the status list will be served',
      statusList: true,
      earlierKey: true,
      staging: true,
      days: true,
    }),
  );

export const revokeBadges: typeof trust.revokeBadges = (badges, options) =>
  trust.revokeBadges(
    badges,
    requireKnown('revokeBadges', options, {
      signer: SIGNER,
      statusList: 'the status list as it was last written',
      earlierKey: true,
      onlyThis: true,
    }),
  );
