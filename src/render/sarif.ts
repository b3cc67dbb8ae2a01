import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import { prettyJson } from '../base/files.js';
import { parseWebUrl } from '../base/names.js';
import { TOOL } from '../base/package.js';
import { countUp, plural, remember, sha256 } from '../base/values.js';
import type { Finding, Level, Result } from '../model/check.js';
import { namedMessage } from '../model/finding-names.js';
import type { Report } from '../model/report.js';
import { adviceText } from './advice.js';
import { counts, type Gated, weightOf } from './gate/gate.js';
import { doubtText, gateNotes } from './gate-notes.js';
import { lineHashesOfFile } from './line-hashes.js';
import { caveatsOf, citationText, findingsOf, meaningOf, outcomeShown } from './outline.js';
import { shown } from './shown.js';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const SEVERITIES = { must: 'error', should: 'warning', may: 'note' } as const satisfies Record<Level, string>;

/** Braces would be placeholders (section 3.11.5), and `[text](url)` a link (3.11.6). */
function message(text: string): Sarif.Message & { text: string } {
  const safe = shown(text).replace(/[{}]/g, '$&$&');
  return { text: safe.includes('](') ? safe.replace(/[\\[\]]/g, '\\$&') : safe };
}

const encodePath = (segments: string[]): string => segments.filter(Boolean).map(encodeURIComponent).join('/');

/** Relative wherever it can be: GitHub refuses a log whose locations have a scheme other than the checkout's. */
function uriOf({ kind, target }: Report, subject: string): string {
  if (kind === 'lint') {
    const path = relative('.', target);
    const isOutside = isAbsolute(path) || path.split(sep)[0] === '..';
    return isOutside ? pathToFileURL(target).href : encodePath(path.toWellFormed().split(sep));
  }
  const url = parseWebUrl(subject.split(/[# ]/)[0]) ?? parseWebUrl(target);
  return encodePath(shown(url ? url.host + url.pathname : target).split('/'));
}

function locationOf(report: Report, { subject, line, column }: Finding): Sarif.Location {
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(report, subject) },
      region: { startLine: line ?? 1, ...(line !== undefined && { startColumn: column }) },
    },
    logicalLocations: [{ fullyQualifiedName: shown(subject) }],
  };
}

function ruleOf({ check, title, level, profile, fix, citation }: Result): Sarif.ReportingDescriptor {
  return {
    id: check,
    shortDescription: message(title),
    fullDescription: message(citation ? `${title} (${citationText(citation)}).` : `${title}.`),
    help: message(fix ?? title),
    helpUri: parseWebUrl(citation?.url)?.href,
    defaultConfiguration: { level: SEVERITIES[level] },
    properties: { tags: [profile, level] },
  };
}

/** What the results of one log have in common. */
interface Shared {
  canSuppress: boolean;
  /** How often each identity has occurred. The names in a zone file are separate reports with one target. */
  seen: Map<string, number>;
  /** By linted file. */
  lineHashes: Map<string, string[]>;
}

/**
 * GitHub reads only `primaryLocationLineHash`, and takes results with one rule, file and hash for one alert. In a linted
 * file it is the hash that GitHub's upload would add, so that alerts carry over. Where there is no file, or the rule
 * has a finding on that line already, it is made from ours.
 */
function fingerprintsOf(report: Report, check: string, finding: Finding, shared: Shared): Record<string, string> {
  const { kind, target } = report;
  const identity = JSON.stringify([target, check, finding.subject, finding.reason]);
  const own = sha256(`${identity} ${countUp(shared.seen, identity)}`);
  const lines = kind === 'lint' ? remember(shared.lineHashes, target, () => lineHashesOfFile(target)) : [];
  const hash = lines[(finding.line ?? 1) - 1];
  const isFree = hash !== undefined && countUp(shared.seen, JSON.stringify([target, check, hash])) === 1;
  return { 'assayFinding/v1': own, primaryLocationLineHash: isFree ? hash : `${own.slice(0, 16)}:1` };
}

function resultsOf(result: Result, ruleIndex: number, { report, known }: Gated, shared: Shared): Sarif.Result[] {
  return findingsOf(result, report).map((finding) => {
    const { subject, reason, found, expected } = finding;
    const sentences = [
      `${result.title}: ${namedMessage(finding)}`,
      `At ${subject}`,
      found && `Found ${found}`,
      expected && `Expected ${expected}`,
    ];
    const suppressions: Sarif.Suppression[] = known.has(result.check)
      ? [{ kind: 'external', justification: 'In the baseline of known failures.' }]
      : [];
    return {
      ruleId: result.check,
      ruleIndex,
      level: SEVERITIES[weightOf(result, report)],
      message: message(`${sentences.filter(Boolean).join('. ')}.`),
      locations: [locationOf(report, finding)],
      partialFingerprints: fingerprintsOf(report, result.check, finding, shared),
      // Either every result of a run has this member, or none has (section 3.27.23).
      ...(shared.canSuppress && { suppressions }),
      properties: { target: shown(report.target), reason, entries: finding.entries?.map(shown) },
    };
  });
}

/** What could not be decided is no result: it is said of the run, so that nobody is blamed and nothing looks clean. */
function notificationsOf(gated: Gated): Sarif.Notification[] {
  const { report, failOn, doubtful, stale, unproven } = gated;
  const say = (level: Sarif.Notification.level, text: string): Sarif.Notification => ({
    level,
    message: message(`${report.target}: ${text}`),
  });
  const rows = report.results.flatMap((result): Sarif.Notification | Sarif.Notification[] => {
    const { check, outcome, omitted } = result;
    if (outcome === 'fail' && omitted) return say('note', `${check} has ${plural(omitted, 'more finding')}.`);
    const own = outcomeShown(result, report);
    if (own !== 'inconclusive' && own !== 'error') return [];
    const level = counts(result, report, failOn) ? 'error' : 'warning';
    return findingsOf(result, report).map((finding) => {
      const { subject, reason, trouble } = finding;
      const text = `${check} could not be decided: ${namedMessage(finding)}. At ${subject}. ${adviceText(finding)}`;
      return { ...say(level, text), properties: { reason, trouble } };
    });
  });
  return [
    ...(report.verdict === 'absent' || report.verdict === 'inconclusive' ? [say('error', meaningOf(report))] : []),
    ...rows,
    ...doubtful.map((check) => say('error', `${doubtText(check)}.`)),
    ...caveatsOf(report).map((caveat) => say('note', caveat)),
    ...gateNotes({ ...gated, doubtful: [] }).map((note) =>
      say(stale.length + unproven.length > 0 ? 'warning' : 'note', note),
    ),
  ];
}

/** The run failed only if it decided no target. An `error` would say that it had (section 3.20.21). */
function invocationOf(runs: Gated[]): Sarif.Invocation {
  const executionSuccessful = runs.some(({ status }) => status === 'pass' || status === 'fail');
  const toolExecutionNotifications = runs
    .flatMap(notificationsOf)
    .map((one) => (executionSuccessful && one.level === 'error' ? { ...one, level: 'warning' as const } : one));
  return { executionSuccessful, toolExecutionNotifications };
}

/** SARIF 2.1.0, with one run for all the targets. */
export function renderSarif(runs: Gated[]): string {
  const rules: Sarif.ReportingDescriptor[] = [];
  const canSuppress = runs.some(({ known }) => known.size > 0);
  const shared: Shared = { canSuppress, seen: new Map(), lineHashes: new Map() };
  const results = runs.flatMap((gated) =>
    gated.report.results
      .filter((row) => outcomeShown(row, gated.report) === 'fail')
      .flatMap((row) => {
        const index = rules.findIndex(({ id }) => id === row.check);
        return resultsOf(row, index >= 0 ? index : rules.push(ruleOf(row)) - 1, gated, shared);
      }),
  );
  const targets = runs.map(({ report }) => ({ target: shown(report.target), verdict: report.verdict }));
  const log: Sarif.Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { ...(runs[0]?.report.tool ?? TOOL), rules } },
        invocations: [invocationOf(runs)],
        columnKind: 'utf16CodeUnits',
        results,
        properties: { targets },
      },
    ],
  };
  return prettyJson(log);
}
