import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { parse } from 'csv-parse/sync';
import { parseHTML } from 'linkedom';
import { beforeAll, describe, expect, test } from 'vitest';
import { sha256 } from '../base/values.js';
import { clipped } from '../render/shown.js';
import { readCrawls } from '../store/reader.js';
import { assay, scratchDirectory, startAssay, workspace } from '../testing/cli.js';
import { crawlLab, crawlWorldTwice, startWorld } from '../testing/ecosystem.js';
import { closedAfterUse } from '../testing/lifetime.js';
import { type Figures, recount } from '../testing/recount.js';
import { HOSTILE, SECRET, schemaErrors } from '../testing/sample-reports.js';
import { labWith } from '../testing/scenarios.js';
import { pageOf } from './pages/layout.js';
import { ecosystemReport } from './report.js';
import type { EcosystemSummary } from './summary.js';

const home = scratchDirectory();
const [db, out] = [join(home, 'crawl.db'), join(home, 'site')];
const lab = closedAfterUse(await startWorld());
let summary: EcosystemSummary;

const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((file) => file.includes('.'));
const read = (file, folder = out) => readFileSync(join(folder, file), 'utf8');
const pageAt = (file, folder = out) => parseHTML(read(file, folder)).document;
const textOf = (file, folder = out) => pageAt(file, folder).body.textContent.replace(/\s+/g, ' ');
const exported = async (...flags) => (await assay(['export', '--db', db, ...flags])).stdout;

/** A site from a copy of the database, after `change` has run on it. */
async function siteAfter(change, options = {}) {
  const folder = scratchDirectory();
  copyFileSync(db, join(folder, 'copy.db'));
  new Sqlite(join(folder, 'copy.db')).exec(change).close();
  const built = await ecosystemReport({ db: join(folder, 'copy.db'), out: join(folder, 'site'), ...options });
  return { ...built, folder: join(folder, 'site') };
}

/** A site from new crawls of a list, one for each of the `settings`. */
async function siteOfCrawls(world, list, ...settings) {
  const folder = scratchDirectory();
  for (const more of settings) await crawlLab(world, join(folder, 'crawl.db'), list, more);
  return { ...(await ecosystemReport({ db: join(folder, 'crawl.db'), out: folder })), folder };
}

beforeAll(async () => {
  await crawlWorldTwice(lab, db);
  const run = await assay(['report', '--db', db, '--out', out]);
  expect(run).toMatchObject({ code: 0, stdout: `${join(out, 'index.html')}\n` });
  summary = JSON.parse(read('summary.json'));
});

describe('figures', () => {
  let expected: Figures;

  beforeAll(async () => {
    const texts = await Promise.all(['1', '2'].map((id) => exported('--crawl', id)));
    const checks = await readCrawls(db, (reader) => reader.checks(2));
    const crawls = texts.map((text) => text.match(/[^\n]+/g).map((line) => JSON.parse(line)));
    expected = recount(crawls, {
      from: summary.crawl.startedAt,
      required: new Set(checks.filter(({ level }) => level === 'must').map(({ id }) => id)),
      asShown: (name) => clipped(name, 80),
      pageOf,
    });
  });

  test('each equals a direct count from the export', () => {
    const marked = ['index.html', 'publishers.html'].flatMap((file) => [...pageAt(file).querySelectorAll('data')]);
    expect(marked.length).toBeGreaterThan(200);
    for (const element of marked) {
      const name = element.getAttribute('data-figure') ?? `%${element.getAttribute('data-share')}`;
      const value = expected.get(name);
      if (typeof value !== 'string') {
        expect(element.textContent, name).toBe(value?.toLocaleString('en-US'));
        continue;
      }
      const [part, whole] = value.split('/');
      expect(element.getAttribute('value'), name).toBe(value);
      expect(Math.abs(Number.parseFloat(element.textContent) - (100 * part) / whole), name).toBeLessThan(0.0501);
    }
  });

  test('no number escapes that count', () => {
    const page = pageAt('index.html');
    // Names, dates, settings and row labels are no figures; the charts have the next test.
    const others = 'data, time, svg, bdi, code, th[scope=row], section:has(#method), section:has(#data)';
    for (const element of page.querySelectorAll(others)) element.remove();
    expect(page.querySelector('main').textContent.replace(/#\d+|within 30 days/g, '')).not.toMatch(/\d/);
  });

  test('the charts say and draw the same', () => {
    const charts = [...pageAt('index.html').querySelectorAll('svg.chart')];
    const notes = charts.flatMap((chart) => [...chart.querySelectorAll('text')].map((text) => text.textContent));
    const note = (part, whole, word) => {
      const [some, all] = [expected.get(part), expected.get(whole)];
      return all ? `${Number(((100 * some) / all).toFixed(1))}% of ${all}${word}` : 'none';
    };
    const protocols = ['duadp', 'agentroot', 'duadp-node'];
    expect(notes.filter((text) => /^\d|^none/.test(text))).toEqual([
      note('population.listed.publishing', 'population.listed', ''),
      ...protocols.map((id) => note(`protocols.${id}.listed`, 'population.listed', '')),
      ...protocols.map((id) => note(`verdicts.${id}.pass`, `verdicts.${id}`, ' pass')),
      ...['self-declared', 'org-verified', 'audited'].map((tier) =>
        note(`tiers.${tier}.${tier}`, `tiers.${tier}`, ' hold'),
      ),
      ...protocols.map((id) => note(`dnssec.${id}.secure`, `dnssec.${id}`, ' secure')),
      ...[1, 2].map((id) => String(expected.get(`history.${id}.publishers`))),
    ]);
    const passBar = charts[1].querySelector('rect[fill="var(--fill-good)"]');
    expect(passBar.getAttribute('width') / 400).toBeCloseTo(
      expected.get('verdicts.duadp.pass') / expected.get('verdicts.duadp'),
    );
  });

  test('they are those of the world that was crawled', () => {
    expect(summary).toMatchObject({
      population: {
        listed: { publishing: 15, absent: 2, unreachable: 1, inconclusive: 1, excluded: 1 },
        discovered: { publishing: 2, absent: 1, unreachable: 0, inconclusive: 1, excluded: 0 },
        earlier: { publishing: 1 },
      },
      tiers: { 'org-verified': { 'org-verified': 1 }, audited: { 'self-declared': 1, audited: 1 } },
      federation: {
        links: { mutual: 2, oneWay: 5, subdomain: 1, dead: 1, undecided: 2, notCrawled: 1 },
        components: { count: 2, largest: 7 },
        cycles: { count: 1, largest: 3 },
      },
      caps: { depth: 1 },
      change: { since: 1, publishers: { started: 1, stopped: 1, regressed: 1, fixed: 1, firstSeen: 1, notSeen: 0 } },
    });
  });
});

describe('the summary and the downloads', () => {
  test('the summary fits its schema, and names each download by digest', async () => {
    expect(schemaErrors('crawl-summary', summary)).toEqual([]);
    expect(schemaErrors('crawl-summary', { ...summary, tiers: {} })).not.toEqual([]);
    expect(summary.downloads.map(({ file }) => file)).toEqual([
      'data/domains.csv',
      'data/domains.jsonl',
      'data/entries.csv',
      'data/changes.csv',
    ]);
    for (const download of summary.downloads) {
      const bytes = readFileSync(join(out, download.file));
      expect(download).toMatchObject({ sha256: sha256(bytes), bytes: bytes.length });
    }
    expect(read('data/domains.csv')).toBe(await exported('--format', 'csv'));
    expect(read('data/domains.jsonl')).toBe(await exported());
  });

  test('it can be signed and verified, and a changed figure is caught', async () => {
    const { cwd, run, write } = workspace();
    const did = (await run('keygen --out key')).stdout.trim();
    expect(await run('sign --key key --out signed.json', join(out, 'summary.json'))).toMatchObject({ code: 0 });
    const verify = (file) => run(`verify ${file} --auditor ${did}`, ...lab.flags);
    expect(await verify('signed.json')).toMatchObject({ code: 0, stdout: expect.stringContaining('Crawl summary') });
    const signed = JSON.parse(read('signed.json', cwd));
    expect(schemaErrors('crawl-summary', signed)).toEqual([]);
    signed.publishers.pass++;
    write('changed.json', signed);
    expect((await verify('changed.json')).code).toBe(1);
  });

  describe('with a signed summary in the site', () => {
    async function signedSite() {
      const { folder: cwd } = await siteAfter('');
      const run = (line) => assay(line.split(' '), { cwd });
      await run('keygen --out ../key');
      await run('sign summary.json --key ../key --out summary.signed.json');
      const verify = async (file = 'summary.signed.json') => {
        const { code, stdout } = await assay(['verify', file, '--format', 'json', ...lab.flags], { cwd });
        expect(schemaErrors('verification', JSON.parse(stdout))).toEqual([]);
        return { code, ...JSON.parse(stdout).answers.files };
      };
      return { cwd, run, verify };
    }

    test('a build with other figures sets it aside, and says so', async () => {
      const { cwd, run, verify } = await signedSite();
      const signed = read('summary.signed.json', cwd);
      await run('report --db ../copy.db --out . --title Other');
      expect(read('summary.signed.json', cwd)).toBe(signed);

      const { stderr } = await run('report --db ../copy.db --out . --crawl 1');
      const [, kept] = /summary.signed.json .* moved to (\S+);/.exec(stderr) ?? [];
      expect(existsSync(join(cwd, 'summary.signed.json'))).toBe(false);
      expect(read(kept, cwd)).toBe(signed);
      expect(await verify(kept)).toMatchObject({ code: 0, outcome: 'not-asked' });

      writeFileSync(join(cwd, 'summary.signed.json'), 'not ours');
      await run('report --db ../copy.db --out .');
      expect([read('summary.signed.json', cwd), read(kept, cwd)]).toEqual(['not ours', signed]);
    });

    test('verify compares the files beside it, and names those that are not there', async () => {
      const { cwd, verify } = await signedSite();
      expect(await verify()).toMatchObject({ code: 0, outcome: 'pass' });
      const naming = (file) => ({ message: expect.stringContaining(file) });
      for (const file of ['data/entries.csv', 'summary.json']) {
        writeFileSync(join(cwd, file), read(file, cwd).replace(/"pass": \d+|,fail,/, '"pass": 99'));
        expect(await verify()).toMatchObject({ code: 1, reason: 'file-differs', ...naming(file) });
        rmSync(join(cwd, file));
        expect(await verify()).toMatchObject({ code: 0, outcome: 'not-asked', ...naming(file) });
      }
    });

    test('verify reads nothing outside the site', async () => {
      const { cwd, run, verify } = await signedSite();
      const downloads = [{ file: '../key', sha256: sha256(read('../key', cwd)) }];
      writeFileSync(join(cwd, 'summary.json'), JSON.stringify({ ...summary, downloads }));
      await run('sign summary.json --key ../key --out summary.signed.json');
      expect(await verify()).toMatchObject({ outcome: 'not-asked', message: expect.stringContaining('../key') });
    });
  });

  test('long downloads are compressed, and the front page does not grow', async () => {
    const { folder, downloads, population } = await siteAfter(`
      WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
      INSERT INTO targets SELECT NULL, 2, 'd' || i || '.test', 'list', 0, 'absent', 'not-found', 0, 1 FROM n;
      UPDATE crawls SET targets = targets + 50000, absent = absent + 50000 WHERE id = 2`);
    const bytes = readFileSync(join(folder, 'data/domains.jsonl.gz'));
    expect(downloads[1]).toMatchObject({
      sha256: sha256(bytes),
      rows: gunzipSync(bytes).toString().split('\n').length - 1,
    });
    expect(population.listed.absent).toBe(50_002);
    expect(textOf('index.html', folder)).toContain('0.03% of listed domains publish');
    expect(read('index.html', folder).length).toBeLessThan(read('index.html').length * 1.1);
  });

  test('one database always gives the same bytes', async () => {
    expect(read('.assay-site.json', (await siteAfter('')).folder)).toBe(read('.assay-site.json'));
  });
});

describe("publishers' text", () => {
  test('stays text on every page, and every link leads to a file of the site or over HTTPS', () => {
    for (const file of filesIn(out).filter((name) => name.endsWith('.html'))) {
      const page = pageAt(file);
      expect(page.querySelector('img, injected, [onerror], [onmouseover], script:not([src]), style'), file).toBeNull();
      for (const element of page.querySelectorAll('[href], [src]')) {
        const url = element.getAttribute('href') ?? element.getAttribute('src');
        const isFine =
          /^https:\/\/|^#|^data:,$/.test(url) || existsSync(join(out, dirname(file), url.split(/[?#]/)[0]));
        expect(isFine, `${file}: ${url}`).toBe(true);
      }
    }
    expect(textOf('index.html')).toContain(HOSTILE[0]);
    const parts = filesIn(out).filter((name) => name.startsWith('search/'));
    expect(parts.map((file) => read(file)).join('')).toMatch(/^[\n -~]+$/);
    const rows = parts
      .filter((name) => name.includes('-rows-'))
      .flatMap((file) => JSON.parse(/\[.*]/.exec(read(file))[0]));
    const { body } = parseHTML(`<html><body>${rows.join('')}</body></html>`).document;
    expect(body.textContent).toContain(HOSTILE[0]);
    expect(body.querySelector('img, injected, [onerror], [onmouseover], script, style')).toBeNull();
  });

  test('a leaked secret is in no file, and that page has no evidence', () => {
    for (const file of filesIn(out))
      expect(read(file).toLowerCase(), file).not.toContain(SECRET.slice(4, 30).toLowerCase());
    expect(pageAt(pageOf('leaking.test')).querySelector('.exchange')).toBeNull();
    expect(textOf(pageOf('leaking.test'))).toContain('Withheld');
    expect(pageAt(pageOf('taxi.test')).querySelector('.exchange')).not.toBeNull();
  });

  test('a formula stays text in a spreadsheet, and a broken character does not stop the build', async () => {
    const { folder, capabilities } = await siteAfter(
      `UPDATE agents SET name = '=1+1', endpoint = 'a;@SUM(1);"=2;b', capabilities = '["\\ud800", "__proto__", "AKIA${'Q7'.repeat(8)}"]'`,
    );
    const text = read('data/entries.csv', folder);
    expect(new Set(parse(text, { columns: true }).map(({ name }) => name))).toEqual(new Set(["'=1+1"]));
    expect(text).toContain(`"a;'@SUM(1);'""=2;b"`);
    // As a spreadsheet that splits on semicolons reads it: to that, a quote in the middle of a cell is no quote.
    expect(text.split(/[;\n]/).filter((cell) => /^"*[=@]/.test(cell))).toEqual([]);
    expect(capabilities.top.map(({ name }) => name)).toEqual(['[masked]', '__proto__', '\ufffd']);
  });

  test('file names are safe and distinct, whatever the case', () => {
    const names = ['a.b.test', 'a_b.test', 'a-b.test', 'con.test', '_x.test', 'x.php.test', `${'a.'.repeat(120)}test`];
    const urls = ['/A', '/a', '/../../a', '/?a=%2f..', ':8443/a'].map((rest) => `https://a.test${rest}`);
    const files = [...names, ...urls, 'https://[::]/a'].map(pageOf);
    expect(new Set(files).size).toBe(files.length);
    for (const file of files) expect(file).toMatch(/^publishers\/[a-z0-9][a-z0-9_-]{4,100}\.html$/);
  });
});

describe('what the pages say of the crawl', () => {
  test('staging and caps', () => {
    expect(textOf('index.html')).toMatch(/Staging crawl.*Some links were not followed.*cut in at 1 publisher/);
    expect(textOf('index.html')).not.toMatch(/Unfinished crawl|DNS-only/);
  });

  test('an unfinished crawl, in which a link to a target with no result is not dead', async () => {
    const { folder, federation } = await siteAfter(`
      UPDATE targets SET verdict = NULL WHERE crawl = 2 AND name LIKE '%wreck%';
      UPDATE crawls SET finished_at = NULL, fail = fail - 1 WHERE id = 2`);
    expect(federation.links).toMatchObject({ dead: 0, notCrawled: 2 });
    for (const file of ['index.html', 'publishers.html'])
      expect(textOf(file, folder)).toMatch(/Unfinished crawl. Of 25 targets, 1 had/);
  });

  test('a DNS-only crawl, which does not take a document with no record for gone', async () => {
    const { folder, change, history } = await siteOfCrawls(lab, ['cycle.test', 'bus.test'], {}, { dnsOnly: true });
    expect(change.publishers).toMatchObject({ stopped: 0, notSeen: 1 });
    expect(history.map(({ sameMethod }) => sameMethod)).toEqual([false, true]);
    expect(textOf('index.html', folder)).toMatch(/DNS-only crawl.*Crawl #1 had other settings/);
  });

  test('a publisher has not started just because its protocol was not looked for before', async () => {
    const { change } = await siteOfCrawls(lab, ['bus.test'], { profile: ['duadp'] }, {});
    expect(change.publishers).toMatchObject({ started: 0, firstSeen: 1 });
  });

  test('a node known by URL is a publisher though its list is missing, and a URL that serves nothing is not', async () => {
    const own = await labWith('node-list-missing');
    own.site('node-list-missing').setRecords('_duadp TXT', []);
    const [node, nothing] = ['', '/old'].map((path) => `https://node-list-missing.test${path}/.well-known/duadp.json`);
    const { population } = await siteOfCrawls(own, [node, nothing], {});
    expect(population.listed).toMatchObject({ publishing: 1, absent: 1 });
  });

  test('a crawl with no results', async () => {
    const { folder, ...built } = await siteAfter(`UPDATE targets SET verdict = NULL;
      UPDATE crawls SET finished_at = NULL, pass = 0, fail = 0, inconclusive = 0, absent = 0, excluded = 0`);
    expect(schemaErrors('crawl-summary', built)).toEqual([]);
    expect(textOf('index.html', folder)).toContain('This crawl has no results');
    expect(read('index.html', folder)).not.toMatch(/NaN|undefined|Infinity/);
  });

  test('an earlier crawl, under a title, without evidence; and no stale page is left', async () => {
    const { folder, history, change } = await siteAfter('', { crawl: 1, title: '<b>May</b>', evidence: false });
    expect([history.length, change]).toEqual([1, undefined]);
    expect(pageAt('index.html', folder).querySelector('h1').textContent).toBe('<b>May</b>');
    expect(pageAt(pageOf('tram.test'), folder).querySelector('.exchange')).toBeNull();
    await ecosystemReport({ db, out: folder });
    expect(filesIn(folder).sort()).toEqual(filesIn(out).sort());
  });
});

test('Ctrl-C leaves the last site as it was', async () => {
  const { folder } = await siteAfter('', { title: 'The last good one' });
  const before = read('.assay-site.json', folder);
  const { child, finished } = startAssay(['report', '--db', db, '--out', folder]);
  const watcher = watch(folder).once('change', () => child.kill('SIGINT'));
  const { stderr } = await finished;
  watcher.close();
  expect(readdirSync(folder).filter((name) => name.includes('build'))).toEqual([]);
  // On a busy machine the build can be over before the signal is sent.
  expect(read('.assay-site.json', folder)).toBe(stderr.includes('is as it was') ? before : read('.assay-site.json'));
});

test.each([
  [['--db', 'missing.db', '--out', 'site'], 'no such file'],
  [['--db', db, '--out', 'site', '--crawl', '3'], 'no crawl 3'],
  [['--db', db, '--out', db], 'a file is in the way'],
  [['--db', db, '--out', ''], 'needs a folder'],
])('a mistake is one line, and writes nothing: %j', async (flags, message) => {
  const cwd = scratchDirectory();
  expect(await assay(['report', ...flags], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(`^assay: .*${message}.*\n$`),
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test("a publisher's page names the entry of a finding, and says whose trouble an undecided one is", () => {
  expect(textOf(pageOf('ferry.test'))).toMatch(/Entry ?"[\w-]+" ?Where ?\S+#\/agents\/0/);
  expect(textOf(pageOf('becalmed.test'))).toMatch(/Trouble ?probably the publisher's.*Next ?Check that the server/);
});
