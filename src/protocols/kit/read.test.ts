import { expect, onTestFinished, test } from 'vitest';
import { parseTarget } from '../../base/target.js';
import { Network } from '../../net/network.js';
import { Recorder } from '../../observe/evidence/recorder.js';
import { Observer } from '../../observe/observer.js';
import { labOf } from '../../testing/scenarios.js';
import { findTxt } from './locators.js';
import { locateAndRead } from './read.js';

const records = ['_one', '_two'].map((prefix) => ({ prefix, type: 'TXT', recognises: (text) => text === 'ours' }));
const paths = ['/one.json', '/two.json'].map((path) => ({ path, recognises: (value) => value?.ours }));
const several = {
  id: 'several',
  title: 'Several',
  records,
  paths,
  async read(context) {
    const found = await Promise.all(records.map((record) => findTxt(record, context.target.host, context)));
    return { answers: found.map(({ answer }) => answer), entries: [], facts: {} };
  },
};
const file = { '/two.json': { json: { ours: true } } };
const lab = await labOf([
  { name: 'record', dns: { '_one TXT': { fault: 'servfail' }, '_two TXT': '"ours"' }, http: file },
  { name: 'file', http: file },
  { name: 'silent', dns: { '_two TXT': { fault: 'servfail' } } },
  { name: 'neither', dns: { '_two TXT': '"theirs"' }, http: { '/two.json': { json: {} } } },
]);

const nothing = [
  'no record',
  'only 1 unrelated record',
  expect.stringContaining('404'),
  expect.stringContaining('JSON'),
];

test.each([
  ['record.test', { publication: { anchored: true } }],
  ['file.test', { publication: { anchored: false } }],
  ['https://record.test/two.json', { publication: { anchored: false } }],
  ['silent.test', { status: 'unknown', place: '_two.silent.test TXT' }],
  ['neither.test', { absence: { tried: nothing.map((found) => ({ found })) } }],
])('a protocol with several locators is looked for at each, at %s', async (name, expected) => {
  const network = new Network(lab.options);
  onTestFinished(() => network.close());
  const observer = new Observer(new Recorder(network.open()), [lab.options.trustAnchor]);
  const context = { target: parseTarget(name), observer, run: {} };
  expect(await locateAndRead(several, [several], context)).toMatchObject(expected);
});
