// npm run build && node bench/growth.mjs: how an audit's time grows with its document. See docs/performance.md.
import { audit } from '../dist/index.js';
import { startLab } from '../dist/lab/lab.js';

const SIZES = [100, 1000];
const ROUNDS = 5;
const ZONE = '/.well-known/agentroot.json';

const repeated = (until) => ({ 'repeat-entry': { in: ZONE, list: 'records', field: 'id', until } });
const WORK = {
  'AgentRoot records': (size) => ({ base: 'agentroot-good', with: repeated(size) }),
  'AgentRoot records, each with two faults': (size) => ({
    base: 'agentroot-good',
    http: { [ZONE]: { set: { '/records/4/id': 'Tickets' }, remove: ['/records/4/endpoint'] } },
    with: repeated(size),
  }),
  'Signed resources of a DUADP node': (size) => ({
    base: 'node-good',
    with: { 'duadp-node': { skills: size, agents: [], tools: [] } },
  }),
};

console.log(`| Work | ${SIZES.join(' | ')} | Ratio | Verdicts |\n|---|---|---|---|---|`);
for (const [work, scenarioOf] of Object.entries(WORK)) {
  const lab = await startLab({
    scenarios: SIZES.map((size) => ({ name: `size-${size}`, ...scenarioOf(size) })),
    keepRequests: 0,
  });
  const times = SIZES.map(() => []);
  const verdicts = new Set();
  // The first round only warms the lab and the compiler.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, size] of SIZES.entries()) {
      const start = performance.now();
      const { verdict, agents } = await audit(`size-${size}.test`, { ...lab.options, endpoints: false });
      if (round > 0) times[index].push(performance.now() - start);
      if (agents.length !== size) throw new Error(`${work}: ${agents.length} of ${size} were audited`);
      verdicts.add(verdict);
    }
  }
  await lab.close();
  const [small, large] = times.map((runs) => runs.sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(
    `| ${work} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${(large / small).toFixed(1)} | ${[...verdicts]} |`,
  );
}
