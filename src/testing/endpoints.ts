import { onTestFinished } from 'vitest';
import type { AuditOptions } from '../audit/options.js';
import { loadScenarios, startLab } from '../lab/lab.js';
import { auditScenario } from './scenarios.js';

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
  const lab = await startLab({ scenarios: [scenario] });
  onTestFinished(() => lab.close());
  const audit = (options?: AuditOptions) => auditScenario(lab, 'probed', { endpoints: true, ...options });
  return { lab, site: lab.site('probed'), audit };
}

export function outcomesOf({ results }): Record<string, string> {
  return Object.fromEntries(results.map(({ check, outcome }) => [check, outcome]));
}
