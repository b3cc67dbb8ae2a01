import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory } from '../../testing/cli.js';
import { ZONE_SAMPLE } from '../../testing/zone-sample.js';
import { readZoneFile } from './zone-file.js';

const file = join(scratchDirectory(), 'rail.zone');

function compile(text, style = 'full') {
  writeFileSync(file, text);
  const flags = ['-i', 'none', '-k', 'ignore', '-s', style, '-o', '-'];
  const { error, status, stdout, stderr } = spawnSync('named-compilezone', [...flags, 'rail.test', file]);
  if (error) throw error;
  return { status, zone: String(stdout), said: `${stdout}${stderr}` };
}

const summaryOf = (text) =>
  readZoneFile('rail.zone', text, 'rail.test')
    .map(({ name, type, ttl, rdata }) => `${name} ${ttl} ${type} ${rdata?.toString('hex')}`)
    .sort();

test.each(['full', 'relative'])('a zone has the same records after BIND has rewritten it in its %s style', (style) => {
  const { status, zone, said } = compile(ZONE_SAMPLE, style);
  expect(status, said).toBe(0);
  expect(summaryOf(ZONE_SAMPLE)).toEqual(summaryOf(zone));
  expect(summaryOf(zone)).toHaveLength(23);
});

test.each([
  'a TXT "open',
  'a TXT x )',
  'a TXT',
  'a TXT "\\256"',
  'a TXT "\\25x"',
  `a TXT ${'x'.repeat(256)}`,
  'a TXT \\# 2 00',
  'a TXTT x',
  ' a IN TXT x',
  'a..b TXT x',
  `${'x'.repeat(64)} TXT x`,
  `${'x.'.repeat(123)}x TXT x`,
  'a 1x TXT x',
  'a CH TXT x',
  'a A 127.1',
  'a SRV 0 0 65536 b',
  'a SRV 0 443 b',
  '# TXT',
])('BIND and the reader refuse %j at the same line', (line) => {
  const text = `${ZONE_SAMPLE}${line}\n`;
  const { status, said } = compile(text);
  expect(status).toBe(1);
  expect(() => summaryOf(text)).toThrow(/rail\.zone:\d+:/.exec(said)[0]);
});
