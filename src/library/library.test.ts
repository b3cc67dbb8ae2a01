import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../index.js';
import { scratchDirectory } from '../testing/cli.js';
import { labWith } from '../testing/scenarios.js';
import { describeConformance } from '../vitest.js';

const { UsageError } = library;
const signer = library.createSigner(library.generateKey());

// No first argument here could lead to the network, were the options let through.
const CALLS = {
  audit: (options) => library.audit('', options),
  lint: (options) => library.lint([], options),
  discover: (options) => library.discover('', options),
  crawl: (options) => library.crawl([], options),
  search: library.search,
  ecosystemReport: library.ecosystemReport,
  verify: (options) => library.verify('{}', options),
  verifyUrl: (options) => library.verifyUrl('', options),
  verifyDomain: (options) => library.verifyDomain('', options),
  generateKey: library.generateKey,
  createSigner: (options) => library.createSigner('', options),
  attest: (options) => library.attest('{}', options),
  issueBadges: (options) => library.issueBadges({}, options),
  revokeBadges: (options) => library.revokeBadges([], options),
  describeConformance: (options) => describeConformance('', options),
};
const refusalOf = async (name, options) => {
  const error = await (async () => CALLS[name](options))().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
};

test('every exported function is tried here, or takes no options', () => {
  const others = Object.keys(library).filter((name) => /^[a-z]/.test(name) && !(name in CALLS));
  expect(others.sort()).toEqual(['publicForm', 'signReport', 'verificationText']);
});

test.each([
  ['search', 'trustMinimum', 'minTier'],
  ['search', 'min_trust_level', 'minTier'],
  ['search', 'maxResults', 'limit'],
  ['search', 'capabilities', 'capability'],
  ['search', 'database', 'db'],
  ['audit', 'allow-private', 'allowPrivate'],
  ['audit', 'trustAnchors', 'trustAnchor'],
  ['audit', 'timeoutMs', 'timeout'],
  ['lint', 'domian', 'domain'],
  ['discover', 'auditors', 'auditor'],
  ['crawl', 'maxDepth', 'depth'],
  ['ecosystemReport', 'outDir', 'out'],
  ['verify', 'auditors', 'auditor'],
  ['verifyUrl', 'maxbytes', 'maxBytes'],
  ['verifyDomain', 'auditors', 'auditor'],
  ['generateKey', 'passPhrase', 'passphrase'],
  ['createSigner', 'DID', 'did'],
  ['attest', 'agents', 'agent'],
  ['issueBadges', 'statuslist', 'statusList'],
  ['revokeBadges', 'earlierKeys', 'earlierKey'],
  ['describeConformance', 'failsOn', 'failOn'],
])('%s refuses %s, and names %s', async (name, typed, meant) => {
  expect(await refusalOf(name, { [typed]: 'x' })).toBe(`${name} has no option "${typed}"; the nearest is "${meant}"`);
});

test('a name that is like none, even one that every object inherits, gets the whole list', async () => {
  expect(await refusalOf('createSigner', { constructor: 1 })).toMatch(
    /no option "constructor".*It takes did, name, passphrase$/,
  );
});

test('a function that returns a promise rejects, and does not throw', async () => {
  await expect(library.search({ trustMinimum: 'audited' })).rejects.toThrow(UsageError);
});

test.each([
  ['search', undefined, 'db'],
  ['search', { text: 'translate' }, 'db'],
  ['crawl', undefined, 'db'],
  ['crawl', { db: '' }, 'db'],
  ['ecosystemReport', { out: 'site' }, 'db'],
  ['ecosystemReport', { db: 'crawl.db' }, 'out'],
  ['attest', { signer }, 'domain'],
  ['issueBadges', {}, 'signer'],
  ['revokeBadges', { signer }, 'statusList'],
])('%s says which option is missing (%#)', async (name, options, missing) => {
  expect(await refusalOf(name, options)).toContain(`${name} needs the option "${missing}": `);
});

test.each([[null], ['crawl.db'], [['a']]])('%j is not taken for options', async (options) => {
  expect(await refusalOf('search', options)).toBe('search takes its options as an object');
});

test('one set of network options serves every function that uses the network, and undefined is no option', async () => {
  const lab = await labWith('agentroot-inline');
  const { domain } = lab.site('agentroot-inline');
  const network = { ...lab.options, header: [], credentials: {}, contact: 'a@b.test', timeout: 9, unset: undefined };
  const db = join(scratchDirectory(), 'crawl.db');

  const report = await library.audit(domain, { ...network, endpoints: false });
  const { verdict } = await library.verify(library.signReport(report, signer), { ...network, auditor: [signer.did] });
  const { verdicts } = await library.crawl([domain], { ...network, db });
  const found = await library.search({ db, minTier: undefined, trustMinimum: undefined });

  expect([report.verdict, verdict, verdicts.pass]).toEqual(['pass', 'pass', 1]);
  expect(await library.discover(domain, network)).toHaveLength(report.agents.length);
  expect(found.length).toBeGreaterThan(0);
});
