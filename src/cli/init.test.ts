import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { starterFor } from '../audit/starter.js';
import { attest, createSigner, generateKey, publicForm } from '../badges/index.js';
import { readZoneFile } from '../net/zone/zone-file.js';
import { workspace } from '../testing/cli.js';
import { auditScenario, labWith, reasonsByCheck, rowOf } from '../testing/scenarios.js';

const REGISTRY = '/.well-known/ossa-agents.json';
const manifest = (name, duadp, file = 'a.yaml') => ({
  file,
  text: `apiVersion: ossa/v0.4.0\nmetadata: { name: ${name} }\nspec:\n  llm: { key: private }\n  discovery:\n    duadp: ${duadp}\n`,
});
const REVIEWER = manifest(
  'Code Réviewer',
  '{ enabled: true, capabilities: [review], protocols: [mcp, a2a], trust: { level: org-verified, did: "did:ossa:a:b" } }',
);

test('init writes documents that lint clean, prints only their records, and never writes over a file', async () => {
  const { run, read, write, cwd } = workspace();
  const { code, stdout, stderr } = await run('init --domain Rail.test. --out public');
  expect(code, stderr).toBe(0);
  expect(readZoneFile('stdout', stdout, 'other.test').map(({ name, type }) => `${name} ${type}`)).toEqual([
    '_ossa-agent._tcp.rail.test SRV',
    '_ossa-agent._tcp.rail.test TXT',
    '_agentroot.rail.test TXT',
  ]);
  write('rail.zone', stdout);
  const linted = await run(
    `lint rail.zone public${REGISTRY} public/.well-known/agentroot.json --domain rail.test --fail-on should`,
  );
  expect(linted.code, linted.stdout).toBe(0);

  write('old/.well-known/agentroot.json', 'mine');
  expect(await run('init --domain rail.test --out old')).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('agentroot.json exists'),
  });
  expect(readdirSync(join(cwd, 'old/.well-known'))).toEqual(['agentroot.json']);
  expect(read('old/.well-known/agentroot.json')).toBe('mine');
}, 60_000);

test('documents from manifests pass an audit, and prove org-verified once attested', async () => {
  const lab = await labWith('duadp-good');
  const site = lab.site('duadp-good');
  const manifests = [
    REVIEWER,
    manifest('翻訳', '{ enabled: true }'),
    manifest('hidden', '{ enabled: false }', 'h.yaml'),
  ];
  const { documents, zoneLines, warnings } = await starterFor({ domain: site.domain, manifests });
  expect(warnings).toEqual(['h.yaml turns discovery off; left out']);
  expect([...documents.values()].join()).not.toMatch(/private|hidden/);
  for (const [path, text] of documents) site.setRoute(path, { json: JSON.parse(text) });
  for (const { name, type, words } of readZoneFile('z', zoneLines.join('\n')))
    site.setRecords(`${name}. ${type}`, words.join(' '));
  expect(reasonsByCheck(await auditScenario(lab, site.name), 'fail')).toEqual({});

  const signer = createSigner(generateKey());
  site.setRoute('/.well-known/ossa-root.pem', { body: publicForm(signer, 'pem') });
  site.setRoute(REGISTRY, { json: JSON.parse(attest(documents.get(REGISTRY), { signer, domain: site.domain }).text) });
  const report = await auditScenario(lab, site.name, { manifest: REVIEWER });
  expect([report.verdict, rowOf(report, 'duadp.manifest.agrees').outcome]).toEqual(['pass', 'pass']);
  expect(report.agents.map(({ profile, type, provenTier }) => `${profile} ${type} ${provenTier}`)).toEqual([
    'duadp agent org-verified',
    'duadp agent org-verified',
    'agentroot mcp self-declared',
    'agentroot a2a self-declared',
    'agentroot agent self-declared',
  ]);
});

test('--profile leaves out the other documents and their records, and a misspelt member is a warning', async () => {
  const manifests = [manifest('a', '{ enabled: true, capabilites: [x] }')];
  const { documents, zoneLines, warnings } = await starterFor({ domain: 'a.test', profile: ['agentroot'], manifests });
  expect([[...documents.keys()], zoneLines.length]).toEqual([['/.well-known/agentroot.json'], 1]);
  expect(warnings).toEqual([expect.stringMatching(/^a.yaml:6: .*capabilites/)]);
});

test.each([
  [{ domain: 'localhost' }, '--domain takes a domain name'],
  [{ profile: ['duadp-node'] }, 'and not "duadp-node"'],
  [{ manifests: [manifest('a', '{ protocols: mcp }')] }, /has faults:\n {2}a.yaml:6: /],
  [{ manifests: [manifest('""', '{}')] }, 'a.yaml has no metadata.name'],
  [{ manifests: [manifest('a', '{ enabled: false }')] }, 'nothing to publish'],
  [{ manifests: [REVIEWER, REVIEWER] }, 'would give documents that fail'],
])('%j is refused', async (options, message) => {
  await expect(starterFor({ domain: 'a.test', ...options })).rejects.toThrow(message);
});
