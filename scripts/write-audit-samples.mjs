// Writes one audit of a lab publisher to reports/samples, in every format. Run `npm run build` first.
import { audit } from '../dist/audit/auditor.js';
import { gate } from '../dist/ci/gate.js';
import { writeAtomically } from '../dist/files.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';
import { packagePath } from '../dist/package.js';
import { FORMATS } from '../dist/render/formats.js';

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
  await writeAtomically(packagePath(`reports/samples/audit${extensions[0]}`), (await load())([gate(report)], {}));
}
