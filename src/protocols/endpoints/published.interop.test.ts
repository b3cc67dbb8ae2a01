import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outcomesOf, publish } from '../../testing/endpoints.js';
import { reasonsByCheck } from '../../testing/scenarios.js';

const FOLDER = '../shared/data/published';
const served = (file) => ({ base64: readFileSync(`${FOLDER}/${file}`, 'base64') });

const rows = readFileSync(`${FOLDER}/index.tsv`, 'utf8')
  .split('\n')
  .map((line) => line.split('\t'));
const labelOf = (file) => rows.find(([name]) => name === file)[4];

/** The hosts that the files name are not in the lab, so what their bindings do is left out. */
function faultsIn(report) {
  const results = report.results.filter(
    ({ check, level }) => level === 'should' && /^endpoints\.(?!a2a.interface-binding)/.test(check),
  );
  return reasonsByCheck({ results }, 'fail');
}

const CARDS = {
  'card-vuzora.json': [{}, 'endpoints.a2a.card-v1'],
  'card-sdframe.json': [{}, 'endpoints.a2a.card-v0-3'],
  'card-secondwind.json': [{ 'endpoints.a2a.card-v0-3': ['missing'] }, 'endpoints.a2a.card-fields'],
  'card-xmr402.json': [
    { 'endpoints.a2a.card-fields': ['missing'], 'endpoints.a2a.card-v1': ['missing'] },
    'endpoints.a2a.card-found',
  ],
  'card-ossa.json': [{ 'endpoints.a2a.card-found': ['not-a-card'] }, 'endpoints.a2a.address'],
};

const INDEXES = {
  'index-thefocus.json': [{}, 'fail'],
  'index-xmr402.json': [{}, 'fail'],
  'index-newsletterskill.json': [{ 'endpoints.skills.index-entry': ['no-allowed-form'] }, 'blocked'],
};

test('every published card and index is here, and passes exactly when its label says so', () => {
  const expected = Object.entries({ ...CARDS, ...INDEXES });
  const files = rows.map(([name]) => name).filter((name) => /^(?:card|index)-/.test(name));
  expect(expected.map(([file]) => file).sort()).toEqual(files.sort());
  for (const [file, [faults]] of expected)
    expect(Object.keys(faults).length === 0, file).toBe(labelOf(file).startsWith('pass'));
});

test.each(Object.entries(CARDS))('%s', async (file, [faults, passed]) => {
  const { audit } = await publish([{ type: 'a2a', endpoint: 'https://probed.test' }], {
    '/.well-known/agent-card.json': served(file),
  });
  const report = await audit();
  expect(faultsIn(report)).toEqual(faults);
  expect(outcomesOf(report)[passed]).toBe('pass');
});

async function auditIndex(file, skill = served('skill-xmr402.SKILL.md')) {
  const { audit } = await publish([{ type: 'skill', index: 'https://probed.test/.well-known/skills/index.json' }], {
    '/.well-known/skills/index.json': served(file),
    '/.well-known/agent-skills/xmr402-payment/SKILL.md': skill,
    // The collection has no SKILL.md for the 0.1 index, so this one is ours.
    '/.well-known/skills/artifacts/SKILL.md': { body: '---\nname: artifacts\ndescription: A stand-in.\n---\n' },
  });
  return audit();
}

test.each(Object.entries(INDEXES))('%s', async (file, [faults, forTheCli]) => {
  const report = await auditIndex(file);
  expect(faultsIn(report)).toEqual(faults);
  expect(outcomesOf(report)['endpoints.skills.index-urls']).toBe(forTheCli);
});

test('the published SKILL.md is valid, and has its digest until a byte is added', async () => {
  expect(labelOf('skill-xmr402.SKILL.md')).toBe('pass');
  expect(outcomesOf(await auditIndex('index-xmr402.json'))).toMatchObject({
    'endpoints.skills.digest': 'pass',
    'endpoints.skills.required-fields': 'pass',
    'endpoints.skills.name-matches': 'pass',
  });
  const body = `${readFileSync(`${FOLDER}/skill-xmr402.SKILL.md`, 'utf8')}\n`;
  expect(faultsIn(await auditIndex('index-xmr402.json', { body }))).toEqual({
    'endpoints.skills.digest': ['digest-mismatch'],
  });
});
