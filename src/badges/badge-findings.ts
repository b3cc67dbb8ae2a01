import { DAY } from '../base/time.js';
import { plural } from '../base/values.js';
import type { Suite } from '../model/check.js';
import { fault, type Problem } from '../model/problems.js';
import type { Signature } from '../observe/signature.js';
import type { Support } from '../protocols/kit/badges/checker.js';
import type { Badge } from '../protocols/kit/badges/credential.js';
import { termsOf } from '../protocols/kit/badges/summary.js';
import { isPublisher } from '../protocols/kit/rules/badges.js';
import {
  answerOf,
  type Findings,
  issuerAnswer,
  type VerificationAnswer,
  type VerifiedSubject,
} from './verification.js';

/** What the look-ups for a badge gave. One that was not made is left out, and one that found no fault is null. */
export interface LookUps {
  badge: Badge;
  signature: Signature;
  lapse?: Problem | null;
  support?: Support;
  /** DIDs and keys that are known to be the publisher's, beyond those in the report. */
  ownDids?: (string | undefined)[];
}

export interface Verifier {
  auditors: string[];
  now: number;
  suite: Suite;
}

const NOT_LOOKED_AT: VerificationAnswer = {
  outcome: 'blocked',
  message: 'not looked at, since another answer is not yes',
};

function subjectOf({ badge, support }: LookUps): VerifiedSubject {
  const { domain, profile, name, identity } = badge.credentialSubject;
  const [{ observedAt, suiteVersion, optIns, required, houseRules }] = badge.evidence;
  const terms = { optIns: termsOf(optIns, support?.audit?.policy).optIns, required, houseRules };
  const agent = { profile, name, identity };
  return { target: domain, observedAt, suiteVersion, staging: badge.staging, ...terms, agent };
}

/** A warning, from the day on which an audit would give one. */
function endingOf({ validUntil }: Badge, now: number, { checks }: Suite): string | undefined {
  const notice = Number(checks.find(({ each }) => each === 'lastingBadges')?.options?.days);
  const days = (Date.parse(validUntil) - now) / DAY;
  if (!(days <= notice)) return undefined;
  return `the badge ends in ${days < 1 ? 'less than a day' : plural(Math.floor(days), 'day')}, on ${validUntil}`;
}

/** What the badge lists, but the replay does not vouch for. */
function reservations({ badge, support }: LookUps): string[] {
  const { policy, reproduction } = support?.audit ?? {};
  const [{ optIns, houseRules = [] }] = badge.evidence;
  const failed = optIns.filter((group) => policy?.failedGroups.includes(group));
  const unreplayed = reproduction?.differences.filter(
    ({ kind, check }) => kind === 'custom' && houseRules.includes(check),
  );
  const checks = unreplayed?.map(({ check }) => check).join(', ');
  return [
    ...failed.map((group) => `the badge lists the group "${group}", but not all of its checks passed`),
    ...(checks ? [`these house rules rest on the issuer's word, unless you give its --suite: ${checks}`] : []),
  ];
}

/** The four answers for a badge that is not known to be forged. */
export function badgeFindings(found: LookUps, { auditors, now, suite }: Verifier): Findings {
  const { badge, signature, lapse, support, ownDids = [] } = found;
  const { domain, identity } = badge.credentialSubject;
  const dids = [...(support?.audit?.candidates ?? []).map(({ key }) => key), identity, ...ownDids];
  const selfIssued = isPublisher({ did: badge.issuer, key: signature.key }, { domain, dids })
    ? fault('self-issued', 'the publisher issued it to itself, so it proves no tier')
    : undefined;
  const issuer = issuerAnswer(signature, auditors);
  const reproduction = support?.audit?.reproduction;
  const how = reproduction?.exact ? 'replays exactly' : 'was made by another build or suite, is not contradicted';
  const notes = [issuer.outcome !== 'pass' && selfIssued?.message, lapse === null && endingOf(badge, now, suite)];
  return {
    signer: signature.signer,
    subject: subjectOf(found),
    answers: {
      signature: answerOf(signature.problem, `signed by ${badge.issuer}`),
      issuer: selfIssued && issuer.outcome === 'pass' ? answerOf(selfIssued) : issuer,
      reproduced: support
        ? answerOf(support.problem, `the report behind it ${how}, and earns this badge`)
        : NOT_LOOKED_AT,
      current:
        lapse === undefined ? NOT_LOOKED_AT : answerOf(lapse, `not revoked, and valid until ${badge.validUntil}`),
    },
    reproduction,
    notes: [...notes.flatMap((note) => note || []), ...reservations(found)],
  };
}
