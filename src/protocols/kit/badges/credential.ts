import { shippedJson } from '../../../base/package.js';
import { isObject, type JsonObject, member } from '../../../base/values.js';
import type { Proof } from '../../../crypto/proof.js';
import { firstProblem } from '../../../engine/validators.js';
import { fault, inconclusive, type Problem } from '../../../model/problems.js';

export const BADGE_TYPE = 'ossa-conformance-v1';
export const BADGE_FORMAT = 1;

/** Counted from the audit, so that an old report cannot give a fresh badge. */
export const LONGEST_BADGE_DAYS = 90;

/** The second context is the one that VC 2.0 asks for when a credential has terms of its own. */
export const CREDENTIAL_CONTEXT = [
  'https://www.w3.org/ns/credentials/v2',
  'https://www.w3.org/ns/credentials/undefined-terms/v2',
];

/** What a badge is about. */
export interface BadgeSubject {
  domain: string;
  profile: string;
  identity: string;
  entryDigest: string;
}

/** The checks that the auditor required beyond the `must` ones, by what they found of one entry. */
export interface RequiredChecks {
  passed: string[];
  /** They found nothing of this entry to examine. */
  notApplicable: string[];
}

/** What a badge says was examined, beyond the built-in `must` checks. */
export interface BadgeTerms {
  optIns: string[];
  required?: RequiredChecks;
  /** The auditor's own checks that a badge needed. */
  houseRules?: string[];
}

/** `reports/badge.schema.json` describes each member. */
export interface Badge {
  '@context': string[];
  id: string;
  type: string[];
  format: typeof BADGE_FORMAT;
  issuer: string;
  validFrom: string;
  validUntil: string;
  staging: boolean;
  credentialSubject: BadgeSubject & { id?: string; name: string };
  evidence: [{ id: string; type: string; digest: string; observedAt: string; suiteVersion: string } & BadgeTerms];
  credentialStatus: {
    id: string;
    type: string;
    statusPurpose: string;
    statusListIndex: string;
    statusListCredential: string;
  };
  proof: Proof;
}

/** The same for every badge of one agent. */
export function agentOf({
  credentialSubject: { domain, profile, identity },
}: Pick<Badge, 'credentialSubject'>): string {
  return `${domain} ${profile} ${identity}`;
}

export function hasType(value: unknown, type: string): value is JsonObject {
  return isObject(value) && [value.type].flat().includes(type);
}

export function isCredential(value: unknown): value is JsonObject {
  return hasType(value, 'VerifiableCredential') || member(value, 'credentialSubject') !== undefined;
}

/** Either sign is enough, so that a badge with one value altered is still judged as a badge. */
export function looksLikeBadge(value: unknown): value is JsonObject {
  const bindsEntry = member(value, 'credentialSubject', 'entryDigest') !== undefined;
  return bindsEntry || (isCredential(value) && hasType(value, BADGE_TYPE));
}

export const NEWER_FORMAT = 'newer-format';

export function newerFormat(value: unknown, known: number): Problem | undefined {
  const format = member(value, 'format');
  if (typeof format !== 'number' || format <= known) return undefined;
  return inconclusive(NEWER_FORMAT, `it has format ${format}, from a newer release; upgrade assay to read it`);
}

/** Why a value cannot be read as a `Badge`. */
export function badgeFault(value: unknown): Problem | undefined {
  const newer = newerFormat(value, BADGE_FORMAT);
  if (newer) return newer;
  const problem = firstProblem(shippedJson('reports/badge.schema.json'), value);
  if (!problem) return undefined;
  return fault('malformed-badge', `it is not a well-formed badge: at ${problem.pointer || '/'}, ${problem.message}`);
}

const STABLE_URL = /^[^?#]*\/badges\/([^/?#]+)\/([^/?#]+)\/[^/?#]+\.json$/;

/** Whose badge a URL is for, if it has the form that an auditor's site gives to an agent's current one. */
export function stablePlaceOf(url: string): Pick<BadgeSubject, 'domain' | 'profile'> | undefined {
  const [, domain, profile] = STABLE_URL.exec(url) ?? [];
  return domain && profile ? { domain, profile } : undefined;
}
