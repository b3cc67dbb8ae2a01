import { parseWebUrl } from '../base/names.js';
import { distinct, grouped, plural, remember } from '../base/values.js';
import { type Citation, type Finding, LEVELS, type Outcome, type Result } from '../model/check.js';
import { adviceFor } from '../model/reasons.js';
import type { Agent, Profile, Report } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Verdict } from '../model/verdict.js';
import { ALL, protocolOf } from '../protocols/index.js';
import { previewHint, previewNotice } from './preview.js';
import { shown } from './shown.js';

/** Findings that say the same thing about different places. */
export interface Statement extends Pick<Finding, 'message' | 'found' | 'expected' | 'trouble' | 'nextStep'> {
  spots: Spot[];
}

interface Spot {
  place: string;
  /** Set when the findings of a statement differ in this, and the statement then has none. */
  found?: string;
  finding: Finding;
  /** Of the finding in its row. */
  index: number;
}

/** A row that needs attention, with the rows that it kept from running. */
export interface Issue {
  result: Result;
  statements: Statement[];
  blocked: Result[];
}

export type IssueKind = 'failure' | 'warning' | 'suggestion' | 'undecided';

/** The rows of one profile, or of a group such as `endpoints`, which has no verdict. */
export interface ProfileRows {
  id: string;
  title: string;
  profile?: Profile;
  results: Result[];
}

/** A report in the order in which a person reads it. Every format for people starts from this. */
export interface Outline {
  issues: Record<IssueKind, Issue[]>;
  skipped: { why: string; results: Result[] }[];
  groups: ProfileRows[];
}

/** In reading order. */
export const ISSUE_HEADINGS: [IssueKind, string][] = [
  ['failure', 'Failures'],
  ['undecided', 'Could not be decided'],
  ['warning', 'Warnings'],
  ['suggestion', 'Suggestions'],
];

export function kindOf({ outcome, level }: Result): IssueKind | undefined {
  if (outcome === 'inconclusive' || outcome === 'error') return 'undecided';
  if (outcome !== 'fail') return undefined;
  return ({ must: 'failure', should: 'warning', may: 'suggestion' } as const)[level];
}

/** In a lint report, `file:line:column`, which editors and terminals can open. */
export function placeOf({ subject, line, column }: Finding, { kind, target }: Pick<Report, 'kind' | 'target'>): string {
  if (line === undefined) return subject;
  if (kind === 'lint') return `${target}:${line}:${column ?? 1}`;
  // In a minified file, the line says nothing.
  return `${subject} (line ${line}${line === 1 && column && column > 1 ? `, column ${column}` : ''})`;
}

export function statementsOf(findings: Finding[], report: Report): Statement[] {
  const alike = new Map<string, Pick<Spot, 'finding' | 'index'>[]>();
  for (const [index, finding] of findings.entries()) {
    remember(alike, JSON.stringify([finding.message, finding.expected, finding.nextStep]), () => []).push({
      finding,
      index,
    });
  }
  return [...alike.values()].map((same) => {
    const { message, expected, found, trouble, nextStep } = (same[0] as Spot).finding;
    const isUniform = same.every(({ finding }) => finding.found === found);
    const spots = same.map(({ finding, index }) => ({
      place: placeOf(finding, report),
      found: isUniform ? undefined : finding.found,
      finding,
      index,
    }));
    return { message, expected, found: isUniform ? found : undefined, trouble, nextStep, spots };
  });
}

const SKIP_REASONS: Record<string, string> = {
  'runs only with --endpoints': 'endpoint probes were off, as with --no-endpoints',
  'runs only with --queries': 'mesh queries were off, as with --no-queries',
};

export function whySkipped({ findings: [first] }: Result): string {
  if (first?.reason === 'offline') return 'needs the network; run assay check';
  return SKIP_REASONS[first?.message ?? ''] ?? first?.message ?? 'not run';
}

export function groupsOf({ profiles, results }: Report): ProfileRows[] {
  return distinct([...profiles.map(({ id }) => id), ...results.map(({ profile }) => profile)]).map((id) => {
    const profile = profiles.find((known) => known.id === id);
    const title = profile?.title ?? id.charAt(0).toUpperCase() + id.slice(1);
    return { id, title, profile, results: results.filter((result) => result.profile === id) };
  });
}

const byLevel = (a: Result, b: Result): number => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level);

const isOfEntries = ({ result }: Issue): boolean => result.findings.some(({ entries }) => entries);

/** Within a level: what is wrong with a whole file or domain, and then what keeps most other checks from running. */
function byUrgency(a: Issue, b: Issue): number {
  return byLevel(a.result, b.result) || +isOfEntries(a) - +isOfEntries(b) || b.blocked.length - a.blocked.length;
}

export function outlineOf(report: Report): Outline {
  const issues: Outline['issues'] = { failure: [], warning: [], suggestion: [], undecided: [] };
  const skipped = new Map<string, Result[]>();
  for (const result of report.results.toSorted(byLevel)) {
    if (result.outcome === 'skipped') remember(skipped, whySkipped(result), () => []).push(result);
    const kind = kindOf({ ...result, outcome: outcomeShown(result, report) });
    if (!kind) continue;
    const blocked = report.results.filter(({ cause }) => cause?.check === (result.cause ?? result).check);
    if (result.cause && blocked.toSorted(byLevel)[0] !== result) continue;
    const statements = statementsOf(findingsOf(result, report), report);
    issues[kind].push({ result, statements, blocked: blocked.filter((row) => row !== result) });
  }
  for (const ofKind of Object.values(issues)) ofKind.sort(byUrgency);
  const groups = groupsOf(report).filter(
    ({ profile, results }) => profile || results.some(({ outcome }) => outcome !== 'not-applicable'),
  );
  return { issues, skipped: [...skipped].map(([why, results]) => ({ why, results })), groups };
}

/** Whether a row is blocked by one that the report does not show. */
export function isOrphan({ cause }: Result, { results }: Report): boolean {
  return (
    cause !== undefined && !results.some(({ check, outcome }) => check === cause.check && outcome === cause.outcome)
  );
}

/** With its cause hidden by --skip, a blocked row is all that is left to explain the verdict, and takes its outcome. */
export function outcomeShown(result: Result, report: Report): Outcome {
  return result.cause && isOrphan(result, report) ? result.cause.outcome : result.outcome;
}

/** A row's findings. A blocked row has none of its own, so one is made that names its cause. */
export function findingsOf(result: Result, { target }: Report): Finding[] {
  const { findings, cause } = result;
  // A report of 0.1.0 has no advice of its own.
  const advised = (finding: Finding): Finding => ({ ...adviceFor(finding.reason), ...finding });
  if (!cause) return kindOf(result) === 'undecided' ? findings.map(advised) : findings;
  const hasFailed = cause.outcome === 'fail';
  const message = `it needs ${cause.check}, which ${hasFailed ? 'failed' : 'could not be decided'}`;
  const finding = { subject: target, reason: 'blocked', message };
  return [hasFailed ? finding : advised(finding)];
}

/** How many findings a list that is cut to `kept` leaves out. */
export function unlisted({ result, statements }: Issue, kept: Statement[]): number {
  return statements.slice(kept.length).flatMap(({ spots }) => spots).length + (result.omitted ?? 0);
}

export function citationText({ document, section }: Citation): string {
  return `${document}, ${section}`;
}

/** For the formats that have no links. */
export function citationWithUrl(citation: Citation): string {
  return [citationText(citation), citation.url].filter(Boolean).join(' ');
}

const TALLY_WORDS: [IssueKind | Outcome, string, string?][] = [
  ['failure', 'failed'],
  ['undecided', 'undecided'],
  ['warning', 'warning', 'warnings'],
  ['suggestion', 'suggestion', 'suggestions'],
  ['blocked', 'blocked'],
  ['pass', 'passed'],
  ['skipped', 'skipped'],
  ['not-applicable', 'not applicable'],
];

/** How many rows had each outcome, worst first, without the zeros. */
export function tallyOf(results: Result[]): { kind: IssueKind | Outcome; total: number; words: string }[] {
  return TALLY_WORDS.flatMap(([kind, one, many = one]) => {
    const total = results.filter((result) => (kindOf(result) ?? result.outcome) === kind).length;
    return total > 0 ? { kind, total, words: total === 1 ? one : many } : [];
  });
}

export function tallyText(results: Result[]): string {
  return tallyOf(results)
    .map(({ total, words }) => `${grouped(total)} ${words}`)
    .join(', ');
}

/** A profile's standing and the tally of its rows, on one line. */
export function detailsOf({ profile, results }: ProfileRows, report: Report): string {
  return [profile && standingOf(profile, report).join(', '), tallyText(results)].filter(Boolean).join('; ');
}

function absenceMeaning({ profiles, unaudited }: Report): string {
  if (profiles.some(({ absence }) => absence?.serves)) return 'Nothing is published under this name.';
  if (!unaudited) return 'No record or document for agent discovery was found.';
  const titles = unaudited.map((id) => protocolOf(id)?.title ?? shown(id)).join('; ');
  return `The default profiles found nothing, but it does publish by another: ${titles}. Add --profile ${ALL} to audit that.`;
}

function passMeaning({ kind, run, results, profiles }: Report): string {
  const warnings = results.filter((result) => kindOf(result) === 'warning').length;
  // An A2A card or a skill, however broken.
  if (profiles.length === 0 && warnings > 0 && results.every(({ level }) => level !== 'must')) {
    const count = `${warnings === 1 ? 'is' : 'are'} ${plural(warnings, 'warning')}`;
    return `No required check applies, but there ${count}. Warnings fail a run with --fail-on should.`;
  }
  const scope = kind === 'lint' ? 'needs no network' : run.preview ? 'a preview can show' : 'ran';
  return `Every ${run.required ? '"must"' : 'required'} check that ${scope} passed.`;
}

/** What the verdict means, in a sentence, with the caveats of an absence. */
export function meaningOf(report: Report): string {
  const { verdict, results, profiles } = report;
  const caveats = distinct(profiles.flatMap(({ absence }) => absence?.caveat ?? []));
  const failed = results.filter((result) => kindOf(result) === 'failure').length;
  const meanings: Record<Verdict, string> = {
    pass: passMeaning(report),
    fail: failed > 0 ? `${plural(failed, 'required check')} failed.` : 'A check that required checks need has failed.',
    inconclusive: 'A required check could not be decided, so this is neither a pass nor a failure.',
    absent: absenceMeaning(report),
  };
  return [meanings[verdict], ...(verdict === 'absent' ? caveats.map(shown) : []), ...previewHint(report)].join(' ');
}

/** How a target that publishes nothing could start to. Not set for one that does, in a way that was not audited. */
export function startCommand({ verdict, kind, target, profiles, unaudited }: Report): string | undefined {
  if (verdict !== 'absent' || kind !== 'audit' || unaudited || profiles.some(({ absence }) => absence?.serves))
    return undefined;
  return `assay init --domain ${parseWebUrl(target) ? 'DOMAIN' : target} --out public`;
}

/** Ways in which a run was not a plain audit, which its reader must know. */
export function caveatsOf({ run, kind, agents, containsSecrets }: Report): string[] {
  const { added, replaced } = run.customChecks;
  const selection = [...run.only.map((id) => `--only ${id}`), ...run.skip.map((id) => `--skip ${id}`)];
  return [
    run.preview && previewNotice(run.preview),
    kind === 'audit' &&
      run.staging.length > 0 &&
      `Staging run (${run.staging.join(', ')}): it does not show what the public sees.`,
    run.proxy !== undefined && `Requests were tunnelled through the proxy ${run.proxy}.`,
    run.at !== undefined && `Expiry was judged at ${run.at}.`,
    selection.length > 0 && `Only some checks ran (${selection.join(' ')}).`,
    added.length + replaced.length > 0 &&
      `The auditor's own suite added ${plural(added.length, 'check')} and replaced ${grouped(replaced.length)}.`,
    agents.some(({ badgeLinks }) => badgeLinks?.pending.length) &&
      "This audit decides on the auditor's own badges, so it did not read them. Proven tiers are those without them.",
    run.required && `A badge also needs ${plural(run.required.length, 'check')} that --require names.`,
    containsSecrets && 'A secret was published. It is masked here, but the JSON report holds it as it was served.',
  ].filter((caveat) => typeof caveat === 'string');
}

/** Those that claim more than they prove come first, so that a cut list still has them. */
export function agentsInOrder({ agents, kind }: Report): Agent[] {
  // Nothing can be proven of a file that is not yet served.
  if (kind === 'lint') return [];
  return agents.toSorted((a, b) => +overclaims(b) - +overclaims(a));
}

/** Nothing is verified until it is deployed. */
export const isDeployed = ({ kind, run }: Report): boolean => kind === 'audit' && !run.preview;

/** A profile's state and DNSSEC, as short phrases. */
export function standingOf({ state, dnssec, absence }: Profile, report: Report): string[] {
  if (report.kind === 'lint') return [];
  if (absence?.caveat) return [absence.serves ? `serves ${absence.serves}` : 'its place could not be read'];
  if (!isDeployed(report)) return [];
  return [state && `state ${state}`, dnssec && `DNSSEC ${dnssec.status}`].filter((part) => part !== undefined);
}
