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

/** An MCP record that declares these tools. */
export function mcpRecord(path = '/mcp', names?: string[], transport = 'streamable-http') {
  const tools = names?.map((name) => ({ name, description: 'A tool.' }));
  return { type: 'mcp', transport, endpoint: `https://probed.test${path}`, ...(tools && { tools }) };
}

/**
 * Publishes a record for each case, at a URL of its own that `reply` answers with the case's value.
 * Gives each case with the checks that warn of it, and with what `isRefused` says of its value.
 */
export async function judgeCases(cases, record: object, reply, isRefused) {
  const urls = Array.from({ length: LIMITS.endpointsProbed }, (_, slot) => `https://probed.test/case/${slot}/it.json`);
  const { site, audit } = await publish(urls.map((endpoint) => ({ ...record, endpoint })));
  const judged: { name: string; refused: boolean; warnings: string[] }[] = [];
  const caseAt = (url: URL) => cases[judged.length + Number(url.pathname.split('/')[2])] ?? cases[0];
  site.handle('/case/*', ({ url, body }) => reply(caseAt(url).value, body));
  while (judged.length < cases.length) {
    const rows = (await audit()).results.filter(({ profile }) => profile === 'endpoints');
    const broken = rows.find(({ outcome, omitted }) => outcome === 'error' || omitted);
    if (broken) throw new Error(`${broken.check} did not report on every case: ${broken.findings[0]?.message}`);
    const warning = rows.filter(({ level, outcome }) => level === 'should' && outcome === 'fail');
    for (const url of urls.slice(0, cases.length - judged.length)) {
      const { value, ...about } = cases[judged.length];
      const own = warning.filter(({ findings }) => findings.some(({ subject }) => subject.startsWith(url)));
      judged.push({ ...about, refused: await isRefused(value), warnings: own.map(({ check }) => check) });
    }
  }
  return judged;
}
