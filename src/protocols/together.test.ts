import { expect, test } from 'vitest';
import { loadScenarios } from '../lab/lab.js';
import { sameAgents } from '../model/same-agent.js';
import { auditScenario, labOf } from '../testing/scenarios.js';

const CARD = 'https://{domain}/.well-known/agent-card.json';

test.each([
  ['service', 'https://{domain}/a2a'],
  ['card', CARD],
])('an agent in a catalog, a card and an AID record that gives its %s is one agent', async (name, uri) => {
  const entry = {
    identifier: 'urn:air:{domain}:a2a:desk',
    displayName: 'Desk',
    type: 'application/a2a-agent-card+json',
    url: CARD,
  };
  const lab = await labOf([
    {
      name,
      about: name,
      base: loadScenarios().find((one) => one.name === 'cards-a2a'),
      options: { profile: ['all'] },
      dns: { '_agent TXT': `"v=aid2;u=${uri};p=a2a;a=none"` },
      http: { '/.well-known/ard.json': { json: { entries: [entry] } } },
    },
  ]);
  const { agents } = await auditScenario(lab, name);
  expect(sameAgents(agents).map((ways) => ways.map(({ profile }) => profile))).toEqual([['catalog', 'cards', 'aid']]);
});
