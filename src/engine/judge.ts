import { messageOf } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { maskedStart, quote } from '../base/secrets.js';
import { distinct, isObject, member } from '../base/values.js';
import type { Check, Finding, Outcome, Result } from '../model/check.js';
import { PREVIEW } from '../model/preview.js';
import { fault, type Problem } from '../model/problems.js';
import { adviceFor, type Reason } from '../model/reasons.js';
import type { Collection, Facts, PredicateContext, Rule, Ruling, Subject, Vocabulary } from './facts.js';
import { entriesOf, keyOfEntry, namesOf } from './naming.js';
import { problemsIn, validatorFor } from './validators.js';

export interface Case {
  /** Names the subject of a finding that has no other. */
  target: string;
  facts: Facts;
  now: number;
  /** The opt-in groups that ran. */
  optIns: string[];
  /** The checks whose rows are to say how each entry fared. */
  required?: string[];
  /** With no network, no flag would run the other groups. */
  isOffline?: boolean;
  /** In a preview: why a subject that rests on these exchanges cannot be judged. */
  unshown?(evidence: string[]): Problem | undefined;
}

interface Judgement {
  result: Result;
  passedOn: Set<Subject>;
  faulty: Set<Subject>;
  /** Those of which a preview could not show what this check asks. They go on to the checks that need it. */
  unshownOn?: Set<Subject>;
  /** Why a preview showed nothing at all of a subject, which may then have parts that other checks would examine. */
  withheld?: Problem;
  /** What it and the checks that it needs did not pass, or could not see. */
  unsettled(): PlacedProblem['subject'][];
}

interface PlacedProblem {
  problem: Problem;
  subject: Pick<Subject, 'label' | 'source' | 'entries' | 'evidence' | 'parent'>;
}

const LONGEST_TEXT = 1000;

/** Publishers' text is masked, bounded, and made well-formed so that the report can be canonicalised. */
export function presentable(text: string): string {
  return maskedStart(text, LONGEST_TEXT).toWellFormed();
}

function evidenceOf(subject: PlacedProblem['subject'] | undefined): string[] | undefined {
  return subject && exchangesOf(subject.evidence ?? evidenceOf(subject.parent));
}

function exchangesOf(...ids: (string[] | string | undefined)[]): string[] | undefined {
  const all = distinct(ids.flatMap((some) => some ?? []).filter((id) => id !== ''));
  return all.length > 0 ? all : undefined;
}

function findingOf({ problem, subject }: PlacedProblem, vocabulary: Vocabulary): Finding {
  const { source } = subject;
  const pointer = source ? source.pointer + (problem.pointer ?? '') : '';
  const position = { ...source?.document.locate(pointer), ...problem.position };
  return {
    subject: presentable(pointer ? `${subject.label}#${pointer}` : subject.label),
    ...namesOf(subject, vocabulary, problem.pointer),
    reason: problem.reason,
    message: presentable(problem.message),
    found: problem.found && presentable(problem.found),
    expected: problem.expected && presentable(problem.expected),
    ...position,
    evidence: exchangesOf(position.exchange, evidenceOf(subject), problem.evidence),
    ...(problem.outcome === 'inconclusive' && adviceFor(problem.reason, problem.trouble)),
  };
}

export function resultOf(check: Check, outcome: Outcome, details: Partial<Result> = {}): Result {
  const { id, profile, title, level, rule, fix, citation } = check;
  const advice = outcome === 'fail' || outcome === 'inconclusive' ? { fix, citation } : {};
  return { check: id, profile, title, level, outcome, examined: 0, findings: [], ...details, ...advice, rule };
}

function causeOf({ check, outcome, cause }: Result): Result['cause'] {
  return outcome === 'fail' || outcome === 'inconclusive' || outcome === 'error' ? { check, outcome } : cause;
}

/** An unmet prerequisite still lets a subject through if it passed on that subject, or on what holds it. */
function clears({ passedOn, faulty, unshownOn }: Judgement, subject: Subject): boolean {
  const lineage: Subject[] = [];
  for (let link: Subject | undefined = subject; link; link = link.parent) lineage.push(link);
  return (
    lineage.some((link) => passedOn.has(link) || unshownOn?.has(link)) && !lineage.some((link) => faulty.has(link))
  );
}

function examine(check: Check, vocabulary: Vocabulary, context: PredicateContext, room: number): Ruling {
  const { subject } = context;
  if (subject.unseen) return subject.unseen;
  if (check.when && !validatorFor(check.when)(subject.value)) return undefined;
  if (check.schema) return problemsIn(subject.value, check.schema, room);
  const rule = member(vocabulary.collections, check.each, 'rules', check.predicate ?? '') as Rule<unknown> | undefined;
  if (rule) return rule(subject.value, context);
  const predicate = vocabulary.predicates[check.predicate ?? ''];
  if (!predicate) throw new Error(`no predicate named ${check.predicate}`);
  return predicate.test(subject.value as never, (check.options ?? {}) as never, context);
}

/** A check may give its failures a reason, a message and a place of its own. `{"field"}` is put in quotes. */
function inWordsOf({ reason, message, pointer, position }: Check, problem: Problem, value: unknown): Problem {
  const worded = (message ?? problem.wording)?.replace(/\{("?)(\w+)\1\}/g, (whole, quotes: string, name: string) => {
    if (name === 'found' || name === 'expected') return problem[name] ?? 'nothing';
    const field = member(value, name);
    return field === undefined ? whole : quotes || typeof field === 'object' ? quote(field) : String(field);
  });
  return {
    ...problem,
    reason: (reason ?? problem.reason) as Reason,
    message: worded ?? problem.message,
    // A schema's words for a whole subject say more than a dump of it would.
    found: worded && problem.pointer === '' && isObject(value) ? undefined : problem.found,
    pointer: pointer ?? problem.pointer,
    position: position ?? problem.position,
  };
}

/** Of a subject that could not be seen, a field that is unknown may have any value. */
function mayBe({ value, unseen }: Subject, field: string, wanted: unknown): boolean {
  const found = member(value, field);
  return found === wanted || (!!unseen && found === undefined);
}

function judgeOne(check: Check, unmet: Judgement[], vocabulary: Vocabulary, audited: Case): Judgement {
  const { target, facts, now, unshown } = audited;
  const { subjects, gap, whenEmpty }: Collection = facts[check.each] ?? { subjects: [] };
  const conditions = Object.entries(check.where ?? {});
  const passedOn = new Set<Subject>();
  const faulty = new Set<Subject>();
  const unshownOn = new Set<Subject>();
  let withheld: Problem | undefined;
  const located: PlacedProblem[] = [];
  const troubled = new Set<PlacedProblem['subject']>(gap ? [{ label: target }] : []);
  const memory = new Map();
  const counts = { fail: 0, inconclusive: 0, skipped: 0 };
  const note = (problem: Problem, subject: PlacedProblem['subject']): void => {
    troubled.add(subject);
    if (++counts[problem.outcome] <= LIMITS.findingsPerCheck) located.push({ problem, subject });
  };

  for (const subject of subjects) {
    if (conditions.some(([field, wanted]) => !mayBe(subject, field, wanted))) continue;
    if (!unmet.every((need) => clears(need, subject))) continue;
    const hidden = unshown?.(evidenceOf(subject) ?? []);
    withheld ??= hidden;
    const ruling =
      hidden ?? examine(check, vocabulary, { now, subject, memory }, LIMITS.findingsPerCheck - counts.fail);
    if (ruling === undefined) continue;
    const problems = [ruling ?? []].flat();
    const isFaulty = problems.some(({ reason }) => reason !== PREVIEW && reason !== 'offline');
    (isFaulty ? faulty : problems.length > 0 ? unshownOn : passedOn).add(subject);
    for (const problem of problems) {
      note(problem.outcome === 'fail' && !subject.unseen ? inWordsOf(check, problem, subject.value) : problem, subject);
    }
  }
  const examined = passedOn.size + faulty.size + unshownOn.size;
  if (gap && unmet.length === 0) note(gap, { label: target });
  if (examined === 0 && !gap && unmet.length === 0 && check.ifNone === 'fail') {
    const {
      reason = 'none-found',
      message = `there is nothing in "${check.each}"`,
      position,
      evidence,
    } = whenEmpty ?? {};
    note(fault((check.reason ?? reason) as Reason, message, { position, evidence }), { label: target });
  }

  const conclude = (outcome: Outcome, details?: Partial<Result>): Judgement => ({
    result: resultOf(check, outcome, { examined, ...details }),
    passedOn,
    faulty,
    unshownOn,
    withheld,
    unsettled: () => distinct([...troubled, ...unmet.flatMap((need) => need.unsettled())]),
  });
  const [blocker] = unmet.toSorted(
    (a, b) => +(causeOf(b.result)?.outcome === 'fail') - +(causeOf(a.result)?.outcome === 'fail'),
  );
  for (const outcome of ['fail', 'inconclusive', 'skipped'] as const) {
    if (outcome === 'skipped' && blocker) {
      return conclude('blocked', { blockedBy: blocker.result.check, cause: causeOf(blocker.result) });
    }
    if (counts[outcome] === 0) continue;
    const findings = located
      .filter(({ problem }) => problem.outcome === outcome)
      .map((one) => findingOf(one, vocabulary));
    const undecided = (outcome === 'fail' && counts.inconclusive) || undefined;
    return conclude(outcome, { findings, omitted: counts[outcome] - findings.length || undefined, undecided });
  }
  return conclude(examined > 0 ? 'pass' : 'not-applicable');
}

function unexamined(check: Check, outcome: Outcome, subject: string, reason: Reason, message: string): Judgement {
  const findings = [{ subject, reason, message: presentable(message), ...(outcome === 'error' && adviceFor(reason)) }];
  const result = resultOf(check, outcome, { findings });
  return { result, passedOn: new Set(), faulty: new Set(), unsettled: () => [{ label: subject }] };
}

/** A subject that belongs to no entry, such as a DNS record, concerns them all. */
function byEntryOf({ passedOn, unsettled }: Judgement, vocabulary: Vocabulary): Result['byEntry'] {
  const namesIn = (subjects: PlacedProblem['subject'][]): string[] | true => {
    const names = subjects.map((subject) => entriesOf(subject, vocabulary));
    return names.some(({ length }) => length === 0) || distinct(names.flat().map(keyOfEntry).map(presentable));
  };
  return { passed: namesIn([...passedOn]), unmet: namesIn(unsettled()) };
}

/** One row for each check. Pure: no network, clock or randomness. */
export function judge(checks: Check[], vocabulary: Vocabulary, audited: Case): Result[] {
  const { target, optIns, required, isOffline } = audited;
  const judged = new Map<string, Judgement>();
  const judgementOf = (check: Check): Judgement => {
    if (check.optIn && !optIns.includes(check.optIn)) {
      const reason = isOffline ? 'offline' : 'needs-opt-in';
      return unexamined(check, 'skipped', target, reason, `runs only with --${check.optIn}`);
    }
    const needs = check.needs.flatMap((id) => judged.get(id) ?? []);
    const unmet = needs.filter(({ result }) => causeOf(result));
    try {
      const judgement = judgeOne(check, unmet, vocabulary, audited);
      const withheld = judgement.result.outcome === 'not-applicable' && needs.find((need) => need.withheld)?.withheld;
      return withheld ? { ...unexamined(check, 'skipped', target, PREVIEW, withheld.message), withheld } : judgement;
    } catch (error) {
      return unexamined(check, 'error', target, 'internal-error', `a bug in this tool: ${messageOf(error)}`);
    }
  };
  for (const check of checks) judged.set(check.id, judgementOf(check));
  return [...judged].map(([id, one]) =>
    required?.includes(id) ? { ...one.result, byEntry: byEntryOf(one, vocabulary) } : one.result,
  );
}

/** Each subject that fails one check, or leaves it inconclusive, whatever its prerequisites say, with the first cause. */
export function faultsIn(
  check: Check,
  vocabulary: Vocabulary,
  facts: Facts,
  now: number,
  sought: Problem['outcome'] = 'fail',
): [Subject, Problem][] {
  const conditions = Object.entries(check.where ?? {});
  const memory = new Map();
  return (facts[check.each]?.subjects ?? []).flatMap((subject): [Subject, Problem][] => {
    if (conditions.some(([field, wanted]) => !mayBe(subject, field, wanted))) return [];
    const problems = [examine(check, vocabulary, { now, subject, memory }, 1) ?? []].flat();
    const problem = problems.find(({ outcome }) => outcome === sought);
    return problem ? [[subject, sought === 'fail' ? inWordsOf(check, problem, subject.value) : problem]] : [];
  });
}

/** When nothing of a profile could be seen, one check carries the cause and blocks the others. */
export function judgeUnseen(
  checks: Check[],
  carrier: string,
  outcome: 'inconclusive' | 'error',
  { subject, reason, message, trouble, evidence }: Finding,
): Result[] {
  const findings = [
    {
      subject: presentable(subject),
      reason,
      message: presentable(message),
      evidence: exchangesOf(evidence),
      ...adviceFor(reason, trouble),
    },
  ];
  return checks.map((check) =>
    check.id === carrier
      ? resultOf(check, outcome, { findings })
      : resultOf(check, 'blocked', { blockedBy: carrier, cause: { check: carrier, outcome } }),
  );
}
