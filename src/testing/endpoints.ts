import type { AuditOptions } from '../audit/options.js';
import { LIMITS } from '../base/limits.js';
import { loadScenarios } from '../lab/lab.js';
import { auditScenario, labOf } from './scenarios.js';

/** A lab, closed when the test ends, in which `probed.test` publishes these AgentRoot records and routes. */
export async function publish(records: object[], http = {}, extras = {}) {
  const described = records.map((record, index) => ({
    id: `r${index}`,
    name: 'Probed',
    description: 'Probed.',
    ...record,
  }));
  const zone = { '/.well-known/agentroot.json': { set: { '/records': described } } };
  const base = loadScenarios().find(({ name }) => name === 'agentroot-good');
  const scenario = { name: 'probed', about: 'Probed.', base, http: { ...zone, ...http }, with: extras };
  const lab = await labOf([scenario]);
  const audit = (options?: AuditOptions) => auditScenario(lab, 'probed', { endpoints: true, ...options });
  return { lab, site: lab.site('probed'), audit };
}

export function outcomesOf({ results }): Record<string, string> {
  return Object.fromEntries(results.map(({ check, outcome }) => [check, outcome]));
}

/**
 * Publishes a record for each case, at a URL of its own, and gives the checks that warn of each.
 * `serve` gets the lab's site, and a function that finds the case of a request's URL.
 */
export async function warningsFor<T>(cases: T[], record: object, serve): Promise<string[][]> {
  const urls = Array.from({ length: LIMITS.endpointsProbed }, (_, slot) => `https://probed.test/case/${slot}/it.json`);
  const { site, audit } = await publish(urls.map((endpoint) => ({ ...record, endpoint })));
  const warnings: string[][] = [];
  serve(site, (url: URL) => cases[warnings.length + Number(url.pathname.split('/')[2])] ?? cases[0]);
  while (warnings.length < cases.length) {
    const { results } = await audit();
    const rows = results.filter(({ profile }) => profile === 'endpoints');
    const broken = rows.find(({ outcome, omitted }) => outcome === 'error' || omitted);
    if (broken) throw new Error(`${broken.check} did not report on every case: ${broken.findings[0]?.message}`);
    const warning = rows.filter(({ level, outcome }) => level === 'should' && outcome === 'fail');
    for (const url of urls.slice(0, cases.length - warnings.length)) {
      const own = warning.filter(({ findings }) => findings.some(({ subject }) => subject.startsWith(url)));
      warnings.push(own.map(({ check }) => check));
    }
  }
  return warnings;
}
