// npm run bench -- [sweep] [resolvers] [audits] [probes] [workers] [cold] [registry] [certify] [client] [--rounds N] [--scale FRACTION]. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { here } from './measure.mjs';

const BENCHMARKS = ['sweep', 'resolvers', 'audits', 'probes', 'workers', 'cold', 'registry', 'certify', 'client'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '1' }, scale: { type: 'string', default: '1' } },
});
const settings = { rounds: Number(values.rounds), scale: Number(values.scale) };
if (positionals.some((name) => !BENCHMARKS.includes(name)) || !(settings.rounds >= 1 && settings.scale > 0)) {
  console.error(`usage: npm run bench -- [${BENCHMARKS.join('] [')}] [--rounds N] [--scale FRACTION]`);
  process.exit(2);
}

// The launchers of NSD and nginx are test code, which the package's own build leaves out.
execFileSync(process.execPath, [here('../node_modules/typescript/bin/tsc'), '-p', here('.')], { stdio: 'inherit' });

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`);
console.log('| Work | Measured | Floor | Ratio | Target |\n|---|---|---|---|---|');
for (const name of positionals.length > 0 ? positionals : BENCHMARKS) {
  const rows = await (await import(`./${name}.mjs`))[name](settings);
  for (const { work, measured, floor = '', ratio = '', target, isMet } of rows) {
    const outcome = target ? `${target}: ${isMet ? 'met' : '**missed**'}` : '';
    console.log(`| ${[work, measured, floor, ratio, outcome].join(' | ')} |`);
  }
}
