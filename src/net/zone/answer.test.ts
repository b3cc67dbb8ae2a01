import { expect, test } from 'vitest';
import { stringsOf } from '../dns-wire.js';
import { isNxdomain, lookUp } from '../lookup.js';
import { ZoneAnswers } from './answer.js';
import { readZoneFile } from './zone-file.js';

const text = `
@          NS    ns.other.test.
plain      TXT   "plain"
alias      CNAME plain
*.wild     TXT   "wild"
own.wild   MX    10 mail
a.empty    TXT   "deep"
child      NS    ns.other.test.
other.test. TXT  "outside"`;
const zone = new ZoneAnswers('example.test', readZoneFile('zone', text, 'example.test'));
const ask = async (question) => ({ wire: zone.replyTo(question) });

test.each([
  ['plain', ['plain'], false],
  ['alias', ['plain'], false],
  ['any.thing.wild', ['wild'], false],
  ['own.wild', [], false],
  ['below.own.wild', [], true],
  ['empty', [], false],
  ['missing', [], true],
])('%s is answered as by a name server', async (label, texts, isMissing) => {
  const lookup = await lookUp(ask, { name: `${label}.example.test`, type: 'TXT' });
  expect(lookup.failure).toBeUndefined();
  expect([lookup.records.flatMap(stringsOf).map(String), isNxdomain(lookup)]).toEqual([texts, isMissing]);
});

test('a name in a delegated zone gets no answer', () => {
  expect(zone.replyTo({ name: 'a.child.example.test', type: 'TXT' })).toBeUndefined();
});
