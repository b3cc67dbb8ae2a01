import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../base/canonical.js';
import { reportFault } from '../engine/read-report.js';
import { loadScenarios } from '../lab/lab.js';
import { auditScenario, expectReplays, labOf } from '../testing/scenarios.js';

// PROPERTY_RUNS=5000 PROPERTY_SEED=1 searches further than CI has time to.
const settings = {
  seed: Number(process.env.PROPERTY_SEED ?? 20261225),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 60),
};
const patience = 60_000 + settings.numRuns * 1000;

const PUBLISHERS = ['agentroot-live', 'duadp-live', 'node-good', 'mesh-good'];
const lab = await labOf(
  loadScenarios().filter(({ name }) => PUBLISHERS.includes(name)),
  { keepRequests: 0 },
);

// The lab's flags lift the address guard, so no generated text may be a URL with an address of its own.
const text = fc.string({ unit: 'binary', maxLength: 30 });
const AWKWARD = [
  ...[
    '',
    ' ',
    '\ud800',
    '__proto__',
    'constructor',
    'toString',
    '../..',
    '%',
    'https://',
    'https://a..test/',
    'https://[/',
  ],
  ...[
    'https://nowhere.test/x#y',
    'did:web:',
    'did:web:%',
    'did:key:z6Mk',
    'agent://',
    '0000-00-00T00:00:00Z',
    '9999-12-31T23:59:60-23:59',
  ],
  ...['audited', 'org-verified', 'mcp', 'a2a', 'skill', 'stdio', 'revoked', 'x'.repeat(70_000)],
];
const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { depthSize: 'small' },
    fc.constantFrom(null, true, 0, -1, 1.5, 1e308, [], {}, ...AWKWARD),
    text,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(
      fc.constantFrom('trust', 'level', 'badges', 'attestation', 'peers', 'type', 'id', 'url', 'valueOf', '__proto__'),
      tie('value'),
      { maxKeys: 3 },
    ),
  ),
}));

function placesIn(value, found = []) {
  if (typeof value !== 'object' || value === null) return found;
  for (const key of Object.keys(value)) placesIn(value[key], found).push([value, key]);
  if (!Array.isArray(value))
    for (const key of ['trust', 'trust_badge', 'federation', 'subdomains', 'skills']) found.push([value, key]);
  return found;
}

/** Sound JSON with a few of its values replaced, which gets far deeper than random bytes do. */
const edits = fc.array(fc.tuple(fc.nat(), anyValue), { minLength: 1, maxLength: 4 });
function edited(body, changes) {
  const root = { value: JSON.parse(body) };
  const places = placesIn(root);
  for (const [index, value] of changes) places[index % places.length][0][places[index % places.length][1]] = value;
  return Buffer.from(JSON.stringify(root.value));
}

const damage = fc.oneof(
  { weight: 6, arbitrary: edits.map((changes) => ({ changes })) },
  fc.record({ bytes: fc.uint8Array({ maxLength: 200 }) }),
  fc.record({
    cutAt: fc.nat(1500),
    insert: fc.constantFrom('', '\0', '1e999', '"\\ud800"', '['.repeat(5000), '\ufeff'),
  }),
  fc.record({
    status: fc.constantFrom(200, 204, 301, 302, 304, 307, 404, 500),
    headers: fc.dictionary(
      fc.constantFrom('location', 'content-type', 'content-encoding', 'retry-after', 'www-authenticate'),
      fc.constantFrom('', '/', '//', '?', 'gzip', 'br', 'text/event-stream', 'ftp://x.test/', 'https://', '%ff', ';;,'),
    ),
  }),
);

function damaged(body, { changes, bytes, cutAt, insert, ...head }) {
  if (changes) return { base64: edited(body, changes).toString('base64') };
  if (bytes) return { base64: Buffer.from(bytes).toString('base64') };
  if (cutAt === undefined) return { ...head, base64: body.toString('base64') };
  const rest = insert === '' ? [] : [Buffer.from(insert), body.subarray(cutAt)];
  return { base64: Buffer.concat([body.subarray(0, cutAt), ...rest]).toString('base64') };
}

async function expectSoundReport(name) {
  const report = JSON.parse(JSON.stringify(await auditScenario(lab, name, { endpoints: true, queries: true })));
  expect(report.results.filter(({ outcome }) => outcome === 'error')).toEqual([]);
  expect(reportFault(report)).toBeUndefined();
  expect(canonicalJson(report), 'it can be signed').toBeDefined();
  await expectReplays(report);
}

test.each(PUBLISHERS)(
  'whatever %s serves in place of one of its documents, the report has no error row, and replays',
  async (name) => {
    const site = lab.site(name);
    const clean = await auditScenario(lab, name, { endpoints: true, queries: true });
    const sound = clean.evidence.http.filter(
      ({ response }) => response?.status === 200 && /^\s*[[{]/.test(response.body),
    );
    let current: { method: string; url: string; reply: object } | undefined;
    for (const { request } of sound) {
      site.handle(request.url, ({ method }) =>
        current?.url === request.url && current.method === method ? current.reply : undefined,
      );
    }
    const property = fc.asyncProperty(fc.constantFrom(...sound.keys()), damage, async (index, change) => {
      const { request, response } = sound[index];
      current = { ...request, reply: damaged(Buffer.from(response.body), change) };
      await expectSoundReport(name);
    });
    // A node's audit is some hundred requests.
    const numRuns = Math.ceil(settings.numRuns / (name === 'node-good' ? 4 : 1));
    await fc.assert(property, { ...settings, numRuns }).finally(() => {
      current = undefined;
    });
  },
  patience,
);

test(
  'whatever TXT records hold, the report has no error row, and replays',
  async () => {
    const site = lab.site('agentroot-live');
    const words = [
      'v=ar1',
      'v=ossa1',
      'v=duadp1',
      'type=mcp',
      'skill=',
      'manifest=',
      'url=',
      'name=',
      'trust=',
      'cap=',
      '__proto__=1',
      ' ',
      '=',
      ';',
      '\\',
      '"',
    ];
    const piece = fc.oneof(
      fc.constantFrom(...words, 'https://agentroot-live.test/').map((word) => [...Buffer.from(word)]),
      fc.array(fc.integer({ min: 128, max: 255 }), { maxLength: 3 }),
      fc.constantFrom([0], [10], [32]),
    );
    const string = fc.array(piece, { maxLength: 8 }).map(
      (pieces) =>
        `"${pieces
          .flat()
          .map((byte) => `\\${String(byte).padStart(3, '0')}`)
          .join('')}"`,
    );
    const records = fc.array(fc.tuple(fc.constantFrom('', '"v=ar1 " ', '"v=ossa1" ', '"v=duadp1 " '), string, string), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.asyncProperty(records, async (set) => {
      const texts = [...new Set(set.map(([head, first, second]) => `${head}${first} ${second}`))];
      for (const owner of ['_agentroot', '_ossa-agent._tcp', '_duadp']) site.setRecords(`${owner} TXT`, texts);
      await expectSoundReport('agentroot-live');
    });
    await fc.assert(property, settings);
  },
  patience,
);
