import { isDeepStrictEqual } from 'node:util';
import { describeLimit, LIMITS } from '../../../base/limits.js';
import { quote } from '../../../base/secrets.js';
import { CLOCK_SKEW, DAY, parseTime } from '../../../base/time.js';
import { isObject, type JsonObject, member, remember } from '../../../base/values.js';
import { sealOf } from '../../../crypto/proof.js';
import { about, fault, inconclusive, type Problem } from '../../../model/problems.js';
import type { Run } from '../../../model/report.js';
import type { Fetcher } from '../../../observe/did.js';
import { checkSignature, type Signature, undecidedBy } from '../../../observe/signature.js';
import { bitAt, revocationsIn } from './bitstring.js';
import { type Badge, badgeFault, LONGEST_BADGE_DAYS } from './credential.js';
import { type BadgeCandidate, obstaclesTo, type ReportSummary, type SummariseReport } from './summary.js';

/** The reason given for a report that is sound in itself, but is not what the badge says it is. */
const UNSUPPORTED = 'unsupported-by-report';

export interface Authenticity extends Signature {
  /** Set when the credential is well formed and not known to be forged, though `problem` may leave that open. */
  badge?: Badge;
}

type Audit = NonNullable<ReportSummary['audit']>;

export interface Support {
  problem?: Problem;
  audit?: Audit;
  /** The report was not read, as it is larger than was allowed. */
  isOversized?: boolean;
}

interface SignedSummary extends ReportSummary {
  signature?: Signature;
  isOversized?: boolean;
  byIdentity: Map<string, BadgeCandidate[]>;
}

function lapseOf({ validFrom, validUntil }: Badge, now: number): Problem | undefined {
  const [from, until] = [parseTime(validFrom) as number, parseTime(validUntil) as number];
  if (until <= now) return fault('expired', `the badge expired on ${validUntil}`, { found: validUntil });
  if (from > now + CLOCK_SKEW) return fault('not-yet-valid', `the badge is not valid until ${validFrom}`);
  if (until - from <= LONGEST_BADGE_DAYS * DAY + CLOCK_SKEW) return undefined;
  return fault('lasts-too-long', `the badge would last more than ${LONGEST_BADGE_DAYS} days`);
}

function unreadable(what: string, cause: Problem, reason: Problem['reason']): Problem {
  const { outcome, message } = undecidedBy(`${what} cannot be read`, cause);
  return { outcome, reason: outcome === 'skipped' ? cause.reason : reason, message };
}

/** What a badge says that its report does not bear out. */
function overstatement(badge: Badge, audit: Audit, candidate: BadgeCandidate): Problem | undefined {
  const [{ observedAt, suiteVersion, optIns, required, houseRules = [] }] = badge.evidence;
  // A badge of 0.1.0 lists the groups that failed too, and that is no forgery.
  const ran = optIns.every((group) => audit.optIns.includes(group));
  if (observedAt !== audit.observedAt || suiteVersion !== audit.suiteVersion || !ran) {
    return fault(UNSUPPORTED, "the badge misstates the audit's time, suite version or opt-in groups");
  }
  const isBorneOut =
    (!required || isDeepStrictEqual(required, candidate.required)) &&
    houseRules.every((check) => audit.policy?.houseRules.includes(check));
  if (audit.policy && !isBorneOut) return fault(UNSUPPORTED, 'the badge misstates the checks that were required');
  const obstacles = obstaclesTo(badge.staging, audit.obstacles);
  const cause = obstacles.find(({ isUncertain }) => !isUncertain)?.message ?? candidate.obstacle;
  if (cause !== undefined) return fault(UNSUPPORTED, `the report earns no such badge: ${cause}`);
  if ((parseTime(badge.validUntil) as number) > candidate.until) {
    return fault(UNSUPPORTED, `the badge outlasts the attestation, or the ${LONGEST_BADGE_DAYS} days after the audit`);
  }
  const [open] = obstacles;
  return open && inconclusive('partly-reproduced', `this release cannot tell whether a badge needed ${open.check}`);
}

/** Answers the questions about badges. Many badges share one report and one status list, each of which is read once. */
export class BadgeChecker {
  private readonly lists = new Map<string, Promise<{ bits?: Buffer; problem?: Problem }>>();
  private readonly reports = new Map<string, Promise<SignedSummary>>();
  /** Shared by all lists, since each is kept, and a few kilobytes can unpack to the whole limit. */
  private listBytesLeft = LIMITS.statusListBytes;

  constructor(
    private readonly fetcher: Fetcher,
    private readonly conditions: { now: number; run: Omit<Run, 'observedAt'>; summariseReport: SummariseReport },
  ) {}

  /** The signature comes first, so that an altered badge is called altered, not malformed or newer. */
  async authenticity(credential: JsonObject, duplicates: string[] = []): Promise<Authenticity> {
    const signature = await checkSignature(sealOf(credential, duplicates), this.fetcher);
    if (signature.problem?.outcome === 'fail') return signature;
    const flaw = badgeFault(credential);
    if (flaw) return { ...signature, problem: flaw.outcome === 'fail' ? flaw : (signature.problem ?? flaw) };
    const badge = credential as unknown as Badge;
    if (badge.issuer === signature.signer) return { ...signature, badge };
    const message = `it names ${quote(badge.issuer)} as its issuer, but is signed by ${quote(signature.signer)}`;
    return { ...signature, problem: fault('issuer-mismatch', message) };
  }

  /** Whether it counts here and now: its dates, its staging mark and its revocation. */
  async currency(badge: Badge): Promise<Problem | undefined> {
    const lapse = lapseOf(badge, this.conditions.now);
    if (lapse) return lapse;
    if (badge.staging && this.conditions.run.staging.length === 0) {
      return fault('staging-badge', 'it is a staging badge, which counts only in another staging run');
    }
    const { statusListCredential: url, statusListIndex } = badge.credentialStatus;
    const { bits, problem } = await remember(this.lists, `${badge.issuer} ${url}`, () =>
      this.readList(url, badge.issuer),
    );
    const isRevoked = bits && bitAt(bits, Number(statusListIndex));
    if (isRevoked !== undefined) return isRevoked ? fault('revoked', 'its issuer has revoked the badge') : undefined;
    const cause = problem ?? fault('out-of-range', `it has no place ${statusListIndex}`);
    return unreadable(`the status list at ${url}`, cause, 'status-unknown');
  }

  /** Whether the report that it names is its issuer's, replays, and earns this very badge. */
  async support(badge: Badge, maxBytes = LIMITS.signedReportBytes): Promise<Support> {
    const [{ id: url, digest }] = badge.evidence;
    const summary = await remember(this.reports, `${maxBytes} ${url}`, () => this.readReport(url, maxBytes));
    const { seal, signature, problem, audit, byIdentity, isOversized } = summary;
    const refuse = (cause: Problem): Support => ({ problem: about(`the report at ${url}`, cause), audit });
    if (!seal) {
      return { problem: unreadable(`the report at ${url}`, problem as Problem, 'report-unavailable'), isOversized };
    }
    if (seal.digest !== digest)
      return refuse(fault('report-replaced', 'it is not the one that the badge was issued on'));
    if (signature?.problem) return refuse(signature.problem);
    if (signature?.signer !== badge.issuer) return refuse(fault(UNSUPPORTED, `it is signed by ${signature?.signer}`));
    if (!audit) return refuse(problem as Problem);
    if (!audit.reproduction.bearsBadges) return refuse(audit.reproduction.problem as Problem);

    const { domain, profile, identity, entryDigest } = badge.credentialSubject;
    const bound = { domain, profile, identity, entryDigest };
    const candidate = byIdentity.get(identity)?.find(({ subject }) => isDeepStrictEqual(subject, bound));
    if (!candidate) return refuse(fault(UNSUPPORTED, `it did not audit this entry of ${quote(identity)} at ${domain}`));
    const lack = overstatement(badge, audit, candidate) ?? this.doubtAbout(badge, candidate);
    return lack ? refuse(lack) : { audit };
  }

  /** What cannot be replayed rests on the issuer's word, which only a recognised issuer's is. */
  private doubtAbout({ issuer }: Badge, { doubt }: BadgeCandidate): Problem | undefined {
    if (!doubt || (doubt === 'unrecorded' && this.conditions.run.auditors.includes(issuer))) return undefined;
    const message =
      doubt === 'differs'
        ? 'another build made it, and this one does not find in its evidence all that the badge needs'
        : `another build made it, and its evidence lacks a part that this one needs; it counts with --auditor ${issuer}`;
    return inconclusive('partly-reproduced', message);
  }

  private async readList(url: string, issuer: string): Promise<{ bits?: Buffer; problem?: Problem }> {
    const { document, problem: unfetched } = await this.fetcher.fetchJson(url);
    if (!document) return { problem: unfetched };
    const list = document.value;
    const bits = revocationsIn(list, this.listBytesLeft);
    this.listBytesLeft -= bits?.length ?? 0;
    if (!bits || !isObject(list)) {
      const message = `it is no Bitstring Status List of revocations, or is past ${describeLimit('statusListBytes')}`;
      return { problem: fault('not-a-list', message) };
    }
    const { signer, problem } = await checkSignature(sealOf(list, document.duplicateKeys()), this.fetcher);
    if (problem) return { problem };
    if (signer !== issuer || list.id !== url) {
      return { problem: fault('another-list', "it is not the list that the badge's issuer made for this URL") };
    }
    const until = parseTime(member(list, 'validUntil'));
    const isStale = until !== undefined && until <= this.conditions.now;
    return isStale ? { problem: inconclusive('stale-list', 'it is past its validUntil') } : { bits };
  }

  private async readReport(url: string, maxBytes: number): Promise<SignedSummary> {
    const { document, problem, response } = await this.fetcher.fetchJson(url, {
      maxBytes,
      summarise: (body) => this.conditions.summariseReport(body, maxBytes <= LIMITS.bodyBytes),
    });
    const summary = (document?.value ?? { problem }) as ReportSummary;
    const byIdentity = new Map<string, BadgeCandidate[]>();
    for (const candidate of summary.audit?.candidates ?? []) {
      remember(byIdentity, candidate.subject.identity, () => []).push(candidate);
    }
    const signature = summary.seal && (await checkSignature(summary.seal, this.fetcher));
    const isOversized = response?.oversized || (!!document && summary.problem?.reason === 'limit-exceeded');
    return { ...summary, signature, byIdentity, isOversized };
  }
}
