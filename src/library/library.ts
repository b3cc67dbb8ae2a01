// The public functions that take options, each behind a check of their names. Our own code calls the unchecked ones,
// and may hand them a wider object, such as a command's flags.
import { audit as uncheckedAudit } from '../audit/auditor.js';
import { lint as uncheckedLint } from '../audit/lint/lint.js';
import * as trust from '../badges/index.js';
import { crawl as uncheckedCrawl } from '../crawl/crawl.js';
import { ecosystemReport as uncheckedReport } from '../site/report.js';
import { search as uncheckedSearch } from '../store/search/search.js';
import { discover as uncheckedDiscover } from './discover.js';
import { AUDIT_OPTIONS, checked, checkedAsync, NETWORK_OPTIONS, SUITE_OPTIONS } from './known-options.js';

// Where both have a name, the checked function is the one exported.
export * from '../badges/index.js';

const DB = 'the path of the crawl database';
const SIGNER = 'what createSigner gives';
const TRUST_OPTIONS = { ...NETWORK_OPTIONS, auditor: true, at: true, trustAnchor: true } as const;

export const audit = checkedAsync('audit', uncheckedAudit, 1, AUDIT_OPTIONS);

export const lint = checkedAsync('lint', uncheckedLint, 1, { ...SUITE_OPTIONS, domain: true });

export const discover = checkedAsync('discover', uncheckedDiscover, 1, {
  ...TRUST_OPTIONS,
  profile: true,
  includeFailed: true,
});

export const crawl = checkedAsync('crawl', uncheckedCrawl, 1, {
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
  moreLists: true,
  listFormat: true,
  registrable: true,
  column: true,
  redis: true,
  signal: true,
  onProgress: true,
  onNotice: true,
});

export const search = checkedAsync('search', uncheckedSearch, 0, {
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
});

export const ecosystemReport = checkedAsync('ecosystemReport', uncheckedReport, 0, {
  db: DB,
  out: 'the folder of the site',
  crawl: true,
  from: true,
  title: true,
  evidence: true,
  signal: true,
  onSuperseded: true,
});

export const verify = checkedAsync('verify', trust.verify, 1, {
  ...TRUST_OPTIONS,
  suite: true,
  name: true,
  folder: true,
  maxBytes: true,
  unsigned: true,
});

export const verifyUrl = checkedAsync('verifyUrl', trust.verifyUrl, 1, {
  ...TRUST_OPTIONS,
  suite: true,
  maxBytes: true,
  unsigned: true,
});

export const verifyDomain = checkedAsync('verifyDomain', trust.verifyDomain, 1, { ...TRUST_OPTIONS, profile: true });

export const createSigner = checked('createSigner', trust.createSigner, 1, { did: true, name: true, passphrase: true });

export const generateKey = checked('generateKey', trust.generateKey, 0, { passphrase: true });

export const attest = checked('attest', trust.attest, 1, {
  signer: SIGNER,
  domain: 'the domain that has the SRV record',
  issuer: true,
  days: true,
  agent: true,
  force: true,
  name: true,
});

export const issueBadges = checkedAsync('issueBadges', trust.issueBadges, 1, {
  signer: SIGNER,
  reportUrl: 'where the signed report will be served',
  statusUrl: 'where the status list will be served',
  statusList: true,
  earlierKey: true,
  staging: true,
  days: true,
});

export const revokeBadges = checked('revokeBadges', trust.revokeBadges, 1, {
  signer: SIGNER,
  statusList: 'the status list as it was last written',
  earlierKey: true,
  onlyThis: true,
});
