// Writes reports/samples, and the picture in the docs, from real runs against the lab. It needs a build, and Chromium.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeAtomically } from '../dist/base/files.js';
import { packagePath } from '../dist/base/package.js';
import { audit } from '../dist/index.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';
import { FORMATS } from '../dist/render/formats.js';
import { gate } from '../dist/render/gate/gate.js';

const sample = (name) => packagePath(`reports/samples/${name}`);
rmSync(sample(''), { recursive: true, force: true });

const publisher = {
  name: 'harbour',
  base: 'trust-badged',
  dns: { '_agentroot TXT': '"v=ar1 manifest=https://{domain}/.well-known/agentroot.json"' },
  http: {
    '/.well-known/agentroot.json': {
      json: {
        domain: '{domain}',
        records: [
          {
            type: 'mcp',
            id: 'glossary',
            name: 'Glossary',
            description: 'Looks up shipping terms in twelve languages.',
            endpoint: 'https://{domain}/mcp',
            transport: 'websocket',
          },
        ],
      },
    },
  },
};

const auditor = loadScenarios().filter(({ name }) => name === 'trust-auditor');
const lab = await startLab({ scenarios: [publisher, ...auditor] });
const { target, options } = lab.site(publisher.name);
const report = await audit(target, { ...lab.options, ...options, endpoints: false, queries: false }).finally(lab.close);

for (const { extensions, load } of Object.values(FORMATS)) {
  await writeAtomically(sample(`audit${extensions[0]}`), (await load())([gate(report)], {}));
}

const demo = mkdtempSync(join(tmpdir(), 'assay-samples-'));
function assay(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [packagePath('dist/cli/main.js'), ...args], {
    cwd: demo,
    encoding: 'utf8',
  });
  // Exit 1 is a verdict, not an error.
  if (status > 1) throw new Error(stderr);
  return stdout;
}
assay('demo', '--out', '.');
const badge = 'audits/badges/harbour.test/duadp/translator';
const signed = JSON.parse(readFileSync(join(demo, `${badge}.json`), 'utf8')).evidence[0].id.replace(
  /^https:..[^/]+/,
  'audits',
);
assay('report', '--db', 'crawl.db', '--out', sample('site'), '--no-evidence');
await writeAtomically(sample('verification.json'), assay('verify', signed, '--format', 'json'));
cpSync(sample('audit.json'), join(demo, 'later.json'));
await writeAtomically(sample('diff.json'), assay('diff', 'harbour.json', 'later.json', '--format', 'json'));
const copies = {
  [signed]: 'signed-report.json',
  [`${badge}.json`]: 'badge.json',
  [`${badge}.svg`]: 'badge.svg',
};
for (const [source, name] of Object.entries(copies)) cpSync(join(demo, source), sample(name));
rmSync(demo, { recursive: true });

const browser = ['--headless', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
const sandbox = process.getuid() === 0 ? ['--no-sandbox'] : [];
const picture = [
  '--hide-scrollbars',
  '--window-size=1100,1500',
  `--screenshot=${packagePath('docs/audit-report.png')}`,
];
execFileSync(process.env.CHROMIUM ?? 'chromium', [...browser, ...sandbox, ...picture, sample('audit.html')], {
  stdio: 'ignore',
});
