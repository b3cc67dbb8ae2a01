import { siteOf } from '../../../base/registrable.js';
import { quote } from '../../../base/secrets.js';
import { didKeyOf, locateDidWeb } from '../../../crypto/did.js';
import type { PublicKey } from '../../../crypto/ed25519.js';
import { fault, type Problem } from '../../../model/problems.js';
import { NEEDS_DOMAIN } from '../anchoring.js';
import type { AuditClaim } from '../badges/examine.js';
import type { BadgeFact } from '../badges/verification.js';

export const isFault = (problem?: Problem | null): boolean => problem?.outcome === 'fail';

export function showsBadge({ shown, hasValid, unfollowed }: AuditClaim): Problem | null {
  if (hasValid) return null;
  return unfollowed ?? (shown > 0 ? null : fault('no-badge', 'it claims "audited", but shows no badge'));
}

/** The badge was issued for the entry that shows it. */
export function ownBadge({ badge, bearer: { profile, domain, agent } }: BadgeFact): Problem | null | undefined {
  if (!badge) return undefined;
  const [bound, here] = [badge.credentialSubject, { profile, identity: agent.identity, domain }];
  const name = (['domain', 'identity', 'profile'] as const).find((one) => here[one] !== '' && bound[one] !== here[one]);
  if (!name) return domain ? null : NEEDS_DOMAIN;
  const details = { found: quote(bound[name]), expected: quote(here[name]) };
  return fault('borrowed', `the badge was issued for another ${name}, ${details.found}`, details);
}

/** Why a badge is not valid: its first fault if it has one, or else what is undecided. */
export function invalidity(fact: BadgeFact): Problem | null {
  const { authentic, current, supported } = fact.stages;
  const problems = [authentic, ownBadge(fact), current, supported];
  return problems.find(isFault) ?? problems.find(Boolean) ?? null;
}

/** It is forged or borrowed, which no other badge makes up for. */
export function isDishonest(fact: BadgeFact): boolean {
  const { authentic, supported } = fact.stages;
  // A report that its host has replaced is a mishap of an old badge, as expiry is.
  return (
    isFault(authentic) || isFault(ownBadge(fact)) || (isFault(supported) && supported?.reason !== 'report-replaced')
  );
}

/** Whether an issuer is the publisher under another hat: on the same site, or holding one of the publisher's keys. */
export function isPublisher(
  issuer: { did: string; key?: PublicKey },
  publisher: { domain: string; dids: (string | undefined)[] },
): boolean {
  const host = locateDidWeb(issuer.did)?.host;
  if (host !== undefined && siteOf(host) === siteOf(publisher.domain)) return true;
  return publisher.dids.includes(issuer.did) || (!!issuer.key && publisher.dids.includes(didKeyOf(issuer.key)));
}

/** A valid badge is from one of the run's auditors, who is not the publisher. */
export function recognisedIssuer(fact: BadgeFact): Problem | null | undefined {
  const { badge, issuerKey, auditors, bearer } = fact;
  const doubt = invalidity(fact);
  // `lint` can finish no badge's look-ups, but it can see who issued one.
  if (!badge || (doubt && doubt.reason !== 'offline')) return undefined;
  const { domain, agent, ownDids } = bearer;
  if (isPublisher({ did: badge.issuer, key: issuerKey }, { domain, dids: [...ownDids, agent.key, agent.identity] })) {
    return fault('self-issued', `its issuer, ${badge.issuer}, is the publisher`, { pointer: '/issuer' });
  }
  if (doubt) return doubt;
  if (auditors.includes(badge.issuer)) return null;
  const message = `the badge can count only with --auditor ${badge.issuer}`;
  return fault('unrecognised-issuer', message, { pointer: '/issuer' });
}

/** Only such a badge can prove a tier. */
export const counts = (fact: BadgeFact): boolean => recognisedIssuer(fact) === null;
