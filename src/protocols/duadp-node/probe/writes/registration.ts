import { statusOf } from '../../replies.js';
import { NOBODY, OWNER, refusalProblem, type Sender, type WriteSession, type WriteStage } from './session.js';

/** The applicants are under `.invalid`, so a node that looks for their manifests troubles nobody. */
export async function probeRegistration(session: WriteSession, url: string, nonce: string): Promise<void> {
  const attempts: [WriteStage, string, Sender, applicant: string | undefined, refusals: number[]][] = [
    [
      'peer-authenticated',
      'a registration with no credentials',
      NOBODY,
      `https://assay-probe-${nonce}-1.invalid`,
      [401, 403],
    ],
    ['peer-validated', 'a registration with no "url"', OWNER, undefined, [400, 422]],
    [
      'peer-validated',
      'an applicant that has no manifest',
      OWNER,
      `https://assay-probe-${nonce}-2.invalid`,
      [400, 409, 422, 424],
    ],
  ];
  for (const [stage, what, sender, applicant, refusals] of attempts) {
    const name = `assay-probe-${nonce}`;
    const reply = await session.send('POST', url, sender, { url: applicant, name });
    // A node that only lists its peers takes no registrations, and no rule says that it must.
    if ([404, 405, 501].includes(statusOf(reply) ?? 0)) return;
    const problem = refusalProblem(reply, what, ...refusals);
    session.record(stage, reply, problem);
    if (problem?.outcome === 'fail' || (problem && !reply.unsent && (statusOf(reply) ?? 500) >= 500)) {
      const certainty = problem.outcome === 'fail' ? 'left behind' : 'may have left behind';
      session.notes.push(
        `the write checks ${certainty} the peer ${applicant ?? name}; DUADP has no request to remove one`,
      );
    }
  }
}
