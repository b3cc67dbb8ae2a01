import type { Result } from '../engine/check.js';
import type { HttpExchange } from '../evidence/evidence.js';
import { problemOf } from '../observe/problems.js';
import { obstacleIn } from '../observe/status.js';
import type { Profile, Report } from '../report/report.js';
import { distinct } from '../values.js';

const isUndecided = ({ outcome }: Result): boolean => outcome === 'inconclusive' || outcome === 'error';

function wentUnanswered({ failure, response }: Pick<HttpExchange, 'failure' | 'response'>): boolean {
  if (failure && problemOf(failure).outcome !== 'fail') return true;
  return !!response && !!obstacleIn({ ...response, body: Buffer.from(response.body.slice(0, 20_000)) });
}

/**
 * Whether something went unseen in an audit. A failing row lists only its failures, so the evidence is asked too:
 * that row may have had another subject that did not answer.
 */
export function hadTrouble({ results, evidence }: Report, profile: string): boolean {
  return (
    results.some((row) => row.profile === profile && isUndecided(row)) ||
    [...evidence.dns, ...evidence.http].some(wentUnanswered)
  );
}

/**
 * Whether a row that fails over one request may also stand for another that gave no answer: it has subjects beyond
 * those that it lists, and a URL that never answered is accounted for nowhere in the report.
 */
export function mayHideUndecided({ findings, examined }: Result, { results, profiles, evidence }: Report): boolean {
  const own = new Set(findings.flatMap((finding) => finding.evidence ?? []));
  const isOverRequest = evidence.http.some(({ id, response }) => own.has(id) && (!response || response.status >= 400));
  if (!isOverRequest || examined <= distinct(findings.map(({ subject }) => subject)).length) return false;
  const cited = new Set(results.flatMap((row) => row.findings.flatMap((finding) => finding.evidence ?? [])));
  const explained = new Set([
    ...profiles.flatMap(({ absence }) => absence?.tried.map(({ place }) => place) ?? []),
    ...evidence.http.filter((one) => cited.has(one.id) || !wentUnanswered(one)).map(({ request }) => request.url),
  ]);
  return evidence.http.some(({ request }) => !explained.has(request.url));
}

/** Whether an agent that is missing from the report is really not published under this profile. */
export function listsAll({ results, agents }: Report, { id, verdict }: Profile): boolean {
  if (results.some((row) => row.profile === id && row.level === 'must' && isUndecided(row))) return false;
  return verdict === 'pass' || agents.some(({ profile }) => profile === id);
}

/** A group such as `endpoints` examines what the profiles list, and has nothing to say of a list that was not read. */
export function mayLackSubjects(report: Report, group: string): boolean {
  const { profiles } = report;
  return profiles.every(({ id }) => id !== group) && profiles.some((one) => !one.absence && !listsAll(report, one));
}
