import { expect, test } from 'vitest';
import { readerFor } from '../audit/reading.js';
import { loadScenarios } from '../lab/lab.js';
import { meetsTier } from '../model/tiers.js';
import { DEFAULT_PROTOCOLS } from '../protocols/index.js';
import { closedAfterUse } from '../testing/lifetime.js';
import { auditScenario, labOf } from '../testing/scenarios.js';
import { DiscoveryClient } from './client.js';

// The scenarios in which something signs, revokes or lists an entry. SCENARIOS chooses others, by name.
const OF_TRUST = /(?:trust\/.*|duadp-node\/(?:badges|signatures|lists))\.yaml$/;
const filter = process.env.SCENARIOS;
const scenarios = loadScenarios();
const chosen = scenarios.filter(({ name, origin }) =>
  filter ? new RegExp(filter).test(name) : OF_TRUST.test(origin.file),
);
const lab = await labOf(scenarios.filter((one) => chosen.includes(one) || one.name === 'trust-auditor'));
const keyOf = ({ profile, identity, entryDigest }) => `${profile} ${identity} ${entryDigest}`;

test.each(chosen.map(({ name }) => name))('%s gives a client no entry or tier that an audit does not', async (name) => {
  const { target, options: own } = lab.site(name);
  if (own.lint) return;
  const options = { ...lab.options, ...own, connectTo: [...(own.connectTo ?? []), ...lab.options.connectTo] };
  const client = closedAfterUse(new DiscoveryClient(options, () => readerFor(options, DEFAULT_PROTOCOLS)));
  const found = await client.discover(target).catch((error) => expect(error.name).toBe('DiscoveryFailed') && []);
  const { agents, verdict } = await auditScenario(lab, name, { everyAddress: false });

  const isProven = (agent) =>
    agents.some((one) => keyOf(one) === keyOf(agent) && meetsTier(one.provenTier, agent.provenTier));
  expect((found ?? []).filter((agent) => !isProven(agent))).toEqual([]);
  const tiersOf = (some) => some.map((agent) => `${keyOf(agent)} ${agent.provenTier}`).sort();
  if (verdict === 'pass' && found?.missed.length === 0) expect(tiersOf(found)).toEqual(tiersOf(agents));
});
