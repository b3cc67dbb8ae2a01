// The nodes that bench/client.mjs discovers, in a process of their own.
import { loadScenarios, startLab } from '../dist/lab/lab.js';

const base = loadScenarios().find(({ name }) => name === 'node-good');
const node = { skills: ['a', 'b'], agents: ['c', 'd'], tools: ['e', 'f'], edit: { '*': { signer: 'node' } } };
const names = Array.from({ length: Number(process.argv[2]) }, (_, index) => `n${index}`);
const lab = await startLab({
  scenarios: names.map((name) => ({ name, about: name, base, with: { 'duadp-node': node } })),
});
process.on('message', () => process.send(lab.requests.splice(0).filter(({ protocol }) => protocol === 'https')));
process.on('disconnect', () => lab.close());
process.send({ options: lab.options, domains: names.map((name) => `${name}.test`) });
