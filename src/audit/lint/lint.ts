import { UsageError } from '../../base/errors.js';
import { readBytes } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { formatTime } from '../../base/time.js';
import type { Report } from '../../model/report.js';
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

/** Checks files with no network. Each gives one report, or one for each protocol and name in a zone file. */
export async function lint(inputs: LintInput | LintInput[], options: LintOptions = {}): Promise<Report[]> {
  const suite = await suiteFor(options.suite);
  const plan = await planRun(suite, { ...options, endpoints: false, queries: false, everyAddress: false });
  const among = protocolsIn(plan);
  const givenDomain = options.domain === undefined ? undefined : readDomain(options.domain);
  const observedAt = formatTime(Date.now());
  const reports: Report[] = [];
  for (const input of [inputs].flat()) {
    const [name, bytes] =
      typeof input === 'string' ? [input, readBytes(input)] : [input.name, Buffer.from(input.content)];
    for (const { protocol, given, domain } of await identify(name, bytes, among)) {
      const run = { observedAt, ...plan, profiles: [protocol.id] };
      const target = { name, host: givenDomain ?? domain ?? '' };
      const assessment = await assess(target, offlineIo(Date.parse(observedAt)), run, suite, given);
      const evidence = { seed: '', dns: [], http: [], certificates: {} };
      reports.push(reportOf({ kind: 'lint', target: name, suite, run }, assessment, evidence));
    }
  }
  return reports;
}
