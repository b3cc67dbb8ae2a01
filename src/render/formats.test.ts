import MarkdownIt from 'markdown-it';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { lint } from '../audit/lint/lint.js';
import { HOSTILE, SAMPLES, SECRET, schemaErrors, serveSamples } from '../testing/sample-reports.js';
import { auditAlone } from '../testing/scenarios.js';
import { FORMATS } from './formats.js';
import { gate } from './gate/gate.js';
import { renderHtml } from './html/page.js';
import { terminalOf } from './terminal.js';

const NAMES = SAMPLES.map(({ name }) => name);
const FOR_PEOPLE = Object.keys(FORMATS).filter((format) => format !== 'json');
const reports = {};
const samples = await serveSamples();
for (const name of NAMES) reports[name] = await samples.report(name);
reports.orphan = await samples.report('missing', { skip: ['agentroot.zone.status'] });
const content = '{\n  "domain": "a.test",\n  "records": [{ "type": "agent", "id": "A" }]\n}';
[reports.lint] = await lint({ name: 'my site/agentroot.json', content });

const renderRuns = async (format, runs, terminal = {}) => (await FORMATS[format].load())(runs, terminal);
const render = (format, name, terminal) => renderRuns(format, [gate(reports[name])], terminal);
const known = (name) => gate(reports[name], 'must', [{ target: `${name}.test`, check: 'agentroot.zone.status' }]);

function elementsOf(xml) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, text: '', ...attributes }));
  parser.on('text', (text) => {
    if (elements.length > 0) elements.at(-1).text += text;
  });
  parser.write(xml).close();
  return elements;
}

describe.each(FOR_PEOPLE)('%s', (format) => {
  test('holds nothing that a terminal or a CI log would act on', async () => {
    const output = await render(format, 'hostile');
    expect(output).toContain('alert(1)');
    expect(output.replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e\uffff]/u);
    expect(output).not.toMatch(/^\s*::|##\[/m);
  });

  test('shows no part of a leaked secret, though it is escaped or split', async () => {
    expect(JSON.stringify(reports.leaking)).toContain(SECRET.slice(4));
    const output = await render(format, 'leaking');
    expect(output).toContain('[masked]');
    expect(output).not.toContain('Zq7');
  });

  test('explains a failure whose cause was left out by --skip', async () => {
    expect(reports.orphan.verdict).toBe('fail');
    expect(await render(format, 'orphan')).toContain('it needs agentroot.zone.status, which failed');
  });

  test('says that a run was staging', async () => {
    expect(await render(format, 'passing')).toMatch(/Staging run|name="staging" value="true"/);
  });
});

describe('text', () => {
  test('gives where, found, expected, fix and citation, and failures before warnings', async () => {
    const text = await render('text', 'failing');
    expect(text).toMatch(
      /where +https:\/\/failing.test\/\S+#\/records\/1\/transport \(line \d+\)\n +found +"websocket"\n +expected +one of .*\n +fix +Set .*\n +rule +AgentRoot .* https:/,
    );
    expect(text).toMatch(/^Failures$[\s\S]*dnssec\.secure[\s\S]*^FAIL {2}failing.test: 2 required checks failed/m);
    expect(text).toContain('state failed, DNSSEC insecure');
  });

  test('shows one root cause once, and counts what it blocks', async () => {
    const text = await render('text', 'missing');
    const blocked = reports.missing.results.filter(({ outcome }) => outcome === 'blocked');
    expect(text.match(/✗/g)).toHaveLength(1);
    expect(text).toContain(`${blocked.length} other checks`);
    expect(text).not.toContain(blocked[0].check);
  });

  test('merges like findings, and counts all that it cuts', async () => {
    const text = await render('text', 'large');
    expect(text.match(/"endpoint" is missing/g)).toHaveLength(1);
    expect(text).toContain('and 1,197 more findings');
    expect(text.split('\n').length).toBeLessThan(100);
  });

  test('folds even two warnings, when they would push a failure off the screen', async () => {
    const report = await auditAlone('duadp-version-ten', { endpoints: true });
    const folded = await renderRuns('text', [gate(report)], { width: 100 });
    expect(folded.match(/^ {2}! /gm)).toHaveLength(2);
    expect(folded.split('\n').length).toBeLessThan(45);
  });

  test('folds the warnings of a failing node, unless they count or all is asked for', async () => {
    const report = await auditAlone('mesh-node-like-reference');
    const warnings = report.results.filter(({ level, outcome }) => level === 'should' && outcome === 'fail');
    const folded = await renderRuns('text', [gate(report)]);
    expect(folded.split('\n').length).toBeLessThan(45);
    expect(folded).toMatch(/✗ .*\n +problem [\s\S]* fix [\s\S]*and 7 more[\s\S]*--verbose[\s\S]*^FAIL/m);
    expect(folded.match(/^ {4}fix /gm)).toHaveLength(1);

    const counted = await renderRuns('text', [gate(report, 'should')]);
    const verbose = await renderRuns('text', [gate(report)], { verbose: true });
    for (const { fix } of warnings) expect(counted).toContain(fix);
    for (const { subject } of warnings.flatMap(({ findings }) => findings)) expect(verbose).toContain(subject);
    expect(verbose).not.toMatch(/--verbose|and \d+ more/);
  });

  test('keeps the undecided apart, with why and with no blame', async () => {
    const text = await render('text', 'busy');
    expect(text).toMatch(/Could not be decided\n.*\n +why +the server is unavailable/);
    expect(text).not.toMatch(/Failures|✗| fix /);
  });

  test('lists what was tried, and near misses', async () => {
    const text = await render('text', 'nothing');
    for (const { absence } of reports.nothing.profiles)
      for (const { place } of absence.tried) expect(text).toContain(place);
    expect(text).toMatch(/Near misses\n.*audit www.nothing.test/);
  });

  test('gives a lint finding as file:line:column, and no tiers', async () => {
    const text = await render('text', 'lint');
    expect(text).toContain('my site/agentroot.json:3:');
    expect(text).not.toMatch(/proven|state /);
  });

  test.each([
    [{ isTTY: true }, {}, true],
    [{ isTTY: true }, { NO_COLOR: '' }, true],
    [{ isTTY: true }, { NO_COLOR: '1' }, false],
    [{ isTTY: true }, { TERM: 'dumb' }, false],
    [{}, {}, false],
  ])('on %j with %j, colour is %s', async (stream, env, isColoured) => {
    expect((await render('text', 'failing', terminalOf(stream, env))).includes('\x1b[')).toBe(isColoured);
  });
});

describe('junit', () => {
  test.each([...NAMES, 'orphan', 'lint'])(
    '%s: is well formed, adds up, and agrees with the exit code',
    async (name) => {
      for (const failOn of ['must', 'should']) {
        const gated = gate(reports[name], failOn);
        const elements = elementsOf(await renderRuns('junit', [gated]));
        const total = (wanted) => String(elements.filter(({ tag }) => tag === wanted).length);
        const totals = {
          tests: total('testcase'),
          failures: total('failure'),
          errors: total('error'),
          skipped: total('skipped'),
        };
        expect(elements[0]).toMatchObject(totals);
        expect(+totals.tests).toBe(reports[name].results.length + 2);
        expect(totals.failures !== '0').toBe(gated.status === 'fail' || gated.status === 'absent');
        expect(totals.failures === '0' && totals.errors === '0').toBe(gated.status === 'pass');
      }
    },
  );

  test("a publisher's markup is text", async () => {
    const elements = elementsOf(await render('junit', 'hostile'));
    const tags = ['testsuites', 'testsuite', 'properties', 'property', 'testcase', 'skipped', 'failure'];
    expect(new Set(elements.map(({ tag }) => tag))).toEqual(new Set(tags));
    expect(elements.some(({ message }) => message?.includes(HOSTILE[0]))).toBe(true);
    expect(elements.some(({ text }) => text.includes(']]><injected/>&amp;'))).toBe(true);
  });

  test('a known failure is skipped, and the verdict stays', async () => {
    const elements = elementsOf(await renderRuns('junit', [known('missing')]));
    expect(elements[0].failures).toBe('0');
    expect(elements).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/^known failure: /) }));
    expect(elements).toContainEqual(expect.objectContaining({ name: 'verdict', value: 'fail' }));
  });
});

describe('sarif', () => {
  const runOf = async (...runs) => JSON.parse(await renderRuns('sarif', runs)).runs[0];

  test('has a result for each finding, with its rule, a relative location and its own fingerprint', async () => {
    const { results, tool } = await runOf(...NAMES.map((name) => gate(reports[name])));
    const failing = NAMES.flatMap((name) => reports[name].results).filter(({ outcome }) => outcome === 'fail');
    expect(results).toHaveLength(failing.flatMap(({ findings }) => findings).length);
    expect(new Set(results.map((result) => result.partialFingerprints['assayFinding/v1'])).size).toBe(results.length);
    expect(new Set(tool.driver.rules.map(({ id }) => id)).size).toBe(tool.driver.rules.length);
    for (const { ruleId, ruleIndex, level, locations } of results) {
      expect(tool.driver.rules[ruleIndex]).toMatchObject({ id: ruleId, defaultConfiguration: { level } });
      expect(locations[0].physicalLocation.artifactLocation.uri).toMatch(/^\w+\.test(?:\/[\w.%/-]+)?$/);
    }
  });

  test('locates a lint finding in its file', async () => {
    const { results } = await runOf(gate(reports.lint));
    expect(results.find(({ ruleId }) => ruleId === 'agentroot.record.id-format').locations[0].physicalLocation).toEqual(
      {
        artifactLocation: { uri: 'my%20site/agentroot.json' },
        region: { startLine: 3, startColumn: 40 },
      },
    );
  });

  test("a publisher's text makes no link or placeholder", async () => {
    const texts = (await runOf(gate(reports.hostile))).results.map(({ message }) => message.text).join('\n');
    expect(texts).toContain('\\[x\\](https://evil.test/)');
    expect(texts).toContain('{{0}}');
    expect(texts).not.toMatch(/[^\\]\]\(/);
  });

  test.each([
    ['passing', true],
    ['failing', true],
    ['busy', false],
    ['nothing', false],
  ])('%s: executionSuccessful is %s', async (name, executionSuccessful) => {
    expect((await runOf(gate(reports[name]))).invocations).toMatchObject([{ executionSuccessful }]);
  });

  test('suppresses known failures, and no others', async () => {
    const { results } = await runOf(known('missing'), gate(reports.failing));
    for (const { ruleId, suppressions } of results) {
      expect(suppressions).toHaveLength(ruleId === 'agentroot.zone.status' ? 1 : 0);
    }
  });
});

describe('markdown', () => {
  const parser = new MarkdownIt({ html: true, linkify: true });
  const tokensOf = (text) => parser.parse(text, {}).flatMap((token) => [token, ...(token.children ?? [])]);

  test("a publisher's text is only ever code", async () => {
    const tokens = tokensOf(await render('markdown', 'hostile'));
    expect(tokens.filter(({ type }) => /html|image/.test(type))).toEqual([]);
    expect(tokens.filter((token) => token.type === 'link_open' && token.attrGet('href').includes('.test'))).toEqual([]);
    expect(tokens.filter(({ type, content }) => type === 'text' && /alert|evil|@team|injected/.test(content))).toEqual(
      [],
    );
    const code = tokens.filter(({ type }) => type === 'code_inline').map(({ content }) => content);
    expect(code).toEqual(
      expect.arrayContaining([HOSTILE[0], HOSTILE[4].replace('|', '\\u007c').replace('##', '#\\u0023')]),
    );
  });

  test('fits a GitHub comment when there are 1,200 records', async () => {
    expect((await render('markdown', 'large')).length).toBeLessThan(65_536);
  });
});

describe('html', () => {
  test('marks the value at fault, and decodes DNS answers', () => {
    const page = renderHtml(reports.failing);
    expect(page).toMatch(/&quot;transport&quot;: <mark>&quot;websocket&quot;<\/mark>/);
    expect(page).toContain('_agentroot.failing.test. TXT &quot;v=ar1 manifest=');
  });

  test('shows what the canary received', async () => {
    const report = await auditAlone('mesh-canary-endless');
    expect(renderHtml(report)).toMatch(
      /<summary>Evidence<\/summary>(?:(?!<\/details>).)*the canary peer received \d+ requests/s,
    );
  });

  test('can withhold all evidence', () => {
    expect(renderHtml(reports.failing)).toContain('127.0.0.1');
    expect(renderHtml(reports.failing, { withholdEvidence: true })).not.toMatch(/127\.0\.0\.1|class="exchange"/);
  });

  test('lists all that a large report has of a must, in a few hundred characters each, and says what it lacks', () => {
    const page = renderHtml(reports.large);
    const findings = reports.large.results.flatMap((row) =>
      row.level === 'must' && row.outcome === 'fail' ? row.findings : [],
    );
    expect(page.match(/class="spot" id=/g)).toHaveLength(findings.length);
    expect(page).toContain('200 further findings went past the limit of 1,000');
    expect(page.length).toBeLessThan(600_000 + 400 * findings.length);
  });

  test('every link inside a page of several reports leads to one element', async () => {
    const page = await renderRuns(
      'html',
      Object.values(reports).map((report) => gate(report)),
    );
    const ids = [...page.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect([...page.matchAll(/ href="#([^"]+)"/g)].map(([, id]) => id).filter((id) => !ids.includes(id))).toEqual([]);
  });
});

describe('json', () => {
  test('one target is its report, whatever the baseline', async () => {
    expect(JSON.parse(await renderRuns('json', [known('missing')]))).toEqual(reports.missing);
  });

  test('several are a batch', async () => {
    const batch = JSON.parse(await renderRuns('json', [gate(reports.passing), gate(reports.nothing)]));
    expect(batch).toMatchObject({ verdict: 'absent', reports: [{ verdict: 'pass' }, { verdict: 'absent' }] });
    expect(schemaErrors('batch', batch)).toEqual([]);
  });
});

test('JUnit names the reports of one zone file apart, as a viewer may keep one test of each name', async () => {
  const content = ['a.test.', 'b.test.', 'x', 'y']
    .map((name) => `_agentroot.${name} TXT "v=ar1; type=agent"`)
    .join('\n');
  const runs = (await lint({ name: 'zone', content })).map((report) => gate(report));
  const cases = elementsOf(await renderRuns('junit', runs)).filter(({ tag }) => tag === 'testcase');
  expect(new Set(cases.map(({ classname, name }) => `${classname} ${name}`)).size).toBe(cases.length);
  expect(cases.map(({ classname }) => classname)).toContain('zone (agentroot at b.test) agentroot');
});

test.each(['text', 'markdown'])('the %s overview of targets that pass says when the run does not', async (format) => {
  const overview = async (failOn) => {
    const output = await renderRuns(format, [gate(reports.warned, failOn), gate(reports.passing)]);
    return output.slice(output.indexOf('2 targets')).split('\n## ')[0];
  };
  expect(await overview('should')).toContain('With --fail-on should, this run exits as a failure.');
  expect(await overview('must')).not.toContain('exits as');
});
