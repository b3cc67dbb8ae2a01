import { expect, test } from 'vitest';
import { pageElsewhere } from './redirects.js';

test.each([
  ['mcp/server-card.json', 'https://vendor.test/acme/mcp/server-card', true],
  ['agent-card.json', 'https://vendor.test/acme/agent-card', true],
  ['agent-card.json', 'https://vendor.test/acme/.well-known/agent', true],
  ['agent-skills/index.json', 'https://vendor.test/acme/agent-skills', true],
  ['agentroot.json', 'https://vendor.test/1.json', true],
  ['agentroot.json', 'https://www.acme.test/', true],
  ['agent-skills/index.json', 'https://sales.test/index.php', false],
  ['agentroot.json', 'https://sales.test/?from=/.well-known/agentroot.json', false],
])('a redirect from %s to %s is followed: %s', (path, location, isFollowed) => {
  const page = pageElsewhere(`https://acme.test/.well-known/${path}`, { status: 302, headers: { location } });
  expect(page?.href).toBe(isFollowed ? undefined : location);
});
