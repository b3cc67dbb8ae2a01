// Writes src/store/released/schema-N.db.gz, and the exports that it must always give. Run once for each schema.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { crawl } from '../dist/crawl/crawl.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';
import { exportText } from '../dist/store/export.js';
import { readCrawls } from '../dist/store/reader.js';
import { MIGRATIONS } from '../dist/store/schema.js';

const stem = `src/store/released/schema-${MIGRATIONS.length}`;
if (existsSync(`${stem}.db.gz`) && !process.argv.includes('--force')) {
  console.error(`${stem}.db.gz exists. If that schema was never released, give --force.`);
  process.exit(2);
}

const listed = ['agentroot-good', 'agentroot-broken', 'duadp-hub'];
const served = [...listed, 'duadp-spoke', 'duadp-url-unverified'];
const lab = await startLab({ scenarios: loadScenarios().filter(({ name }) => served.includes(name)) });
const dir = mkdtempSync(join(tmpdir(), 'assay-released-'));
try {
  const options = { ...lab.options, db: join(dir, 'crawl.db'), depth: 1, exclude: ['shy.test'] };
  const list = [...listed.map((name) => lab.site(name).domain), 'nothing.test', 'shy.test'];
  await crawl(list, options);
  lab.site('agentroot-broken').setRecords('_agentroot TXT', null);
  await crawl(list, { ...options, again: true, dnsOnly: true });
  mkdirSync('src/store/released', { recursive: true });
  writeFileSync(`${stem}.db.gz`, gzipSync(readFileSync(options.db)));
  await readCrawls(options.db, (reader) => {
    for (const format of ['jsonl', 'csv']) {
      writeFileSync(`${stem}.${format}`, [...exportText(reader, reader.crawl(), format)].join(''));
    }
  });
} finally {
  await lab.close();
  rmSync(dir, { recursive: true });
}
