// Writes reports/samples and the README's picture from a run of the demo. It needs Chromium.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gate } from '../dist/ci/gate.js';
import { FORMATS } from '../dist/render/formats.js';

const samples = resolve('reports/samples');
const demo = mkdtempSync(join(tmpdir(), 'assay-samples-'));
const main = resolve('dist/cli/main.js');

/** Exit 1 is a verdict here, not an error. */
function assay(line) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [main, ...line.split(' ')], {
    cwd: demo,
    encoding: 'utf8',
  });
  if (status > 1) throw new Error(stderr);
  return stdout;
}

assay('demo --out .');
assay('report --db crawl.db --out lean-site --no-evidence');
rmSync(samples, { recursive: true, force: true });
const copies = {
  'pass.html': 'harbour.html',
  'fail.html': 'broken.html',
  'report.json': 'broken.json',
  'signed-report.json': 'signed.json',
  'badge.json': 'badges/translator.json',
  'badge.svg': 'badges/translator.svg',
  site: 'lean-site',
};
for (const [name, source] of Object.entries(copies))
  cpSync(join(demo, source), join(samples, name), { recursive: true });

const failing = [gate(JSON.parse(readFileSync(join(demo, 'broken.json'), 'utf8')))];
for (const [format, extension] of Object.entries({ text: 'txt', markdown: 'md', junit: 'xml', sarif: 'sarif' })) {
  writeFileSync(join(samples, `report.${extension}`), (await FORMATS[format].load())(failing, {}));
}
writeFileSync(join(samples, 'verification.json'), assay('verify signed.json --format json'));
writeFileSync(join(samples, 'diff.json'), assay('diff harbour.json harbour.json --format json'));

const offline = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
const sandbox = process.getuid() === 0 ? ['--no-sandbox'] : [];
const picture = ['--hide-scrollbars', '--window-size=1100,1040', `--screenshot=${resolve('docs/report.png')}`];
execFileSync(
  process.env.CHROMIUM ?? 'chromium',
  ['--headless', ...sandbox, ...offline, ...picture, join(samples, 'pass.html')],
  { stdio: 'ignore' },
);
rmSync(demo, { recursive: true });
