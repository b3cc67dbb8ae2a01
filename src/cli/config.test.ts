import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { scratchDirectory } from '../testing/cli.js';
import { applyConfig } from './config.js';
import { addNetworkFlags } from './flags.js';

function targetsIn(text) {
  const file = join(scratchDirectory({ 'assay.yaml': text }), 'assay.yaml');
  return applyConfig(addNetworkFlags(new Command('check')), file);
}

test('a version in quotes is the same version', () => {
  expect(targetsIn('version: "1"\ntargets: a.test')).toEqual(['a.test']);
});

test.each([
  ['version: 2', /upgrade assay$/],
  ['version: v1', /"version" takes 1$/],
  ['resovler: a.test', /; write "resolver"$/],
  ['allowPrivate: true', /; write "allow-private"$/],
  ['colour: true', /is not a flag of assay check$/],
])('%s is refused with its cause', (text, cause) => {
  expect(() => targetsIn(text)).toThrow(cause);
});
