import { collection, published } from '../../engine/facts.js';
import { ANCHORS } from '../kit/anchoring.js';
import { BADGE_COLLECTIONS } from '../kit/badges/examine.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS, TXT_RULES } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import type { SubdomainFact } from './read/subdomains.js';
import type { AgentRootTxt, RecordSetFact } from './read/txt.js';
import { announced, hasMode, keyValueFields, oneLabel, oneSource, plainSpelling, versionFirst } from './rules.js';

const RECORD_FIELDS = ['type', 'id', 'name', 'description', 'endpoint', 'protocol', 'transport', 'index', 'skill_md'];

export const COLLECTIONS = {
  anchors: ANCHORS,
  answers: ANSWERS,
  recordSets: collection<RecordSetFact>({
    about: 'The AgentRoot TXT records of the domain, taken together.',
    fields: ['pointers', 'inline'],
    rules: { 'one-source': oneSource },
  }),
  txt: collection<AgentRootTxt>({
    about: 'Each TXT record that is, or was meant to be, an AgentRoot record.',
    fields: ['text', 'mode', 'pointer', 'pointerKey', 'fields'],
    rules: {
      'version-first': versionFirst,
      'key-value-fields': keyValueFields,
      'has-mode': hasMode,
      'plain-spelling': plainSpelling,
      ...TXT_RULES,
    },
  }),
  pointers: collection<{ url: string; wellKnown?: string }>({
    about: "Each URL that a TXT record points to, and the domain's well-known URL.",
    fields: ['url', 'wellKnown'],
  }),
  inline: published('The fields of each inline record. `skill=` is read as a skill with `skill_md`.', RECORD_FIELDS),
  fetches: fetchesSpec('Each fetch of a zone file.'),
  certificates: CERTIFICATES,
  zones: published('Each zone file.', ['domain', 'records', 'subdomains']),
  ownership: collection<{ domain: string; expected?: string; host?: string }>({
    about: "Each zone file's `domain` in normal form, with the domain that was looked up and the host that serves it.",
    fields: ['domain', 'expected', 'host'],
  }),
  records: published('Each record in a zone file.', [...RECORD_FIELDS, 'auth', 'pricing', 'category']),
  subdomains: collection<SubdomainFact>({
    about: 'Each subdomain hint.',
    fields: ['hint', 'name'],
    rules: { 'one-label': oneLabel, announced },
  }),
  ...BADGE_COLLECTIONS,
};
