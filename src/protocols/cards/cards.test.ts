import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lint } from '../../audit/lint/lint.js';
import { signReport, verifyUrl } from '../../badges/index.js';
import { listBadges } from '../../badges/practice/standing.js';
import { loadScenarios } from '../../lab/lab.js';
import { scratchDirectory } from '../../testing/cli.js';
import { clientOf, namesOf, watched } from '../../testing/clients.js';
import { practiceWith, SITE_URL } from '../../testing/practice.js';
import { registryIn } from '../../testing/registries.js';
import { auditScenario, labWith, reasonsByCheck, stored } from '../../testing/scenarios.js';

const ENTRIES = ['Luggage Desk', 'test.rail/timetable', 'fare-rules'];
const live = loadScenarios().find(({ name }) => name === 'cards-live');
const lab = await labWith('cards-live', 'cards-skills-faults', 'cards-html-everywhere', 'cards-json-everywhere');

test('the client lists each entry, and connects through both kinds of card', async () => {
  const client = clientOf(lab);
  const agents = await client.discover('cards-live.test');
  expect(namesOf(agents)).toEqual(ENTRIES);
  expect((await (await client.connect(agents[0])).getAgentCard()).name).toBe('Luggage Desk');
  expect(namesOf((await (await client.connect(agents[1])).listTools()).tools)).toEqual(['departures']);
}, 30_000);

test('in the client, a faulty skill costs only itself', async () => {
  const agents = await clientOf(lab).discover('cards-skills-faults.test');
  expect([namesOf(agents), agents.missed.map(({ entry }) => entry)]).toEqual([
    ['fare-rules'],
    ['Seat Maps', 'refunds'],
  ]);
});

test.each(['cards-html-everywhere', 'cards-json-everywhere'])('%s costs one GET for each path', async (name) => {
  const { result, requests } = await watched(lab, () => clientOf(lab, { profile: ['cards'] }).discover(`${name}.test`));
  expect([result.length, requests.length]).toEqual([0, 4]);
});

test('the registry verifies a domain that has no DNS record', async () => {
  const { check } = await registryIn({ lab, db: join(scratchDirectory(), 'registry.db') });
  expect(JSON.stringify(await check('cards-live.test'))).toContain('"verified"');
});

test('lint fails a card only when the profile is asked for, and a common file name shows nothing', async () => {
  const card = { name: 'agent-card.json', content: JSON.stringify({ name: 'Desk', skills: [] }) };
  const [[plain], [named]] = [await lint(card), await lint(card, { profile: ['cards'] })];
  expect([plain.verdict, named.verdict]).toEqual(['pass', 'fail']);
  expect(Object.keys(reasonsByCheck(named, 'fail'))).toEqual(['cards.a2a.fields', 'cards.a2a.v0-3']);
  for (const name of ['mcp.json', 'index.json']) {
    await expect(lint({ name, content: '{"mcpServers":{}}' })).rejects.toThrow('cannot tell what');
  }
});

test('certify gives each entry a badge that verifies, though all three have one name', async () => {
  const http = {
    '/.well-known/agent-card.json': { set: { '/name': 'fare-rules' } },
    '/.well-known/mcp/server-card.json': { json: { serverInfo: { name: 'fare-rules' } } },
  };
  const { certify, network, signer, site } = await practiceWith({ name: 'same', about: 'One name.', base: live, http });
  await certify(['same.test'], { profile: ['all'] });
  const { badges } = listBadges(site);
  expect(new Set(badges.map(({ url }) => url)).size).toBe(3);
  for (const { url } of badges) {
    expect((await verifyUrl(url, { ...network, auditor: [signer.did] })).verdict).toBe('pass');
  }
  // A later run renews what the first one chose, with or without the option.
  const again = await certify();
  expect(again.clients.flatMap(({ changes }) => changes)).toEqual([]);
}, 60_000);

test('badge issue gives badges that verify, and no snippet that nothing would read', async () => {
  const { lab, run, cwd, signer } = await practiceWith(live);
  const signed = signReport(stored(await auditScenario(lab, 'cards-live')), signer);
  writeFileSync(join(cwd, 'signed.json'), JSON.stringify(signed));
  const places = `--report-url ${SITE_URL}report.json --status-url ${SITE_URL}status.json`;
  const issued = await run(`badge issue signed.json --key key --out www --staging ${places}`);
  expect([issued.code, issued.stdout.trim().split('\n').length]).toEqual([0, 3]);
  expect([existsSync(join(cwd, 'www/trust')), issued.stderr.includes('snippet')]).toEqual([false, false]);
  writeFileSync(join(cwd, 'www/report.json'), readFileSync(join(cwd, 'signed.json')));
  const verified = await verifyUrl(`${SITE_URL}Luggage-Desk.json`, { ...lab.options, auditor: [signer.did] });
  expect(verified.verdict).toBe('pass');
}, 60_000);
