import { parseWebUrl } from '../base/names.js';
import { grouped, plural } from '../base/values.js';
import type { Report } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Verdict } from '../model/verdict.js';
import type { Gated } from './gate/gate.js';
import { exitNote, gateNotes } from './gate-notes.js';
import { findingLines } from './lines.js';
import {
  agentsInOrder,
  caveatsOf,
  citationText,
  detailsOf,
  ISSUE_HEADINGS,
  type Issue,
  type IssueKind,
  meaningOf,
  outlineOf,
  type ProfileRows,
  tallyText,
} from './outline.js';
import { RECORDS_HEADING } from './preview.js';
import { cut, shown } from './shown.js';

const MOST = { statements: 5, agents: 25, items: 10 };
const VERDICTS: Record<Verdict, string> = {
  pass: '✅ Pass',
  fail: '❌ Fail',
  inconclusive: '❓ Inconclusive',
  absent: '➖ Not published',
};

/** For a suite's words. A publisher's go in `code`, as forges link addresses and @names even when they are escaped. */
function prose(text: string): string {
  return shown(text).replace(/[\\`*_[\]<>&|~#$!]/g, '\\$&');
}

/** A run of backticks longer than any in the text. */
function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

export function code(text: string): string {
  const safe = shown(text).trim() || '""';
  const fence = fenceFor(safe, 1);
  return fence.length > 1 ? `${fence} ${safe} ${fence}` : `\`${safe}\``;
}

const block = (lines: string): string => `${fenceFor(lines, 3)}text\n${lines}\n${fenceFor(lines, 3)}`;

/** Parsers disagree on a pipe after a backslash in a table, so in a cell it is spelt out. */
const cell = (text: string): string => code(text).replaceAll('|', '\\u007c');

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function list(heading: string, items: string[]): string[] {
  const { kept, more } = cut(items, MOST.items);
  const lines = [...kept, ...(more > 0 ? [`and ${grouped(more)} more`] : [])].map((item) => `- ${item}`);
  return items.length > 0 ? [`### ${heading}`, lines.join('\n')] : [];
}

function issueBlocks(issue: Issue, kind: IssueKind, isKnown: boolean): string[] {
  const { check, title, level, fix, citation } = issue.result;
  const lines = findingLines(issue, MOST.statements)
    .map(({ label, text }) => label.padEnd(10) + shown(text))
    .join('\n');
  const url = parseWebUrl(citation?.url)?.href;
  const rule = citation && (url ? `[${prose(citationText(citation))}](<${url}>)` : prose(citationText(citation)));
  const blocks = issue.blocked.length > 0 && `blocks ${plural(issue.blocked.length, 'other check')}`;
  return [
    `#### ${prose(title)}`,
    [code(check), level, rule, blocks, isKnown && 'in the baseline'].filter(Boolean).join(' · '),
    block(lines),
    ...(fix && kind !== 'undecided' ? [`**Fix:** ${prose(fix)}`] : []),
  ];
}

function groupTable(groups: ProfileRows[], report: Report): string {
  const rows = groups.map((group) => [
    prose(group.title),
    group.profile ? VERDICTS[group.profile.verdict] : '',
    detailsOf(group, report),
  ]);
  return table(['Profile', 'Verdict', 'Details'], rows);
}

function agentBlocks(report: Report): string[] {
  const { kept, more } = cut(agentsInOrder(report), MOST.agents);
  if (kept.length === 0) return [];
  const rows = kept.map((agent) => [
    cell(agent.name),
    cell(agent.type),
    prose(agent.profile),
    agent.claimedTier,
    overclaims(agent) ? `**${agent.provenTier}** (less than claimed)` : agent.provenTier,
  ]);
  const head = ['Name', 'Type', 'Profile', 'Claimed', 'Proven'];
  return ['### Agents', table(head, rows), ...(more > 0 ? [`And ${grouped(more)} more.`] : [])];
}

function reportBlocks(gated: Gated): string[] {
  const { report, known } = gated;
  const { issues, skipped, groups } = outlineOf(report);
  const tried = report.profiles.flatMap(({ absence }) => (report.verdict === 'absent' && absence?.tried) || []);
  const places = tried.map(({ place, found }) => `${code(place)}: ${code(found)}`);
  const notes = report.profiles.flatMap(({ title, notes }) => notes.map((note) => `${prose(title)}: ${code(note)}`));
  const { records = [] } = report.run.preview ?? {};
  const reasons = skipped.map(({ why, results }) => `${plural(results.length, 'check')}: ${code(why)}`);
  return [
    `## ${VERDICTS[report.verdict]}: ${code(report.target)}`,
    prose(meaningOf(report)),
    ...caveatsOf(report).map((caveat) => `> ${prose(caveat)}`),
    ...(report.verdict === 'absent' ? [] : [groupTable(groups, report)]),
    ...list('Exit code', gateNotes(gated, code)),
    ...ISSUE_HEADINGS.filter(([kind]) => issues[kind].length > 0).flatMap(([kind, heading]) => [
      `### ${heading}`,
      ...issues[kind].flatMap((issue) => issueBlocks(issue, kind, known.has(issue.result.check))),
    ]),
    ...list('What was tried', places),
    ...list('Notes', notes),
    ...list('Skipped', reasons),
    ...(records.length > 0 ? [`### ${RECORDS_HEADING}`, block(records.map(shown).join('\n'))] : []),
    ...agentBlocks(report),
    prose(`${report.tool.name} ${report.tool.version}, suite ${report.suite.version}, ${report.run.observedAt}`),
  ];
}

/** GitHub-flavoured Markdown with no HTML, for a job summary or a comment. */
export function renderMarkdown(runs: Gated[]): string {
  const rows = runs.map(({ report }) => [cell(report.target), VERDICTS[report.verdict], tallyText(report.results)]);
  const overview = [
    `## ${plural(runs.length, 'target')}`,
    table(['Target', 'Verdict', 'Checks'], rows),
    exitNote(runs),
  ];
  return `${[...(runs.length > 1 ? overview.filter(Boolean) : []), ...runs.flatMap(reportBlocks)].join('\n\n')}\n`;
}
