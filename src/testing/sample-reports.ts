import type { AuditOptions } from '../audit/options.js';
import { readText } from '../base/files.js';
import { packagePath } from '../base/package.js';
import { createAjv } from '../engine/ajv.js';
import { type Lab, type Scenario, startLab } from '../lab/lab.js';
import type { Report } from '../model/report.js';
import { auditScenario, labOf } from './scenarios.js';

/** The errors of a value under one of the schemas in `reports/`. */
export function schemaErrors(name: string, value: unknown): unknown[] {
  const read = (file: string): object => JSON.parse(readText(packagePath(`reports/${file}.schema.json`)));
  const validate = createAjv().addSchema(read('report'), 'report.schema.json').compile(read(name));
  return validate(value) ? [] : (validate.errors ?? []);
}

export const ZONE = '/.well-known/agentroot.json';

/** Text that would act in a terminal, a page, XML, Markdown, SARIF or a CI log. */
export const HOSTILE = [
  '</pre></title><script>alert(1)</script><img src=x onerror=alert(1)>',
  '" onmouseover="alert(1)" \'',
  ']]><injected/>&amp;\uffff',
  '\u001b[2J\u009b31m\u0007\u202e\r\n::error::x\n# injected\n',
  '`` | [x](https://evil.test/) ![y](https://evil.test/y) **b** @team ##[error] {0} \\',
];

/** Put together here, so that no scanner takes this file for a leak. */
export const SECRET = ['ghp', 'Zq7'.repeat(12)].join('_');

const record = (id: string, more: object = {}): object => ({
  type: 'agent',
  id,
  name: id,
  description: 'Answers questions.',
  endpoint: `https://{domain}/${id}`,
  protocol: 'a2a',
  capabilities: ['answer'],
  ...more,
});

const zone = (name: string, route: object, more: object = {}): Scenario =>
  ({ name, base: 'agentroot-good', http: { [ZONE]: route }, ...more }) as Scenario;

/** A publisher for each shape that a report can take. */
export const SAMPLES = [
  zone('passing', {}),
  zone('failing', { set: { '/domain': 'other.test', '/records/1/transport': 'websocket' } }, { dnssec: 'unsigned' }),
  zone('warned', {}, { dnssec: 'unsigned', tls: { '@': 'expiring' } }),
  zone('missing', { status: 404 }),
  zone('busy', { status: 503 }),
  { name: 'nothing', dns: { '_agentroot.www TXT': '"v=ar1 manifest=https://{domain}/zone.json"' } },
  zone('large', {
    set: { '/records': Array.from({ length: 1200 }, (_, n) => record(`Agent ${n}`, { endpoint: undefined })) },
  }),
  zone(
    'hostile',
    {
      headers: { 'x-note': HOSTILE[0] },
      set: {
        '/domain': HOSTILE[0],
        '/records': HOSTILE.map((text) => record(text, { type: text, endpoint: text })),
        '/subdomains': HOSTILE,
      },
    },
    { dns: { '_agentroot TXT': [`"v=ar1 manifest=https://{domain}${ZONE}"`, '"<script>alert(1)</script>\\027[2J"'] } },
  ),
  zone(
    'leaking',
    {
      body: JSON.stringify({ domain: '{domain}', records: [record('a', { description: SECRET }), record(SECRET)] })
        // A JSON escape hides the first from a search of the bytes.
        .replace('ghp_', '\\u0067hp_'),
    },
    {
      dns: {
        '_agentroot TXT': `"v=ar1 manifest=https://{domain}${ZONE} key=${SECRET.slice(0, 9)}" "${SECRET.slice(9)}"`,
      },
    },
  ),
] as Scenario[];

export interface Samples {
  lab: Lab;
  /** Audits a sample, with no probes of its endpoints. */
  report(name: string, options?: AuditOptions): Promise<Report>;
  /** What `assay check` needs to do the same. */
  flags: string[];
}

/** Audits a publisher of two agents, `a` and `b`, after changing its zone file's route. All have one target. */
export async function reportAfter(change: object, options?: AuditOptions, more: object = {}): Promise<Report> {
  const base = zone('two-agents', { set: { '/records': [record('a'), record('b')] } });
  const lab = await startLab({ scenarios: [zone('changing', change, { base, ...more })] });
  return auditScenario(lab, 'changing', options).finally(() => lab.close());
}

export async function serveSamples(more: Scenario[] = []): Promise<Samples> {
  const lab = await labOf([...SAMPLES, ...more]);
  return {
    lab,
    report: (name, options) => auditScenario(lab, name, options),
    flags: [...lab.flags, '--no-endpoints', '--no-queries'],
  };
}
