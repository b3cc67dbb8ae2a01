import { expect, test } from 'vitest';
import { audit } from '../audit/auditor.js';
import { hub } from '../testing/crawls.js';
import { labOf, reasonsByCheck } from '../testing/scenarios.js';
import { placeFor, registrySite, startServe } from '../testing/serve.js';

test('the registry passes our own audits, with the canary and a burst, and its endpoints draw no warning', async () => {
  const peer = hub('peer', [], { with: { 'mesh-registry': {} } });
  const lab = await labOf([registrySite('registry', { with: { canary: {} } }), peer]);
  const { options } = lab.site('registry');
  const { flags, rule } = await placeFor(lab, 'registry.test');
  const peers = ['--peer', options.canary, '--peer', 'https://agents.peer.test'];
  await startServe([...flags, ...peers, '--connect-to', options.connectTo[0], '--connect-to', rule, ...lab.flags]);

  const connectTo = [rule, ...options.connectTo, ...lab.options.connectTo];
  const report = await audit('registry.test', { ...lab.options, ...options, connectTo, probeLimits: true });

  expect([reasonsByCheck(report, 'fail'), reasonsByCheck(report, 'inconclusive')]).toEqual([{}, {}]);
  const profiles = report.profiles.filter(({ state }) => state === 'verified').map(({ id }) => id);
  expect([report.verdict, profiles]).toEqual(['pass', ['duadp', 'agentroot']]);
  const outcomes = Object.fromEntries(report.results.map(({ check, outcome }) => [check, outcome]));
  const exercised = Object.keys(outcomes).filter((check) => check.startsWith('duadp.canary.'));
  exercised.push('duadp.mesh.rate-limited', 'duadp.mesh.retry-after', 'duadp.mesh.as-published');
  exercised.push('endpoints.mcp.declared-tools', 'endpoints.a2a.interface-binding');
  expect(exercised.filter((check) => outcomes[check] !== 'pass')).toEqual([]);
});
