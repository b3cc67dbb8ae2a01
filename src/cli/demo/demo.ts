import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { fileError } from '../../base/files.js';
import { packagePath } from '../../base/package.js';
import { REGISTRY } from '../../lab/extras/attest.js';
import { type Lab, loadScenarios, startLab } from '../../lab/lab.js';
import { serveFolder } from '../../lab/serve-folder.js';
import { aligned, painter, terminalOf } from '../../render/terminal.js';
import { openSqlite } from '../../store/sqlite.js';
import { EXIT, stopOnSignal } from '../exit.js';

const LISTED = [
  ...[
    'demo-harbour',
    'agentroot-live',
    'agentroot-broken',
    'agentroot-parent',
    'agentroot-inline',
    'agentroot-unsigned',
  ],
  ...['agentroot-app-shell', 'agentroot-expiring-certificate', 'agentroot-dead-server', 'duadp-muddled-peers'],
  ...['duadp-txt-overclaims', 'node-good', 'nothing-published', 'nothing-but-html', 'nothing-but-wildcard'],
];
const BEHIND_THEM = [
  ...['duadp-hub', 'duadp-spoke', 'duadp-bad-agents', 'duadp-url-unverified', 'duadp-good', 'duadp-not-found'],
  ...['agentroot-child', 'agentroot-good', 'trust-auditor'],
];

const RESULTS = {
  'harbour.html': 'the audit that passed',
  'broken.html': 'the audit that failed',
  'site/index.html': 'the ecosystem report',
  'audits/index.html': "the auditor's site, with the badge, its page and the signed report",
  'crawl.db': 'the crawl, for `assay search` and `assay export`',
};
const WRITTEN = [
  ...Object.keys(RESULTS),
  'harbour.json',
  'broken.json',
  'domains.txt',
  'auditor.key',
  'site',
  'audits',
  // What the demo of 0.1.0 left.
  'badges',
  'signed.json',
  'crawl.db-wal',
  'crawl.db-shm',
  'crawl.db-registry-lock',
];

const MARKER = '.assay-demo';
const AUDITOR_SITE = 'https://trust-auditor.test';
const BADGE_URL = `${AUDITOR_SITE}/badges/harbour.test/duadp/translator.json`;
const paint = painter(terminalOf(process.stdout));

/** Makes the folder, or clears what an earlier demo wrote in it. Anything else there is left alone. */
function prepareFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    if (readdirSync(folder).length > 0 && !existsSync(join(folder, MARKER))) {
      throw new UsageError(`${folder} holds files that the demo did not write; give another --out`);
    }
    writeFileSync(join(folder, MARKER), '');
    for (const name of WRITTEN) rmSync(join(folder, name), { recursive: true, force: true });
  } catch (error) {
    throw error instanceof UsageError ? error : fileError('write', folder, error);
  }
}

function heading(text: string): void {
  console.log(`\n${paint(`== ${text}`, 'bold', 'cyan')}`);
}

/** Runs the real command line in the folder, as a user would, and gives what it printed. `$LAB` stands for the lab's flags. */
function commandLine(lab: Lab, cwd: string): (line: string, expectedExit?: number) => Promise<string> {
  return async (line, expectedExit = 0) => {
    console.log(`\n${paint(`$ assay ${line}`, 'bold')}`);
    const words = line.split(' ').flatMap((word) => (word === '$LAB' ? lab.flags : word));
    const env = { ...process.env, ASSAY_HEADER: '' };
    const isShownOnly = !line.startsWith('keygen');
    const child = spawn(process.execPath, [packagePath('dist/cli/main.js'), ...words], {
      cwd,
      env,
      stdio: ['ignore', isShownOnly ? 'inherit' : 'pipe', 'inherit'],
    });
    let printed = '';
    child.stdout?.on('data', (chunk) => {
      printed += chunk;
      process.stdout.write(chunk);
    });
    const [code] = await once(child, 'close');
    if (code === EXIT.usage) throw new UsageError('the demo cannot go on, for the reason above');
    if (code !== expectedExit) throw new Error(`that command should exit ${expectedExit}, and it exited ${code}`);
    return printed.trim();
  };
}

/** It gives the auditor's DID. */
async function tour(lab: Lab, folder: string): Promise<string> {
  const assay = commandLine(lab, folder);

  heading('Audit a sound publisher');
  await assay('check harbour.test --format text --format json=harbour.json --format html=harbour.html $LAB');

  heading('Audit a broken one');
  await assay('check agentroot-broken.test --format text --format json=broken.json --format html=broken.html $LAB', 1);

  heading('Crawl a list of domains, and the federation behind them');
  writeFileSync(join(folder, 'domains.txt'), LISTED.map((name) => `${lab.site(name).domain}\n`).join(''));
  await assay('crawl domains.txt --db crawl.db --retries 0 $LAB');
  await assay('search --db crawl.db --capability translate --limit 2');
  await assay('report --db crawl.db --out site');

  heading('As an auditor, certify the first publisher into a static site, which the lab serves');
  const auditor = await assay('keygen --out auditor.key');
  serveFolder(lab.site('trust-auditor'), join(folder, 'audits'));
  await assay(`certify harbour.test --key auditor.key --site audits --url ${AUDITOR_SITE} --staging $LAB`);

  heading('The publisher adds those lines. As a stranger, verify its badge');
  const [translator] = lab.site('demo-harbour').json<{ agents: [{ trust: object }] }>(REGISTRY).agents;
  Object.assign(translator, { trust_badge: BADGE_URL, trust: { ...translator.trust, level: 'audited' } });
  await assay(`verify ${BADGE_URL} --auditor ${auditor} $LAB`);

  heading('As the auditor, watch every client, as cron would');
  await assay('certify --key auditor.key --site audits --revoke-failed $LAB');
  await assay('badge list --site audits');

  heading('Written');
  const rows = Object.entries(RESULTS).map(([name, what]) => [join(folder, name), what]);
  for (const row of aligned(rows)) console.log(`  ${row.join('  ')}`);
  return auditor;
}

async function serveCrawl(lab: Lab, folder: string, listen: string, auditor: string): Promise<void> {
  const { serve } = await import('../../server/serve.js');
  const stop = new AbortController();
  const stopped = once(stop.signal, 'abort');
  stopOnSignal(stop);
  const db = join(folder, 'crawl.db');
  const { address, close } = await serve({ ...lab.options, db, listen, auditor: [auditor], logLevel: 'error' });
  // The crawl saw it before it had its badge.
  await fetch(`${address}/check`, { method: 'POST', body: new URLSearchParams({ domain: 'harbour.test' }) });
  heading(`The registry is at ${address}, until Ctrl-C`);
  console.log(`  Test a domain, such as agentroot-good.test, search for "translate", or verify ${BADGE_URL}`);
  await stopped;
  await close();
}

/** A tour of the commands against the lab. Nothing leaves this machine. */
export async function runDemo(folder: string, listen?: string): Promise<void> {
  // The crawl needs SQLite, and it is better to hear of that before the tour than half way through.
  openSqlite(':memory:').close();
  prepareFolder(folder);
  console.log('The lab is serving DNS and HTTPS on loopback. $LAB stands for the flags that lead to it.');
  const served = new Set([...LISTED, ...BEHIND_THEM]);
  const lab = await startLab({ scenarios: loadScenarios().filter(({ name }) => served.has(name)), keepRequests: 0 });
  try {
    const auditor = await tour(lab, folder);
    if (listen === undefined) console.log('\nWith --serve, the demo goes on to serve this crawl as a registry.');
    else await serveCrawl(lab, folder, listen, auditor);
  } finally {
    await lab.close();
  }
}
