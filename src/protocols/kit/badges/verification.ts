import { LIMITS } from '../../../base/limits.js';
import { type JsonObject, remember } from '../../../base/values.js';
import type { PublicKey } from '../../../crypto/ed25519.js';
import type { Subject } from '../../../engine/facts.js';
import { fault, type Problem } from '../../../model/problems.js';
import type { Agent } from '../../../model/report.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Collecting } from '../protocol.js';
import { invalidity, isFault } from '../rules/badges.js';
import { duplicateKeyIn } from '../trust-documents.js';
import { type Authenticity, BadgeChecker, type Support } from './checker.js';
import type { Badge } from './credential.js';

/** The entry that shows a badge. */
interface Bearer {
  profile: string;
  domain: string;
  agent: Omit<Agent, 'profile'>;
  /** DIDs and keys (as did:key) that are known to be the publisher's. */
  ownDids: (string | undefined)[];
}

export interface BadgeFact {
  badge?: Badge;
  issuerKey?: PublicKey;
  bearer: Bearer;
  /** The issuers that the run recognises. */
  auditors: string[];
  /** What each look-up gave, if it was made: of the issuer's key, of the status list and of the report. */
  stages: { authentic: Problem | null; current?: Problem | null; supported?: Problem | null };
  support?: Support;
}

export type VerifyBadge = (credential: Subject<JsonObject>, bearer: Bearer) => Promise<BadgeFact>;

export const CHANGED = fault(
  'entry-changed',
  'the entry has changed since the audit, so the badge no longer covers it',
);

/** Makes a badge's look-ups in turn, and no more of them once it has a fault. */
export function badgeVerifier({ now, run, summariseReport }: Collecting, fetcher: Fetcher): VerifyBadge {
  const { auditors } = run;
  const checker = new BadgeChecker(fetcher, { now, run, summariseReport });
  const authenticities = new Map<JsonObject, Promise<Authenticity>>();

  return async (credential, bearer) => {
    const { badge, key, problem } = await remember(authenticities, credential.value, () =>
      checker.authenticity(credential.value, [duplicateKeyIn(credential) ?? []].flat()),
    );
    const fact: BadgeFact = { badge, issuerKey: key, bearer, auditors, stages: { authentic: problem ?? null } };
    if (!badge || isFault(invalidity(fact))) return fact;

    const isUnchanged = badge.credentialSubject.entryDigest === bearer.agent.entryDigest;
    fact.stages.current = isUnchanged ? ((await checker.currency(badge)) ?? null) : CHANGED;
    if (problem || isFault(invalidity(fact))) return fact;

    // Anyone can issue a badge, and so make us parse and replay its report. A stranger's gets no more room than any
    // other document; a larger one is left unexamined, which raises no tier, since its issuer is not recognised.
    const isRecognised = auditors.includes(badge.issuer);
    const support = await checker.support(badge, isRecognised ? undefined : LIMITS.bodyBytes);
    if (isRecognised || !support.isOversized) fact.stages.supported = support.problem ?? null;
    return { ...fact, support };
  };
}
