// Writes what this release signs about sound publishers, and the rows that it writes. Every later release must still
// verify both. Run `npm run build` first. The keys are thrown away, so a published release's samples cannot be made again.
import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { suiteFor } from '../dist/audit/suite.js';
import { packagePath, TOOL } from '../dist/base/package.js';
import { audit, createSigner, generateKey, issueBadges, revokeBadges, signReport } from '../dist/index.js';
import { nodeOn } from '../dist/lab/duadp-node/node.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';

/** Scenarios, each with the route that lists its entries. A node keeps its own. */
const PUBLISHERS = {
  'agentroot-live': '/.well-known/agentroot.json',
  'trust-attested': 'agents/.well-known/ossa-agents.json',
  'mesh-tiers': 'agents/.well-known/ossa-agents.json',
  'sample-mesh-canary': 'agents/.well-known/ossa-agents.json',
  'node-good': undefined,
  'node-writable': undefined,
  'mesh-node-good': undefined,
};

function show({ badge, snippet }, site, route) {
  const { name } = badge.credentialSubject;
  if (route) {
    const { agents, records } = site.json(route);
    const entry = (agents ?? records).find((one) => (one.id ?? one.name) === name);
    return Object.assign(entry, snippet);
  }
  const node = nodeOn(site);
  const resource = Object.values(node.resources)
    .flat()
    .find(({ metadata }) => metadata.name === name);
  return Object.assign(resource, node.signers.get(name)({ ...resource, ...snippet }));
}

/** A first audit and its badges; then the audit that finds one of them published, as a renewal would. */
async function sampleOf(lab, name) {
  const site = lab.site(name);
  const signer = createSigner(generateKey());
  const connectTo = [...(site.options.connectTo ?? []), ...lab.options.connectTo];
  const options = { ...lab.options, ...site.options, connectTo, endpoints: true, queries: true };
  const folder = `https://trust-auditor.test/${TOOL.version}/${name}`;
  const places = { reportUrl: `${folder}/report.json`, statusUrl: `${folder}/status.json` };
  const report = signReport(await audit(site.target, options), signer);
  const { badges, statusList, refusals } = await issueBadges(report, { signer, ...places, staging: true });
  if (badges.length === 0) throw new Error(`${name} earned no badge: ${refusals.join('; ')}`);

  lab.site('trust-auditor').setRoute(places.reportUrl, { json: report });
  lab.site('trust-auditor').setRoute(places.statusUrl, { json: statusList });
  show(badges[0], site, PUBLISHERS[name]);
  const { canary, canaryCert, canaryKey, canaryListen, allowWrites, ...plain } = options;
  const renewal = signReport(await audit(site.target, { ...plain, auditor: [signer.did] }), signer);
  if (!renewal.agents.some(({ provenTier }) => provenTier === 'audited')) throw new Error(`${name} is not audited`);
  const revoked = revokeBadges([badges[0].badge], { signer, statusList });
  return { report, badges: badges.map(({ badge }) => badge), statusList, revoked, renewal };
}

const all = loadScenarios();
const attested = { name: 'sample-mesh-canary', about: 'A sample.', base: 'mesh-canary-good', with: { attest: {} } };
const isPlain = (scenario) => !scenario || (!scenario.with && isPlain(scenario.base));
const lab = await startLab({ scenarios: [...all.filter((one) => one.name in PUBLISHERS || isPlain(one)), attested] });
const folder = packagePath(`src/badges/released/${TOOL.version}`);
mkdirSync(folder, { recursive: true });
try {
  for (const name of Object.keys(PUBLISHERS)) {
    writeFileSync(`${folder}/${name}.json.gz`, gzipSync(JSON.stringify(await sampleOf(lab, name)), { level: 9 }));
  }
} finally {
  await lab.close();
}

const { digest, checks } = await suiteFor();
const rows = checks.map(({ id, level, forBadge = true }) => [
  id,
  level === 'must' && !forBadge ? 'must-not-for-badge' : level,
]);
mkdirSync(packagePath('suites/released'), { recursive: true });
writeFileSync(
  packagePath(`suites/released/${TOOL.version}.json`),
  `${JSON.stringify({ digest, rows: Object.fromEntries(rows) }, null, 2)}\n`,
);
