// Measures `assay report` and `assay search` on a large crawl: node bench/site.mjs [--rows N] [--publishers N] [--agents N] [--keep DIR]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { crawl } from '../dist/crawl/crawl.js';
import { loadScenarios, startLab } from '../dist/lab/lab.js';
import { digestOf } from '../dist/store/digest.js';
import { openForWriting } from '../dist/store/file.js';
import { refreshAllListings } from '../dist/store/listings.js';
import { deleteDetails, storeOutcomes } from '../dist/store/results.js';
import { statementsOf } from '../dist/store/statements.js';

const text = (value) => ({ type: 'string', default: value });
const { values } = parseArgs({
  options: { rows: text('1000000'), publishers: text('5000'), agents: text('10'), crawls: text('3'), keep: text('') },
});
const [rows, publishers, agents, crawls] = [values.rows, values.publishers, values.agents, values.crawls].map(Number);
const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const MOST_MEGABYTES = 500;

/** A fixed, well-mixed number in [0, 1) for each pair of integers. */
function chance(index, salt) {
  const value = Math.sin(index * 12.9898 + salt * 78.233) * 43758.5453;
  return value - Math.floor(value);
}
const skewed = (items, value) => items[Math.floor(value ** 3 * items.length)];
const nameOf = (index) => `site-${index}.test`;

/** Real reports, from a crawl of the lab's quick scenarios. */
async function crawlLab(db) {
  const lab = await startLab({
    scenarios: loadScenarios().filter(({ name }) => /^(agentroot|duadp|node|trust)-/.test(name)),
  });
  const names = lab.scenarios.filter(({ options }) => !options?.timeout && !options?.lint).map(({ domain }) => domain);
  await crawl(names, { db, ...lab.options, depth: 0, retries: 0, concurrency: 8, rate: 0, ipRate: 0 });
  await lab.close();
}

const WORDS = Array.from({ length: 20_000 }, (_, index) => `${(index * 7919 + 50_000).toString(36)}o`);

/** Copies of a real entry. Each has twenty made-up words and three capabilities, of which some are far commoner. */
function agentsLike(agent, index) {
  return Array.from({ length: agents }, (_, own) => {
    const words = Array.from({ length: 23 }, (_, salt) => skewed(WORDS, chance(index * agents + own, 20 + salt)));
    const name = `agent-${index}-${own}`;
    const text = { description: words.slice(3).join(' '), capabilities: words.slice(0, 3) };
    return { ...agent, ...text, name, title: name, identity: name, endpoint: `https://${nameOf(index)}/${name}` };
  });
}

/** A copy of a real report under another name. A tenth link to others, mostly to the first few. */
function reportFor(templates, index, round) {
  const changes = chance(index, round + 10) < 0.05 ? round : 0;
  const pool = chance(index, 1 + changes * 100) < 0.6 ? templates.pass : templates.other;
  const template = skewed(pool, chance(index, 2));
  const report = JSON.parse(template.json.replaceAll(template.name, nameOf(index)));
  report.agents = agentsLike(report.agents[0], index);
  const others = chance(index, 3) < 0.1 || index < 30 ? [4, 5].map((salt) => chance(index, salt)) : [];
  for (const profile of report.profiles) profile.links = [];
  report.profiles.find(({ state }) => state).links = others.map((value) => {
    const target = nameOf(value > 0.9 ? index + publishers : Math.floor(value ** 4 * publishers));
    return { kind: 'peer', target, declared: target };
  });
  return report;
}

/** Adds crawls in which the publishers grow to their full number. Results go through the crawler's own store. */
function enlarge(path) {
  const { db, close } = openForWriting(path);
  const sql = statementsOf(db);
  const stored = sql('SELECT name, verdict, json_gzip FROM reports JOIN targets ON id = target ORDER BY name').all();
  const real = stored
    .map(({ name, verdict, json_gzip }) => ({ name, verdict, json: gunzipSync(json_gzip).toString() }))
    .filter(({ name, json }) => !name.includes('/') && json.length < 200_000 && JSON.parse(json).agents.length > 0)
    .sort((a, b) => chance(a.json.length, 0) - chance(b.json.length, 0));
  const templates = {
    pass: real.filter((one) => one.verdict === 'pass'),
    other: real.filter((one) => one.verdict !== 'pass'),
  };
  const [first] = sql('SELECT * FROM crawls').all();
  const { profiles } = JSON.parse(first.settings).run;
  for (const target of sql('SELECT id FROM targets').pluck().all()) deleteDetails(sql, target);
  refreshAllListings(sql);
  db.exec('DELETE FROM targets; DELETE FROM crawls; DELETE FROM schedule');
  const addCrawl = db.transaction((id) => {
    const time = new Date(Date.parse(first.started_at) - (crawls - id) * 30 * 86_400_000)
      .toISOString()
      .replace(/\.\d+/, '');
    sql(
      `INSERT INTO crawls (id, method, settings, tool_version, suite_version, suite_digest, started_at, finished_at, targets)
       VALUES (@id, @method, @settings, @tool_version, @suite_version, @suite_digest, @time, @time, @rows)`,
    ).run({ ...first, id, time, rows });
    sql('INSERT OR IGNORE INTO checks SELECT ?, id, profile, level, title, fix FROM checks WHERE crawl = 1').run(id);
    for (let index = 0; index < rows; index++) {
      const name = nameOf(index);
      const row = sql("INSERT INTO targets (crawl, name, source, depth) VALUES (?, ?, 'list', 0)").run(id, name);
      const [verdict, reason] = [
        [0.002, 'excluded', 'robots-disallow'],
        [0.012, 'inconclusive', 'dns-unanswered'],
        [0.15, 'absent', 'timeout'],
        [1, 'absent', 'not-found'],
      ]
        .find(([below]) => chance(index, 6) < below)
        .slice(1);
      const isPublisher = index < publishers * 0.85 ** (crawls - id);
      const report = isPublisher && reportFor(templates, index, id);
      const published = report && { entries: report.agents.map((agent) => JSON.stringify(agent)), documents: [] };
      const outcome = report ? digestOf(report, published) : { verdict, reason, at: Date.now() };
      const claim = { id: Number(row.lastInsertRowid), name, attempts: 0, verdict: null };
      storeOutcomes(sql, id, profiles, [[claim, { ...outcome, retryAfter: undefined }]]);
    }
  });
  for (let id = 1; id <= crawls; id++) addCrawl(id);
  close();
}

/** Runs the command line in a process of its own, which reports its peak resident memory and CPU time as it exits. */
function measure(...args) {
  const hook = 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
  const started = performance.now();
  const run = spawnSync(process.execPath, ['--import', `data:text/javascript,${hook}`, MAIN, ...args], {
    encoding: 'utf8',
  });
  if (run.status !== 0) throw new Error(run.stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(run.stderr.trim().split('\n').at(-1));
  const megabytes = Math.round((maxRSS * 1024) / 1e6);
  const seconds = [(performance.now() - started) / 1000, (userCPUTime + systemCPUTime) / 1e6].map((value) =>
    value.toFixed(1),
  );
  console.log(`${args[0]}: peak ${megabytes} MB, ${seconds[0]} s, ${seconds[1]} s of CPU`);
  return megabytes;
}

/** Opened from a file. */
async function measurePages(out) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    chromiumSandbox: process.getuid() !== 0,
    args: ['--disable-background-networking', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND'],
  });
  try {
    const page = await browser.newPage();
    const timed = async (action) => {
      const started = performance.now();
      await action();
      return Math.round(performance.now() - started);
    };
    let bytes = 0;
    page.on('request', (request) => {
      if (request.url().includes('/search/')) bytes += statSync(fileURLToPath(request.url())).size;
    });
    const step = async (label, action) => {
      bytes = 0;
      const time = await timed(action);
      console.log(`Chromium: ${label}: ${time} ms, ${Math.round(bytes / 1e3)} kB of search data`);
    };
    const search = (label, action) =>
      step(label, async () => {
        await action();
        await page.waitForFunction(() => document.querySelector('#finder[aria-busy=false]'));
      }).then(async () => console.log(`  ${await page.textContent('.count')}`));
    const open = (file) => page.goto(`${pathToFileURL(out)}/${file}`);
    await step('front page', () => open('index.html'));
    await search('all agents', () => open('agents.html?failed=1'));
    await search('the commonest word', () => page.fill('[name=q]', WORDS[0]));
    await search('a rare word', () => page.fill('[name=q]', WORDS.at(-1)));
    await search('a link to a domain', () => open(`publishers.html?q=${nameOf(publishers - 1)}`));
  } finally {
    await browser.close();
  }
}

const folder = values.keep || mkdtempSync(join(tmpdir(), 'assay-bench-'));
const [db, out] = [join(folder, 'crawl.db'), join(folder, 'site')];
try {
  mkdirSync(folder, { recursive: true });
  if (!statSync(db, { throwIfNoEntry: false })) {
    await crawlLab(db);
    enlarge(db);
  }
  console.log(
    `${rows} rows, ${publishers} publishers of ${agents} agents, ${crawls} crawls; Node ${process.version}, ${cpus()[0].model}`,
  );
  const peak = measure('report', '--out', out, '--db', db);
  measure('search', WORDS[0], '--db', db);
  const files = readdirSync(out, { recursive: true }).map((file) => [file, statSync(join(out, file)).size]);
  const kilobytes = (pattern) =>
    Math.round(files.reduce((all, [file, size]) => all + (pattern.test(file) ? size : 0), 0) / 1e3);
  console.log(`front page ${kilobytes(/^index|^assets/)} kB with its styles and script`);
  console.log(`search data ${kilobytes(/^search/)} kB, downloads ${kilobytes(/^data/)} kB, all ${kilobytes(/./)} kB`);
  await measurePages(out);
  process.exitCode = Number(peak >= MOST_MEGABYTES);
} finally {
  if (!values.keep) rmSync(folder, { recursive: true });
}
