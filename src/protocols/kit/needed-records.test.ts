import { expect, test } from 'vitest';
import { PROTOCOLS } from '../index.js';
import { txtData, zoneLinesFor } from './needed-records.js';

const linesFor = (documents) => zoneLinesFor(PROTOCOLS, 'example.test', new Map(Object.entries(documents)));

test('each document gets the records that lead to it', () => {
  const agents = [{ capabilities: ['translate', 'two words'] }, { capabilities: ['translate', 'summarise'] }];
  expect(
    linesFor({
      '/.well-known/ossa-agents.json': { agents },
      '/.well-known/agentroot.json': undefined,
      '/.well-known/duadp.json': {},
    }),
  ).toEqual([
    '_ossa-agent._tcp.example.test. 3600 IN SRV 10 1 443 example.test.',
    '_ossa-agent._tcp.example.test. 3600 IN TXT "v=ossa1" "cap=translate,summarise"',
    '_agentroot.example.test.       3600 IN TXT "v=ar1 manifest=https://example.test/.well-known/agentroot.json"',
    '_duadp.example.test.           3600 IN TXT "v=duadp1 url=https://example.test/.well-known/duadp.json"',
  ]);
  expect(linesFor({})).toEqual([]);
});

test('capabilities that would not fit one string are not hinted at', () => {
  const agents = [{ capabilities: Array.from({ length: 60 }, (_, index) => `skill-${index}`) }];
  expect(linesFor({ '/.well-known/ossa-agents.json': { agents } })[1]).toMatch(/ TXT "v=ossa1"$/);
});

test('text stays text in a zone file', () => {
  expect(txtData('a "b"\\\n; é', '')).toBe('"a \\"b\\"\\\\\\010; \\195\\169" ""');
  expect(txtData('x'.repeat(256))).toBe(`"${'x'.repeat(255)}" "x"`);
});

test('a protocol with a record and a path says which records its documents need', () => {
  const silent = PROTOCOLS.filter((one) => one.records.length > 0 && one.paths.length > 0 && !one.neededRecords);
  expect(silent.map(({ id }) => id)).toEqual([]);
});
