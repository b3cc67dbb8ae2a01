import { problemOf } from '../observe/problems.js';
import { obstacleIn } from '../observe/status.js';
import type { Report } from '../report/report.js';

/**
 * Whether something went unseen in an audit. A failing row lists only its failures, so the evidence is asked too:
 * that row may have had another subject that did not answer.
 */
export function hadTrouble({ results, evidence }: Report, profile: string): boolean {
  return (
    results.some((row) => row.profile === profile && (row.outcome === 'inconclusive' || row.outcome === 'error')) ||
    [...evidence.dns, ...evidence.http].some(({ failure }) => failure && problemOf(failure).outcome !== 'fail') ||
    evidence.http.some(
      ({ response }) => response && obstacleIn({ ...response, body: Buffer.from(response.body.slice(0, 20_000)) }),
    )
  );
}
