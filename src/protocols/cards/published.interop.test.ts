import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { lint } from '../../audit/lint/lint.js';
import { labOf, reasonsByCheck, rowOf } from '../../testing/scenarios.js';

const FIXTURES = '../shared/data/mcp-server-card';
const ELSEWHERE = '../shared/data/published-elsewhere';

const served = (file) => ({ base64: readFileSync(file, 'base64') });

/** Audits a domain that serves these routes under /.well-known/. */
async function auditServing(routes, { domain = 'publisher.test', ...options } = {}) {
  const http = Object.fromEntries(Object.entries(routes).map(([path, route]) => [`/.well-known/${path}`, route]));
  const lab = await labOf([{ name: 'publisher', about: 'A publisher.', domain, http }]);
  return audit(domain, { ...lab.options, profile: ['cards'], endpoints: false, ...options });
}

/** The files say nothing of the headers that they were served with. */
function faultsIn({ results }) {
  const rows = results.filter(({ check }) => !/^cards\.(?:serving\.|file\.media-type)/.test(check));
  return reasonsByCheck({ results: rows }, 'fail');
}

const OFFICIAL = {
  'valid/minimal.json': undefined,
  'valid/templated-remote.json': undefined,
  'invalid/bad-name-pattern.json': 'bad-format',
  'invalid/date-versioned-schema.json': 'wrong-value',
  'invalid/missing-name.json': 'missing',
  'invalid/missing-schema.json': 'missing',
  'invalid/wrong-schema-name.json': 'wrong-value',
};

test('every official server card is here', () => {
  const files = ['valid', 'invalid'].flatMap((kind) =>
    readdirSync(`${FIXTURES}/${kind}`).map((one) => `${kind}/${one}`),
  );
  expect(Object.keys(OFFICIAL).sort()).toEqual(files.sort());
});

test.each(Object.entries(OFFICIAL))('%s gets its official result, served and as a file', async (name, reason) => {
  const file = `${FIXTURES}/${name}`;
  const reports = [await auditServing({ 'mcp/server-card.json': served(file) }), ...(await lint(file))];
  const official = name.startsWith('valid') ? ['pass', {}] : ['fail', { 'cards.mcp.fields': [reason] }];
  expect(reports.map((report) => [report.verdict, faultsIn(report)])).toEqual([official, official]);
});

const OLDER = ['warn', 'pass', { 'cards.mcp.current': ['older-server-card'] }];

/** How its label starts, the verdict, the faults, and the first entry's endpoint. */
const PUBLISHED = {
  'a2a-card/convalytics.json': ['fail', 'fail', { 'cards.a2a.v0-3': ['missing'] }, 'https://api.convalytics.dev'],
  'mcp-server-card/catalunya.json': [...OLDER, 'https://mcp.2022.cat'],
  'mcp-server-card/deepworkplan.json': [...OLDER, 'https://deepworkplan.com/'],
  'mcp-server-card/fyn.json': [...OLDER, 'https://fynfyn.top/mcp'],
  'mcp-server-card/worldmonitor-docs.json': [...OLDER, 'https://www.worldmonitor.app/docs/mcp'],
  'mcp-server-card/mcp-json-metagraphed.json': ['not a server card', 'absent', {}, undefined],
  'agent-skills/deepworkplan.json': ['shape passes', 'pass', {}, expect.stringContaining('isitagentready.com')],
  'agent-skills/metagraphed.json': [
    'warn; do not',
    'pass',
    { 'cards.skills.current': ['not-current-index'] },
    undefined,
  ],
  'agent-skills/sdframe.json': ['fail', 'fail', { 'cards.skills.name': ['bad-format'] }, expect.any(String)],
  'agent-skills/vuzora.json': ['pass', 'pass', {}, expect.stringContaining('vuzora.ru')],
};

const rows = readFileSync(`${ELSEWHERE}/index.tsv`, 'utf8')
  .split('\n')
  .map((line) => line.split('\t'))
  .filter(([file]) => /^(?:a2a-card|mcp-server-card|agent-skills)\/.*\.json$/.test(file));

test('every published card and index is here', () => {
  expect(Object.keys(PUBLISHED).sort()).toEqual(rows.map(([file]) => file).sort());
});

test.each(rows)('%s gets its label', async (file, _, path, __, label) => {
  // One is a second card of its site, which only a link leads to.
  const place = path.split('.well-known/')[1].replace('docs-server-card', 'server-card');
  const report = await auditServing({ [place]: served(`${ELSEWHERE}/${file}`) });
  const [start, ...expected] = PUBLISHED[file];
  expect(label.slice(0, start.length)).toBe(start);
  expect([report.verdict, faultsIn(report), report.agents[0]?.endpoint]).toEqual(expected);
});

test('the published skill has the digest that its index gives', async () => {
  const routes = {
    'agent-skills/index.json': served(`${ELSEWHERE}/agent-skills/vuzora.json`),
    'agent-skills/public-site-discovery/SKILL.md': served(`${ELSEWHERE}/agent-skills/vuzora.SKILL.md`),
  };
  const report = await auditServing(routes, { domain: 'vuzora.ru', endpoints: true });
  expect(rowOf(report, 'endpoints.skills.digest').outcome).toBe('pass');
});
