import { UsageError } from '../../base/errors.js';
import { readBytes } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { formatTime } from '../../base/time.js';
import type { Report } from '../../model/report.js';
import { verdictOf } from '../../model/verdict.js';
import { PROTOCOLS } from '../../protocols/index.js';
import { assess } from '../assess.js';
import { reportOf } from '../auditor.js';
import { protocolsIn } from '../context.js';
import { offlineIo } from '../offline.js';
import { planRun, type SuiteOptions } from '../options.js';
import { suiteFor } from '../suite.js';
import { identify } from './identify.js';

export interface LintOptions extends SuiteOptions {
  /** The domain that will publish the file. Without it, checks that need the domain are skipped. */
  domain?: string;
}

/** A path, or content with a name for findings. The name helps to tell what the content is. */
export type LintInput = string | { name: string; content: string | Uint8Array };

export function readDomain(text: string): string {
  const domain = normaliseDomain(text.trim().replace(/^https?:\/\/|\/$/g, ''));
  if (!domain?.includes('.')) throw new UsageError(`--domain takes a domain name, not ${JSON.stringify(text)}`);
  return domain;
}

/** Checks the options, and gives a function that lints one input by them. */
export async function linterFor(options: LintOptions): Promise<(input: LintInput) => Promise<Report[]>> {
  const suite = await suiteFor(options.suite);
  const plan = await planRun(suite, { ...options, queries: false, everyAddress: false });
  const givenDomain = options.domain === undefined ? undefined : readDomain(options.domain);
  const observedAt = formatTime(Date.now());
  return async (input) => {
    const [name, bytes] =
      typeof input === 'string' ? [input, readBytes(input)] : [input.name, Buffer.from(input.content)];
    const reports: Report[] = [];
    const identified = await identify(name, bytes, protocolsIn(plan), givenDomain).catch((error) => {
      if (!(error instanceof UsageError) || plan.namedProfiles) throw error;
      // To name a file that only a further profile can read is to ask for that profile.
      return identify(name, bytes, PROTOCOLS, givenDomain);
    });
    for (const { profile, given, domain } of identified) {
      const run = { observedAt, ...plan, profiles: profile ? [profile] : [] };
      const target = { name, host: givenDomain ?? domain ?? '' };
      const assessment = await assess(target, offlineIo(Date.parse(observedAt)), run, suite, given);
      // With no profile, the companion's rows are all that there is to go by.
      if (!profile) assessment.verdict = verdictOf(assessment.results);
      const evidence = { seed: '', dns: [], http: [], certificates: {} };
      reports.push(reportOf({ kind: 'lint', target: name, suite, run }, assessment, evidence));
    }
    return reports;
  };
}

/** Checks files with no network. Each gives one report, or one for each protocol and name in a zone file. */
export async function lint(inputs: LintInput | LintInput[], options: LintOptions = {}): Promise<Report[]> {
  const lintOne = await linterFor(options);
  const reports: Report[] = [];
  for (const input of [inputs].flat()) reports.push(...(await lintOne(input)));
  return reports;
}
