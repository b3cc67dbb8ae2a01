import { readdirSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { audit } from '../../audit/auditor.js';
import { lint } from '../../audit/lint/lint.js';
import { labOf, reasonsByCheck, rowOf } from '../../testing/scenarios.js';

const OFFICIAL = '../shared/data/ard';
const PUBLISHED = '../shared/data/published-elsewhere';
const jsonAt = (path) => JSON.parse(readFileSync(path, 'utf8'));
const linted = async (name, content) => (await lint({ name, content }))[0];

function faultsAt(level, { results }) {
  return reasonsByCheck({ results: results.filter((row) => row.level === level) }, 'fail');
}

const ajv = new Ajv2020({ strict: false });
addFormats(ajv);
const fitsArd = ajv.compile({ ...jsonAt(`${OFFICIAL}/v0.91/ard-entry.schema.json`), $ref: '#/$defs/ArdManifest' });
const fits09 = ajv.compile(jsonAt(`${OFFICIAL}/v0.9/ai-catalog.schema.json`));

describe("ARD's examples", () => {
  const examples = ['v0.9', 'v0.91'].flatMap((edition) =>
    readdirSync(`${OFFICIAL}/${edition}`)
      .filter((name) => /(?<!schema)\.json$/.test(name))
      .map((name) => `${edition}/${name}`),
  );

  test('are all here', () => expect(examples).toHaveLength(6));

  test.each(examples)('%s passes under both names, as it does the official schemas', async (file) => {
    const content = readFileSync(`${OFFICIAL}/${file}`);
    expect([fitsArd, fits09].map((fits) => fits(JSON.parse(content)))).toEqual([true, true]);
    expect((await linted('ard.json', content)).verdict).toBe('pass');
    const older = await linted('ai-catalog.json', content);
    expect([older.verdict, rowOf(older, 'catalog.ai.ard-0-9').outcome]).toEqual(['pass', 'pass']);
  });

  test('the media types draw the three warnings of the official checker', async () => {
    const { results } = await linted('ard.json', readFileSync(`${OFFICIAL}/v0.91/extension-media-types.json`));
    const named = results
      .filter(({ outcome }) => outcome === 'fail')
      .map(({ check, findings }) => [check, findings.map(({ entries }) => entries[0].split(':').at(-1))]);
    expect(Object.fromEntries(named)).toEqual({
      'catalog.entry.current-type': ['deprecated-mcp'],
      'catalog.ard.discovery-type': ['other-top-level'],
      'catalog.ard.media-type': ['malformed-type'],
    });
  });

  test('with any member of an entry changed, ard.json fails exactly when the official schema refuses it', async () => {
    const [sound] = jsonAt(`${OFFICIAL}/v0.9/local-business-catalog.json`).entries;
    const { EntryFields, TrustManifest } = jsonAt(`${OFFICIAL}/v0.91/ard-entry.schema.json`).$defs;
    const values = [undefined, null, 7, 'text', 'https://bobs-plumbing.example/', [], [7], [{}], {}, { a: [] }];
    const entries = values.flatMap((value) => [
      ...Object.keys(EntryFields.properties).map((name) => ({ ...sound, [name]: value })),
      ...Object.keys(TrustManifest.properties).map((name) => ({
        ...sound,
        trustManifest: { ...sound.trustManifest, [name]: value },
      })),
    ]);
    const contents = entries.map((entry) => JSON.stringify({ entries: [entry] }));
    const reports = await lint(contents.map((content) => ({ name: 'ard.json', content })));
    const differing = contents.filter((text, at) => fitsArd(JSON.parse(text)) !== (reports[at].verdict === 'pass'));
    expect(differing).toEqual([]);
    expect(reports.filter(({ verdict }) => verdict === 'fail').length).toBeGreaterThan(100);
  });
});

describe('catalogs that others publish', () => {
  const SIGNED_EARLIER = { 'catalog.signature.members': ['missing'], 'catalog.signature.form': ['bad-format'] };
  const EXPECTED = {
    'ard-abduldavids.json': [{}, {}],
    'ard-neon-gmail.json': [{}, {}],
    'catalog-afore.json': [{}, SIGNED_EARLIER],
    'catalog-chivilcoy.json': [{}, {}],
    'catalog-fluorite.json': [{}, {}],
    'catalog-lago.json': [{}, { 'catalog.trust.evidence': ['no-evidence'] }],
    'catalog-snowsure.json': [
      { 'catalog.trust.publisher': ['foreign-identity'] },
      { ...SIGNED_EARLIER, 'catalog.trust.exact-publisher': ['mismatch'] },
    ],
  };
  const rows = readFileSync(`${PUBLISHED}/index.tsv`, 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([file]) => file.startsWith('ard/'))
    .map(([file, , , , label]) => [file.slice('ard/'.length), label]);

  test('are all here', () => expect(rows.map(([file]) => file)).toEqual(Object.keys(EXPECTED)));

  test.each(rows)('%s is "%s", as a file and when it is served', async (file, label) => {
    const content = readFileSync(`${PUBLISHED}/ard/${file}`);
    const name = file.startsWith('ard-') ? 'ard.json' : 'ai-catalog.json';
    const report = await linted(name, content);
    const [failures, warnings] = ['must', 'should'].map((level) => faultsAt(level, report));
    expect([failures, warnings]).toEqual(EXPECTED[file]);
    const isWarned = report.verdict === 'pass' && Object.keys(warnings).length > 0;
    expect(isWarned ? 'pass with warnings' : report.verdict).toBe(label.split(';')[0]);

    const http = { [`/.well-known/${name}`]: { base64: content.toString('base64') } };
    const lab = await labOf([{ name: 'served', about: file, http }]);
    const served = await audit('served.test', { ...lab.options, profile: ['catalog'], endpoints: false });
    expect([served.verdict, served.agents.length]).toEqual([report.verdict, JSON.parse(content).entries.length]);
  });
});
