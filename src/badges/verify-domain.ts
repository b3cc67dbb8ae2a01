import type { AuditOptions } from '../audit/options.js';
import { readOnce } from '../audit/reading.js';
import { UsageError } from '../base/errors.js';
import { parseTarget } from '../base/target.js';
import { plural } from '../base/values.js';
import type { Subject } from '../engine/facts.js';
import { presentable } from '../engine/judge.js';
import { about, inconclusive, leftOpenBy, type Problem } from '../model/problems.js';
import type { Agent } from '../model/report.js';
import type { NetworkOptions } from '../net/options.js';
import type { LinkFact } from '../protocols/kit/badges/links.js';
import { type BadgeFact, CHANGED } from '../protocols/kit/badges/verification.js';
import type { Located, Publication } from '../protocols/kit/read.js';
import { ownBadge } from '../protocols/kit/rules/badges.js';
import { badgeFindings, type Verifier } from './badge-findings.js';
import {
  answerOf,
  conclude,
  unsigned,
  VERIFICATION_FORMAT,
  type Verification,
  type VerificationAnswer,
  worstAnswer,
} from './verification.js';

export interface VerifyDomainOptions
  extends NetworkOptions,
    Pick<AuditOptions, 'auditor' | 'at' | 'profile' | 'trustAnchor'> {}

/** `reports/domain-verification.schema.json` describes each member. */
export interface DomainVerification {
  format: typeof VERIFICATION_FORMAT;
  kind: 'domain-verification';
  target: string;
  /** `pass` only when the domain shows a badge, and all that it shows hold. */
  verdict: Verification['verdict'];
  message: string;
  badges: Verification[];
  /** Places that may hold a badge, and could not be read. */
  unread: ({ place: string } & VerificationAnswer)[];
}

const keyOf = ({ name, identity, entryDigest }: Omit<Agent, 'profile'>): string =>
  JSON.stringify([name, identity, entryDigest]);

/** `obstacle` is what would keep the entry from a badge today. Its cause may be an outage, so it settles nothing. */
function entryProblem(fact: BadgeFact, obstacle?: string): Problem | undefined {
  const mismatch = ownBadge(fact) ?? (fact.stages.current === CHANGED ? CHANGED : undefined);
  if (mismatch || obstacle === undefined) return mismatch;
  return inconclusive('grounds-unconfirmed', presentable(`the entry is as it was audited, but ${obstacle}`));
}

function verificationOf(fact: BadgeFact, obstacle: string | undefined, verifier: Verifier): Verification {
  const { badge, issuerKey, bearer, stages, support } = fact;
  const { profile, agent, ownDids } = bearer;
  const shownBy = { profile, name: presentable(agent.name) };
  const signature = { signer: badge?.issuer, key: issuerKey, problem: stages.authentic ?? undefined };
  if (!badge) return { ...conclude('badge', unsigned(signature)), shownBy };

  const lapse = stages.current === CHANGED ? undefined : stages.current;
  // An audit leaves a stranger's large report unread, and raises no tier for it. Here that is an open question.
  const tooLarge = `its report is too large to examine for a stranger; give --auditor ${badge.issuer}`;
  const seen = support && !('supported' in stages) ? { problem: inconclusive('limit-exceeded', tooLarge) } : support;
  const findings = badgeFindings(
    { badge, signature, lapse, support: seen, ownDids: [...ownDids, agent.key] },
    verifier,
  );
  const entry = answerOf(
    entryProblem(fact, obstacle),
    'the entry that shows it is the one that was audited, unchanged',
  );
  return { ...conclude('badge', { ...findings, answers: { ...findings.answers, entry } }), shownBy };
}

function badgesIn({ facts, entries }: Publication, verifier: Verifier): Verification[] {
  // These entries have been through the steps that follow the reading of badges.
  const barred = entries.filter(({ agent }) => agent.badgeObstacle);
  const obstacles = new Map(barred.map(({ agent }) => [keyOf(agent), agent.badgeObstacle]));
  const shown = (facts.badges?.subjects ?? []) as Subject<BadgeFact>[];
  return shown.map(({ value }) => verificationOf(value, obstacles.get(keyOf(value.bearer.agent)), verifier));
}

/** A link to something else is no badge, and a link to nothing is one that does not hold. Any other trouble may pass. */
function linkProblem({ stages }: LinkFact): Problem | undefined {
  const [readable] = [stages.readable].flat();
  if (!readable || readable.reason === 'not-a-badge' || readable.reason === 'no-credential') return undefined;
  return readable.reason === 'not-found' ? readable : leftOpenBy(readable, 'third-party');
}

/** Why some entries, and so their badges, may have been missed. */
function gapIn({ facts, entries: [first], fetched = [] }: Publication): Problem | undefined {
  const lists = Object.values(facts).filter((one) => !first || one?.subjects.includes(first.subject));
  const unfetched = first ? undefined : fetched.find(({ problem }) => problem);
  const gap = unfetched?.problem
    ? about(unfetched.url, unfetched.problem)
    : [facts.badges, ...lists].find((one) => one?.gap)?.gap;
  return gap && leftOpenBy(gap, 'publisher');
}

function unreadIn(profile: string, located: Located): { place: string; problem?: Problem }[] {
  if (located.status !== 'present') return located.status === 'unknown' ? [located] : [];
  const links = (located.publication.facts.badgeLinks?.subjects ?? []) as Subject<LinkFact>[];
  return [
    { place: `the entries of ${profile}`, problem: gapIn(located.publication) },
    ...links.map(({ label, source, value }) => ({
      place: `${label}#${source?.pointer ?? ''}`,
      problem: linkProblem(value),
    })),
  ];
}

function messageOn(badges: Verification[], unread: DomainVerification['unread']): string {
  const holding = badges.filter(({ verdict }) => verdict === 'pass').length;
  const count =
    badges.length > 0 ? `shows ${plural(badges.length, 'badge')}, of which ${holding} held` : 'shows no badge';
  return unread.length > 0 ? `${count}; ${plural(unread.length, 'place')} could not be read` : count;
}

/** Verifies each badge that a domain shows, against its entry as it stands now. It sends only DNS questions and GETs. */
export async function verifyDomain(domain: string, options: VerifyDomainOptions = {}): Promise<DomainVerification> {
  const target = parseTarget(domain);
  if (target.url) throw new UsageError(`${target.name} is a URL, not a domain`);
  const { context, found, suite } = await readOnce(target, options);
  const verifier = { auditors: context.run.auditors, now: context.now, suite };
  const badges = found.flatMap((one) => (one.status === 'present' ? badgesIn(one.publication, verifier) : []));
  const unread = found
    .flatMap((one) => unreadIn(one.protocol.id, one))
    .flatMap(({ place, problem }) => (problem ? { place: presentable(place), ...answerOf(problem) } : []));
  const outcomes = [...badges.map(({ verdict }) => verdict), ...unread.map(({ outcome }) => outcome)];
  const verdict = outcomes.length > 0 ? worstAnswer(outcomes) : 'fail';
  const message = `${target.name} ${messageOn(badges, unread)}`;
  return {
    format: VERIFICATION_FORMAT,
    kind: 'domain-verification',
    target: target.name,
    verdict,
    message,
    badges,
    unread,
  };
}
