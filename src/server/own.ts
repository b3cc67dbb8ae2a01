import { CURRENT_PATH } from '../protocols/endpoints/a2a/rules/cards.js';
/** How the registry describes itself, in every protocol. */
export const OWN = {
  title: 'Agent registry',
  description: 'Finds AI agents among audited publishers, ranked by what they prove, and audits a domain on request.',
  capabilities: ['agent-search', 'conformance-audit'],
};

export const OWN_PATHS = { mcp: '/mcp', a2a: '/a2a', card: CURRENT_PATH };
