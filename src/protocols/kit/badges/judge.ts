import { LIMITS } from '../../../base/limits.js';
import { quote } from '../../../base/secrets.js';
import { type JsonObject, remember } from '../../../base/values.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { fault, notAttempted, type Problem } from '../../../model/problems.js';
import type { Agent } from '../../../model/report.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Collecting } from '../protocol.js';
import { duplicateKeyIn } from '../trust-documents.js';
import { type Authenticity, BadgeChecker, isPublisher } from './checker.js';
import type { Badge } from './credential.js';

/** The agent that shows a badge. */
export interface Bearer {
  profile: string;
  domain: string;
  agent: Omit<Agent, 'profile'>;
  /** DIDs and keys (as did:key) that are known to be the publisher's. */
  ownDids: (string | undefined)[];
}

export interface JudgedBadge {
  credential: Subject<JsonObject>;
  badge?: Badge;
  stages: Staged['stages'];
  /** Why it is not valid: a fault if there is one, or else what is undecided. */
  problem?: Problem;
  /** It is forged or borrowed, which no other badge makes up for. */
  isDishonest: boolean;
  /** Valid, and from a recognised issuer who is not the publisher. */
  counts: boolean;
}

const isFault = (problem?: Problem): boolean => problem?.outcome === 'fail';

function borrowing({ credentialSubject: bound }: Badge, { profile, domain, agent }: Bearer): Problem | undefined {
  const here = { profile, identity: agent.identity, domain };
  const names = (['domain', 'identity', 'profile'] as const).filter((name) => here[name] !== '');
  const name = names.find((one) => bound[one] !== here[one]);
  if (!name) return domain ? undefined : notAttempted('offline', 'give --domain to compare it');
  const details = { found: quote(bound[name]), expected: quote(here[name]) };
  return fault('borrowed', `the badge was issued for another ${name}, ${details.found}`, details);
}

function changeSinceAudit({ credentialSubject }: Badge, { agent }: Bearer): Problem | undefined {
  if (credentialSubject.entryDigest === agent.entryDigest) return undefined;
  return fault('entry-changed', 'the entry has changed since the audit, so the badge no longer covers it');
}

/** Takes each badge through the questions in turn, and asks nothing more of the network once one has failed. */
export class BadgeJudge {
  private readonly checker: BadgeChecker;
  private readonly auditors: string[];
  private readonly authenticities = new Map<JsonObject, Promise<Authenticity>>();

  constructor({ now, run, summariseReport }: Collecting, fetcher: Fetcher) {
    this.checker = new BadgeChecker(fetcher, {
      now,
      isStaging: run.staging.length > 0,
      auditors: run.auditors,
      summariseReport,
    });
    this.auditors = run.auditors;
  }

  async judge(credential: Subject<JsonObject>, bearer: Bearer): Promise<JudgedBadge> {
    const {
      badge,
      key,
      problem: authentic,
    } = await remember(this.authenticities, credential.value, () =>
      this.checker.authenticity(credential.value, [duplicateKeyIn(credential) ?? []].flat()),
    );
    const problems: Record<string, Problem | undefined> = { authentic };
    const goesOn = (): boolean => !Object.values(problems).some(isFault);
    if (badge) problems.subject = borrowing(badge, bearer);
    if (badge && goesOn()) problems.current = changeSinceAudit(badge, bearer) ?? (await this.checker.currency(badge));
    if (badge && goesOn() && !authentic) Object.assign(problems, await this.support(badge));

    const problem = Object.values(problems).find(isFault) ?? Object.values(problems).find(Boolean);
    // A report that its host has replaced is a mishap of an old badge, as expiry is.
    const isUnsupported = isFault(problems.supported) && problems.supported?.reason !== 'report-replaced';
    const isDishonest = isFault(authentic) || isFault(problems.subject) || isUnsupported;
    problems.valid = problem;
    if (badge && !problem) problems.recognised = this.distrust({ did: badge.issuer, key }, bearer);
    const stages = Object.fromEntries(Object.entries(problems).map(([stage, found]) => [stage, found ?? null]));
    return { credential, badge, stages, problem, isDishonest, counts: stages.recognised === null };
  }

  /**
   * Anyone can issue a badge, and so make us parse and replay its report. A stranger's gets no more room than any other
   * document; a larger one is left unexamined, which raises no tier, since its issuer is not recognised.
   */
  private async support(badge: Badge): Promise<{ supported?: Problem }> {
    const isRecognised = this.auditors.includes(badge.issuer);
    const { problem, isOversized } = await this.checker.support(badge, isRecognised ? undefined : LIMITS.bodyBytes);
    return isOversized && !isRecognised ? {} : { supported: problem };
  }

  private distrust(issuer: Parameters<typeof isPublisher>[0], { domain, agent, ownDids }: Bearer): Problem | undefined {
    if (isPublisher(issuer, { domain, dids: [...ownDids, agent.key, agent.identity] })) {
      return fault('self-issued', `its issuer, ${issuer.did}, is the publisher`, { pointer: '/issuer' });
    }
    if (this.auditors.includes(issuer.did)) return undefined;
    const message = `the badge can count only with --auditor ${issuer.did}`;
    return fault('unrecognised-issuer', message, { pointer: '/issuer' });
  }
}
