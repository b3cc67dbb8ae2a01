// Writes this release's signed report, badge and status list, which every later release must still verify.
// Run `npm run build` first. The key is thrown away, so the samples of a published release can never be made again.
import { audit } from '../dist/audit/auditor.js';
import { prettyJson, writeAtomically } from '../dist/files.js';
import { STATUS_LIST } from '../dist/irreplaceable.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';
import { packagePath, TOOL } from '../dist/package.js';
import { createSigner, generateKey, issueBadges, signReport } from '../dist/trust/index.js';

const lab = await startLab({ scenarios: loadScenarios().filter(({ name }) => name === 'trust-attested') });
const report = await audit('trust-attested.test', lab.options).finally(() => lab.close());

const signer = createSigner(generateKey());
const signed = signReport(report, signer);
const { badges, statusList, refusals } = await issueBadges(signed, {
  signer,
  reportUrl: `https://trust-auditor.test/${TOOL.version}/report.json`,
  statusUrl: `https://trust-auditor.test/${TOOL.version}/status.json`,
  staging: true,
});
if (badges.length === 0) throw new Error(`no badge was issued: ${refusals.join('; ')}`);

for (const [name, value] of Object.entries({ report: signed, badge: badges[0].badge, status: statusList })) {
  await writeAtomically(packagePath(`src/trust/released/${TOOL.version}/${name}.json`), prettyJson(value), STATUS_LIST);
}
