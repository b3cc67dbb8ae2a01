import { txtData } from '../kit/needed-records.js';
import type { Protocol } from '../kit/protocol.js';
import { COMMON_PREDICATES } from '../kit/rules/predicates.js';
import { COLLECTIONS } from './collections.js';
import { directory } from './directory.js';
import { domainServed, olderRecords, RECORD, ZONE } from './read/announcement.js';
import { entryAt } from './read/entries.js';
import { read } from './read/index.js';

export const agentroot: Protocol = {
  id: 'agentroot',
  title: 'AgentRoot',
  summary: "A TXT record lists a domain's agents, MCP servers and skills, or leads to a file that does.",
  records: [RECORD],
  paths: [ZONE],
  neededRecords: (domain) => [
    { prefix: RECORD.prefix, type: 'TXT', data: txtData(`v=ar1 manifest=https://${domain}${ZONE.path}`) },
  ],
  starter: async (domain, agents) => (await import('./starter.js')).starter(domain, agents),
  read,
  showsBadges: true,
  presenceCheck: 'agentroot.txt.present',
  voidedBy: ['agentroot.txt.version', 'agentroot.zone.domain-matches', 'agentroot.record', 'agentroot.inline'],
  easedChecks: [
    { check: 'agentroot.record.skill-source', into: 'agentroot.record.skill-member' },
    { check: 'agentroot.inline.skill-source', into: 'agentroot.inline.skill-member' },
    { check: 'agentroot.record.mcp-install', at: '/install/command' },
  ],
  domainServed,
  nearMisses: olderRecords,
  entryAt,
  directory,
  predicates: COMMON_PREDICATES,
  collections: COLLECTIONS,
};
