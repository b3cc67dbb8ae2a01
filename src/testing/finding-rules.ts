import { maskSecrets } from '../base/secrets.js';
import { member, stepsOf, textAt } from '../base/values.js';
import type { Finding, Result } from '../model/check.js';
import { adviceFor } from '../model/reasons.js';
import type { Report } from '../model/report.js';

/** Every subject of these checks comes from an entry, though its place may be another document or a server. */
const OF_AN_ENTRY =
  /^endpoints\.|\.(?:inline|badge|attestation|did|signature)\.|^duadp-node\.(?:record\.|item\.by-name)/;
const IN_A_LIST = /^(.*?)#(\/(?:records|agents|results|data)\/\d+)(?:\/|$)/s;

/** The name of the entry that a finding points into, read afresh from the evidence. */
function publishedName({ subject, evidence: ids }: Finding, { evidence }: Report): string | undefined {
  const pointer = IN_A_LIST.exec(subject)?.[2];
  const body = evidence.http.findLast(({ id, response }) => ids?.includes(id) && response?.status === 200)?.response
    ?.body;
  if (!pointer || !body?.trimStart().startsWith('{')) return undefined;
  const entry = member(JSON.parse(body.trim()), ...stepsOf(pointer));
  const name = textAt(entry, 'metadata', 'name') ?? textAt(entry, 'id') ?? textAt(entry, 'name');
  return name?.trim() ? maskSecrets(name) : undefined;
}

function lapsesOf(finding: Finding, { check, outcome }: Result, report: Report): (string | false)[] {
  const { subject, entries, trouble, nextStep } = finding;
  const isUndecided = outcome === 'inconclusive' || outcome === 'error';
  const name = publishedName(finding, report);
  const isDerived = OF_AN_ENTRY.test(check) && subject !== report.target && !IN_A_LIST.test(subject);
  return [
    isUndecided && !(trouble && nextStep) && 'gives no advice',
    isUndecided && nextStep === adviceFor('').nextStep && 'has a reason that the table of reasons lacks',
    !isUndecided && !!(trouble ?? nextStep) && 'gives advice, though it is decided',
    name !== undefined && entries?.join() !== name && `does not name ${name}`,
    isDerived && !entries?.length && 'names no entry',
  ];
}

/** Where a report breaks two rules: a finding names its entry, and an undecided one says whose trouble it is. */
export function findingLapses(report: Report): string[] {
  return report.results.flatMap((row) =>
    row.findings.flatMap((finding) =>
      lapsesOf(finding, row, report).flatMap((lapse) => (lapse ? `${row.check} at ${finding.subject} ${lapse}` : [])),
    ),
  );
}
