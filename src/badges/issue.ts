import { randomUUID } from 'node:crypto';
import { eligibilityOf } from '../audit/replay/eligibility.js';
import { reproduce } from '../audit/replay/reproduce.js';
import { suiteFor } from '../audit/suite.js';
import { UsageError } from '../base/errors.js';
import { canonicalUrl } from '../base/names.js';
import { DAY, formatTime } from '../base/time.js';
import { distinct, type JsonObject } from '../base/values.js';
import { didOf, isDid } from '../crypto/did.js';
import { isSignedBy, methodOf, type Seal, type Signed, sealOf, signDocument } from '../crypto/proof.js';
import { type Signer, signingAs } from '../crypto/signer.js';
import { reportFault } from '../engine/read-report.js';
import type { Report } from '../model/report.js';
import { Replayer } from '../observe/evidence/replayer.js';
import { urlProblem } from '../observe/fetch.js';
import { Observer } from '../observe/observer.js';
import { protocolOf } from '../protocols/index.js';
import {
  BADGE_FORMAT,
  BADGE_TYPE,
  type Badge,
  CREDENTIAL_CONTEXT,
  LONGEST_BADGE_DAYS,
} from '../protocols/kit/badges/credential.js';
import { type AuditPolicy, type BadgeCandidate, obstaclesTo, termsOf } from '../protocols/kit/badges/summary.js';
import { isPublisher } from '../protocols/kit/rules/badges.js';
import { badgeImage } from './image.js';
import { StatusList } from './status-list.js';

export interface IssueOptions {
  /** The key that signed the report. Badges are issued under the DID that the report was signed under. */
  signer: Signer;
  /** Where the signed report will be served. */
  reportUrl: string;
  /** Where the status list will be served. */
  statusUrl: string;
  /** The list as it was last written. Without it a new one is started, on which nothing is revoked. */
  statusList?: unknown;
  /** The did:key of each key that a `did:web` has given up, when one of them signed the list. */
  earlierKey?: string[];
  staging?: boolean;
  /** Default, and at most: 90. */
  days?: number;
}

export interface IssuedBadge {
  badge: Badge;
  svg: string;
  /** What the publisher puts in the agent's entry. */
  snippet: { trust: JsonObject };
}

export interface Issuance {
  badges: IssuedBadge[];
  /** Not set when no badge was issued. */
  statusList?: Signed<JsonObject>;
  /** What stands in the way of the agents that got no badge. */
  refusals: string[];
  warnings: string[];
}

export function hostedUrl(flag: string, text: string): string {
  const problem = urlProblem(text, `${flag} is`);
  if (problem) throw new UsageError(problem.message);
  if (text.includes('#')) throw new UsageError(`${flag} cannot have a #fragment`);
  return canonicalUrl(new URL(text));
}

function whyNotOurs(seal: Seal, signer: Signer): string | undefined {
  if (seal.proof === undefined) return 'the report is not signed; run `assay sign` first';
  if (!isSignedBy(seal, signer.key)) {
    return `the report was altered, or was not signed with this key (its proof names ${didOf(methodOf(seal))})`;
  }
  return undefined;
}

/** The agents that earn a badge, and what holds back the others. */
async function sift(
  report: Report,
  isStaging: boolean,
  now: number,
): Promise<{ earned: BadgeCandidate[]; refusals: string[]; policy?: AuditPolicy }> {
  const suite = await suiteFor();
  const { bearsBadges, problem, doubts } = await reproduce(report, suite);
  if (!bearsBadges) return { earned: [], refusals: [`the report does not replay: ${problem?.message}`] };
  const { obstacles, candidates, policy } = eligibilityOf(report, suite, doubts);
  const standing = obstaclesTo(isStaging, obstacles);
  const refusals = distinct(standing.map(({ message }) => message));
  const earned = candidates.filter(({ name, subject, until, obstacle, doubt }) => {
    const lapse = until > now ? undefined : `the audit supported a badge only until ${formatTime(until)}`;
    const own =
      obstacle ?? (doubt ? 'another build made the report, and this one cannot confirm it; audit again' : lapse);
    if (own !== undefined) refusals.push(`${name} (${subject.profile}): ${own}`);
    return own === undefined && standing.length === 0;
  });
  return { earned, refusals, policy };
}

/** Each agent's `trust` as it was audited, since a badge binds all of it but `level` and `badges`. */
async function auditedTrust({ evidence, run, profiles }: Report): Promise<Map<string, Map<string, JsonObject>>> {
  const observer = new Observer(new Replayer(evidence, Date.parse(run.observedAt), 'inconclusive'));
  const byProfile = new Map<string, Map<string, JsonObject>>();
  for (const { id, documents } of profiles) {
    const byIdentity = await protocolOf(id)?.boundTrust?.(documents[0], observer);
    if (byIdentity) byProfile.set(id, byIdentity);
  }
  return byProfile;
}

/** Replays a signed report, and issues a badge to each agent that it shows to have earned one. It uses no network. */
export async function issueBadges(
  signedReport: object,
  options: IssueOptions,
  isWanted: (candidate: BadgeCandidate) => boolean = () => true,
): Promise<Issuance> {
  const { staging = false, days = LONGEST_BADGE_DAYS } = options;
  const reportUrl = hostedUrl('--report-url', options.reportUrl);
  const statusUrl = hostedUrl('--status-url', options.statusUrl);
  if (reportUrl === statusUrl) throw new UsageError('--report-url and --status-url are the same');
  if (!(days > 0 && days <= LONGEST_BADGE_DAYS)) throw new UsageError(`a badge lasts up to ${LONGEST_BADGE_DAYS} days`);
  const flaw = reportFault(signedReport);
  if (flaw) throw new UsageError(`the signed report ${flaw}`);

  // As it would be read back from a file, with no member left undefined.
  const report: Report & JsonObject = JSON.parse(JSON.stringify(signedReport));
  const seal = sealOf(report);
  const foreign = whyNotOurs(seal, options.signer);
  if (foreign) return { badges: [], refusals: [foreign], warnings: [] };
  const signer = signingAs(options.signer, methodOf(seal));
  const list =
    options.statusList === undefined
      ? StatusList.create(statusUrl)
      : StatusList.read(options.statusList, signer, options.earlierKey);
  if (list.url !== statusUrl) throw new UsageError(`the status list is the one for ${list.url}, not for ${statusUrl}`);

  const now = Date.now();
  const { earned: all, refusals, policy } = await sift(report, staging, now);
  const earned = all.filter(isWanted);
  if (earned.length === 0) return { badges: [], refusals, warnings: [] };
  const { observedAt, optIns } = report.run;
  const digest = seal.digest as string;
  const suiteVersion = report.suite.version;
  const evidence = { id: reportUrl, type: 'AssayReport', digest, observedAt, suiteVersion };
  const trusts = await auditedTrust(report);

  const badges = earned.map(({ name, subject, until, required }): IssuedBadge => {
    const unplaced: Omit<Badge, 'proof' | 'credentialStatus'> = {
      '@context': CREDENTIAL_CONTEXT,
      id: `urn:uuid:${randomUUID()}`,
      type: ['VerifiableCredential', BADGE_TYPE],
      format: BADGE_FORMAT,
      issuer: signer.did,
      validFrom: formatTime(now),
      validUntil: formatTime(Math.min(until, now + days * DAY)),
      staging,
      credentialSubject: { ...(isDid(subject.identity) && { id: subject.identity }), name, ...subject },
      evidence: [{ ...evidence, ...termsOf(optIns, policy, required) }],
    };
    const badge = signDocument({ ...unplaced, credentialStatus: list.assign(unplaced) }, signer, now);
    const audited = trusts.get(subject.profile)?.get(subject.identity);
    const entry = { type: BADGE_TYPE, issuer: signer.did, evidence: reportUrl, credential: badge };
    return { badge, svg: badgeImage(badge), snippet: { trust: { ...audited, level: 'audited', badges: [entry] } } };
  });
  const dids = report.agents.map(({ key }) => key);
  const domains = distinct(earned.map(({ subject }) => subject.domain));
  const isOwn = domains.some((domain) => isPublisher(signer, { domain, dids }));
  const warnings = isOwn ? [`${signer.did} is the publisher's own, and a self-issued badge proves no tier`] : [];
  return { badges, statusList: list.sign(signer, now), refusals, warnings };
}
