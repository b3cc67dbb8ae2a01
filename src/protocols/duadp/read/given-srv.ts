import { isAtOrUnder } from '../../../base/names.js';
import type { Subject } from '../../../engine/facts.js';
import { notAttempted, type Problem } from '../../../model/problems.js';
import type { GivenRecords, GivenSrv } from '../../kit/protocol.js';
import type { DuadpFacts } from '../collections.js';
import { lackOfAddress, misspeltHost, type TargetFact, targetsIn } from './srv.js';

const UNSHOWN = notAttempted('offline', 'the file does not show the address of the target');

function addressProblem(host: string, domain: string, { alias, hasAddress }: GivenSrv): Problem | null {
  if (hasAddress) return null;
  // No part of a zone that the file leaves out has the domain twice in a name.
  const isDoubled = domain !== '' && !alias && isAtOrUnder(host, `${domain}.${domain}`);
  if (hasAddress === undefined && !isDoubled) return UNSHOWN;
  return lackOfAddress(host, domain, `${host} has no A or AAAA record`);
}

function subjectsOf(line: GivenSrv, domain: string): Subject<TargetFact>[] {
  return targetsIn({ records: [line.record] }).map((target) => {
    const address = misspeltHost(target.host) ?? addressProblem(target.host, domain, line);
    return { label: line.label, source: line.source, value: { ...target, cname: line.alias, stages: { address } } };
  });
}

/** The SRV targets in a file given to `lint`. None when it does not show whether there are any. */
export function givenTargets(given: GivenRecords, domain: string): DuadpFacts {
  const { srv, isWhole, misplaced, owner } = given;
  const subjects = srv.flatMap((line) => subjectsOf(line, domain));
  if (subjects.length > 0) return { targets: misplaced ? { subjects: [], whenEmpty: misplaced } : { subjects } };
  if (!isWhole || misplaced || srv.length > 0) return {};
  return { targets: { subjects, whenEmpty: { reason: 'no-record', message: `${owner} has no SRV record` } } };
}
