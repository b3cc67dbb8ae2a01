import type { Result } from '../../model/check.js';
import type { HttpExchange } from '../../model/evidence.js';
import { problemOf } from '../../model/problems.js';
import type { Profile, Report } from '../../model/report.js';
import { CHALLENGE_BYTES } from '../../net/challenge.js';
import { obstacleIn } from '../../observe/status.js';

const isUndecided = ({ outcome, undecided }: Result): boolean =>
  outcome === 'inconclusive' || outcome === 'error' || !!undecided;

function wentUnanswered({ failure, response }: Pick<HttpExchange, 'failure' | 'response'>): boolean {
  if (failure && problemOf(failure).outcome !== 'fail') return true;
  return !!response && !!obstacleIn({ ...response, body: Buffer.from(response.body.slice(0, CHALLENGE_BYTES)) });
}

/** Whether something went unseen in an audit. The evidence counts too, as no check need depend on what did not answer. */
export function hadTrouble({ results, evidence }: Report, profile: string): boolean {
  return (
    results.some((row) => row.profile === profile && isUndecided(row)) ||
    [...evidence.dns, ...evidence.http].some(wentUnanswered)
  );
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
