import { plural } from '../../base/values.js';
import type { Predicate } from '../../engine/facts.js';
import { fault } from '../../model/problems.js';
import { ANCHORS } from '../kit/anchoring.js';
import { BADGE_COLLECTIONS } from '../kit/badges/examine.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import { COMMON_PREDICATES } from '../kit/predicates.js';
import type { Protocol } from '../kit/protocol.js';
import { domainBehind, olderRecords, RECORD, ZONE } from './announcement.js';
import { read } from './collect.js';
import { entryAt } from './entries.js';

const oneSource: Predicate<{ pointers: string[]; inline: number }> = {
  about: 'The TXT records give one pointer, or only inline records.',
  reads: ['pointers', 'inline'],
  test({ pointers, inline }) {
    if (pointers.length + Math.min(inline, 1) <= 1) return [];
    const sources = [...pointers, ...(inline > 0 ? [plural(inline, 'inline record')] : [])];
    const reason = pointers.length > 1 ? 'several-pointers' : 'pointer-beside-inline';
    return [fault(reason, `clients may pick any of: ${sources.join(', ')}`)];
  },
};

const RECORD_FIELDS = ['type', 'id', 'name', 'description', 'endpoint', 'protocol', 'transport', 'index', 'skill_md'];

export const agentroot: Protocol = {
  id: 'agentroot',
  title: 'AgentRoot',
  records: [RECORD],
  paths: [ZONE],
  read,
  showsBadges: true,
  presenceCheck: 'agentroot.txt.present',
  easedChecks: [
    { check: 'agentroot.record.skill-source', into: 'agentroot.record.skill-member' },
    { check: 'agentroot.inline.skill-source', into: 'agentroot.inline.skill-member' },
    { check: 'agentroot.record.mcp-install', at: '/install/command' },
  ],
  domainServed: (url, observer) => domainBehind(url, new URL(url).hostname, observer),
  nearMisses: olderRecords,
  entryAt,
  predicates: { ...COMMON_PREDICATES, 'one-source': oneSource },
  collections: {
    anchors: ANCHORS,
    answers: ANSWERS,
    recordSets: { about: 'The AgentRoot TXT records of the domain, taken together.', fields: ['pointers', 'inline'] },
    txt: {
      about: 'Each TXT record that is, or was meant to be, an AgentRoot record.',
      fields: ['text', 'mode', 'pointer', 'pointerKey', 'fields'],
      stages: ['version', 'fields', 'mode', 'spelling', 'secrets'],
    },
    pointers: {
      about: "Each URL that a TXT record points to, and the domain's well-known URL.",
      fields: ['url', 'wellKnown'],
    },
    inline: {
      about: 'The fields of each inline record. `skill=` is read as a skill with `skill_md`.',
      fields: RECORD_FIELDS,
      published: true,
    },
    fetches: fetchesSpec('Each fetch of a zone file.'),
    certificates: CERTIFICATES,
    zones: { about: 'Each zone file.', fields: ['domain', 'records', 'subdomains'], published: true },
    ownership: {
      about:
        "Each zone file's `domain` in normal form, with the domain that was looked up and the host that serves it.",
      fields: ['domain', 'expected', 'host'],
    },
    records: {
      about: 'Each record in a zone file.',
      fields: [...RECORD_FIELDS, 'auth', 'pricing', 'category'],
      published: true,
    },
    subdomains: { about: 'Each subdomain hint.', fields: ['hint', 'name'], stages: ['label', 'announced'] },
    ...BADGE_COLLECTIONS,
  },
};
