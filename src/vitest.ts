import { beforeAll, describe, type TestContext, test } from 'vitest';
import { Auditor, audit } from './audit/auditor.js';
import type { AuditOptions } from './audit/options.js';
import { LIMITS } from './base/limits.js';
import { MINUTE } from './base/time.js';
import { distinct } from './base/values.js';
import { selectChecks } from './engine/selection.js';
import { AUDIT_OPTIONS, requireKnown } from './library/known-options.js';
import type { Tier } from './model/tiers.js';
import type { NetworkOptions } from './net/options.js';
import { PROTOCOLS } from './protocols/index.js';
import { readBaseline } from './render/gate/baseline.js';
import { caseName, caseOf, overallCases, type TestCase } from './render/gate/cases.js';
import { type FailOn, type Gated, gate } from './render/gate/gate.js';

export interface ConformanceOptions extends AuditOptions {
  /** The weakest level at which a check fails its test. Default: `must`. Weaker ones are skipped, with their finding. */
  failOn?: FailOn;
  /** Fail when an agent claims this tier or a higher one, and does not prove this one. */
  minTier?: Tier;
  /** The path of a baseline of known failures. */
  baseline?: string;
  /** Called just before the audit, after enclosing `beforeAll` hooks: for ports that are not known sooner. */
  network?(): NetworkOptions | Promise<NetworkOptions>;
}

function conclude({ outcome, message, details }: TestCase, context: TestContext): void {
  if (outcome === 'passed') return;
  if (outcome === 'skipped') context.skip(message);
  const error = new Error([`${outcome === 'undecided' ? 'inconclusive: ' : ''}${message}`, ...details].join('\n'));
  // A stack would point into this package, and the fault is not here.
  error.stack = `${error.name}: ${error.message}`;
  throw error;
}

/** Declares a test for each check. The target is audited once, when the first of them is about to run. */
export function describeConformance(target: string, options: ConformanceOptions = {}): void {
  requireKnown('describeConformance', options, {
    ...AUDIT_OPTIONS,
    failOn: true,
    minTier: true,
    baseline: true,
    network: true,
  });
  const { failOn, minTier, baseline, network, ...auditOptions } = options;
  describe(target, async () => {
    const known = baseline === undefined ? [] : readBaseline(baseline);
    const { suite, plan } = await Auditor.create(auditOptions);
    const selected = selectChecks(suite.checks, plan.only, plan.skip);
    const isAsked = (profile: string): boolean =>
      plan.profiles.includes(profile) || PROTOCOLS.every(({ id }) => id !== profile);
    const checks = suite.checks.filter(({ id, profile }) => selected.has(id) && isAsked(profile));

    let gated: Gated;
    beforeAll(
      async () => {
        const late = requireKnown("describeConformance's network()", (await network?.()) ?? {}, AUDIT_OPTIONS);
        gated = gate(await audit(target, { ...auditOptions, ...late }), failOn, known, undefined, minTier);
      },
      LIMITS.auditSeconds * 1000 + MINUTE,
    );

    for (const [name, judge] of overallCases(minTier)) test(name, (context) => conclude(judge(gated), context));
    for (const profile of distinct(checks.map((check) => check.profile))) {
      describe(profile, () => {
        for (const { id, title } of checks.filter((check) => check.profile === profile)) {
          test(caseName({ check: id, title }), (context) => {
            const result = gated.report.results.find(({ check }) => check === id);
            return result ? conclude(caseOf(result, gated), context) : context.skip('not published');
          });
        }
      });
    }
  });
}
