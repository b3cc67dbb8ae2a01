import { collection } from '../../engine/facts.js';
import { CERTIFICATES } from '../kit/certificates.js';
import { ANSWERS, TXT_RULES } from '../kit/dns.js';
import { fetchesSpec } from '../kit/documents.js';
import type { KeyFact, StrangerFact } from './proof/prove.js';
import { PROOF_RULES, type ProofFact } from './proof/rules.js';
import { type AidRecord, FIELDS } from './record.js';
import { notDeprecated, VALIDITY_RULES } from './record-rules.js';
import { compact, notBroken, type RecordSetFact, type TxtFact } from './txt.js';

export const COLLECTIONS = {
  answers: ANSWERS,
  selections: collection<RecordSetFact>({
    about: 'The AID records in DNS, taken together: how many there are, and how many are valid in the best version.',
    fields: ['published', 'version', 'valid'],
  }),
  txt: collection<TxtFact>({
    about: 'Each TXT record that is, or was meant to be, an AID record.',
    fields: ['text', 'isPassedOver'],
    rules: { 'not-broken': notBroken, compact, ...TXT_RULES },
  }),
  ttls: collection<{ ttl?: number }>({ about: 'The TTL that the records came with, in seconds.', fields: ['ttl'] }),
  candidates: collection<AidRecord>({
    about: 'The record that clients select, from DNS or the fallback, under its full keys. If none is valid, each one.',
    fields: FIELDS,
    rules: { ...VALIDITY_RULES, 'not-deprecated': notDeprecated },
  }),
  fetches: fetchesSpec('The fetch of the fallback, when DNS has no record.'),
  certificates: CERTIFICATES,
  sizes: collection<{ bytes: number }>({ about: 'The size of that fallback.', fields: ['bytes'] }),
  spares: collection<{ text: string; inDns: string }>({
    about: 'A fallback that is served beside a record in DNS, and that record, both spelt in one way.',
    fields: ['text', 'inDns'],
  }),
  keys: collection<KeyFact>({
    about: "The key of an aid2 record, with where it was read and the endpoint's host.",
    fields: ['place', 'host', 'isVouchedFor'],
    rules: { sound: ({ problem }) => problem ?? null },
  }),
  proofs: collection<ProofFact>({
    about: "The endpoint's reply when it is asked to prove that key for the domain.",
    fields: ['url', 'domain', 'status', 'headers', 'isBound', 'alg', 'lifetime'],
    rules: PROOF_RULES,
  }),
  strangers: collection<StrangerFact>({
    about: 'Its reply when it is asked the same for a made-up domain. Asked only after a sound, bound proof.',
    fields: ['domain', 'status', 'isSigned', 'isBound'],
  }),
};
