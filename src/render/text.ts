import { distinct, grouped, plural } from '../base/values.js';
import type { Result } from '../model/check.js';
import { aboutEntries, namedMessage } from '../model/finding-names.js';
import type { Report } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Verdict } from '../model/verdict.js';
import { counts, type Gated, worstVerdict } from './gate/gate.js';
import { exitNote, gateNotes } from './gate-notes.js';
import { findingLines, linesOf } from './lines.js';
import { NO_FAILURE } from './meanings.js';
import {
  agentsInOrder,
  caveatsOf,
  citationWithUrl,
  detailsOf,
  ISSUE_HEADINGS,
  type Issue,
  type IssueKind,
  meaningOf,
  outlineOf,
  type ProfileRows,
  startCommand,
} from './outline.js';
import { RECORDS_HEADING } from './preview.js';
import { cut, shown } from './shown.js';
import { aligned, type Paint, painter, type Style, type Terminal, wrap } from './terminal.js';

const ALL = Number.POSITIVE_INFINITY;
/** How much is listed. Beside a failure less is, so that it and the verdict share a screen. */
const ROOM = {
  verbose: { statements: ALL, spots: ALL, repeats: ALL, warningLines: ALL, titles: ALL, agents: ALL, notes: ALL },
  usual: { statements: 5, spots: 3, repeats: 1, warningLines: ALL, titles: ALL, agents: 12, notes: 10 },
  failing: { statements: 5, spots: 3, repeats: 1, warningLines: 16, titles: 5, agents: 5, notes: 3 },
};
const FOLDED = 'Some of this is folded or cut; --verbose gives all of it.';
const VERDICT_STYLES: Record<Verdict, Style> = {
  pass: 'green',
  fail: 'red',
  inconclusive: 'magenta',
  absent: 'yellow',
};
const MARKS: Record<IssueKind, [string, Style]> = {
  failure: ['✗', 'red'],
  undecided: ['?', 'magenta'],
  warning: ['!', 'yellow'],
  suggestion: ['·', 'dim'],
};
const LINE_STYLES: Record<string, Style[]> = {
  where: ['cyan'],
  fix: ['green'],
  rule: ['dim'],
  blocks: ['dim'],
  '': ['dim'],
};
const INDENT = '    ';
const LABEL_WIDTH = 10;

class TextWriter {
  readonly lines: string[] = [];
  private readonly paint: Paint;
  private readonly width: number;

  private room = ROOM.usual;
  private hasCut = false;

  constructor(private readonly terminal: Terminal) {
    this.paint = painter(terminal);
    this.width = terminal.width ?? ALL;
  }

  report(gated: Gated): void {
    const { report } = gated;
    const { issues, skipped, groups } = outlineOf(report);
    this.room = ROOM[this.terminal.verbose ? 'verbose' : gated.status === 'fail' ? 'failing' : 'usual'];
    this.hasCut = false;
    const when = report.kind === 'audit' ? `  audited ${shown(report.run.observedAt)}` : '';
    this.lines.push(
      this.paint(`assay ${report.kind === 'lint' ? 'lint' : 'check'} ${shown(report.target)}`, 'bold') +
        this.paint(when, 'dim'),
    );
    for (const caveat of caveatsOf(report)) this.prose('', caveat, 'yellow');
    for (const [kind, heading] of ISSUE_HEADINGS) {
      if (issues[kind].length > 0) this.heading(heading);
      this.issues(issues[kind], kind, gated);
    }
    if (report.verdict === 'absent') this.tried(report);
    const notes = distinct(report.profiles.flatMap(({ title, notes }) => notes.map((note) => `${title}: ${note}`)));
    this.list(report.verdict === 'absent' ? 'Near misses' : 'Notes', notes, (more) => `and ${grouped(more)} more`);
    const reasons = skipped.map(({ why, results }) => `${plural(results.length, 'check')}: ${why}`);
    this.list('Skipped', reasons, (more) => `and others, for ${plural(more, 'more reason')}`);
    const { records = [] } = report.run.preview ?? {};
    // Neither wrapped nor indented, so that they can be pasted into a zone file.
    if (records.length > 0) this.lines.push('', this.paint(RECORDS_HEADING, 'bold'), ...records.map(shown));
    this.agents(report);
    if (report.verdict !== 'absent') this.groups(groups, report);
    if (this.hasCut) this.lines.push('', this.paint(FOLDED, 'dim'));
    this.lines.push('', `${this.verdict(report.verdict)}  ${shown(report.target)}: ${meaningOf(report)}`);
    for (const note of gateNotes(gated)) this.prose('- ', note, 'yellow');
  }

  summary(runs: Gated[]): void {
    const reports = runs.map(({ report }) => report);
    this.heading(plural(reports.length, 'target'));
    const width = Math.max(...reports.map(({ verdict }) => verdict.length));
    for (const { verdict, target } of reports) this.lines.push(`  ${this.verdict(verdict, width)}  ${shown(target)}`);
    this.lines.push('', `${this.verdict(worstVerdict(reports.map(({ verdict }) => verdict)))}  overall`);
    const note = exitNote(runs);
    if (note) this.prose('- ', note, 'yellow');
  }

  private verdict(verdict: Verdict, width = 0): string {
    return this.paint(verdict.toUpperCase().padEnd(width), 'bold', VERDICT_STYLES[verdict]);
  }

  private heading(text: string): void {
    this.lines.push('', this.paint(text, 'bold'));
  }

  /** Text after a lead, with its later lines hanging under its first. */
  private prose(lead: string, text: string, ...styles: Style[]): void {
    for (const [index, line] of wrap(shown(text), Math.max(this.width - lead.length, 20)).entries()) {
      this.lines.push((index === 0 ? this.paint(lead, 'dim') : ' '.repeat(lead.length)) + this.paint(line, ...styles));
    }
  }

  private cut<T>(items: T[], most: number): { kept: T[]; more: number } {
    const listed = cut(items, most);
    this.hasCut ||= listed.more > 0;
    return listed;
  }

  private list(heading: string, items: string[], rest: (more: number) => string): void {
    const { kept, more } = this.cut(items, this.room.notes);
    if (kept.length > 0) this.heading(heading);
    for (const item of kept) this.prose('  - ', item);
    if (more > 0) this.prose(INDENT, rest(more), 'dim');
  }

  /** What decides the exit code is given in full. The others get a line each, if they would take too many. */
  private issues(issues: Issue[], kind: IssueKind, gated: Gated): void {
    const minor = issues.filter(({ result }) => !counts(result, gated.report, gated.failOn));
    const folded = this.fits(minor, kind, gated) ? [] : minor;
    const isTerse = kind === 'suggestion' && !this.terminal.verbose;
    for (const [index, issue] of issues.filter((one) => !folded.includes(one)).entries()) {
      if (index > 0 && !isTerse) this.lines.push('');
      if (isTerse) this.suggestion(issue, gated);
      else this.issue(issue, kind, gated, minor.includes(issue));
    }
    const { kept, more } = cut(folded, this.room.titles);
    for (const { result } of kept) {
      const total = result.findings.length + (result.omitted ?? 0);
      this.title(result, kind, gated, total > 1 && plural(total, 'finding'));
    }
    if (more > 0) this.prose(INDENT, `and ${grouped(more)} more`, 'dim');
    this.hasCut ||= folded.length > 0;
  }

  /** Writes them and takes them back, as their length depends on the wrapping. */
  private fits(minor: Issue[], kind: IssueKind, gated: Gated): boolean {
    if (this.room.warningLines === ALL) return true;
    const start = this.lines.length;
    for (const issue of minor) this.issue(issue, kind, gated, true);
    return this.lines.splice(start).length <= this.room.warningLines;
  }

  private title({ check, level, title }: Result, kind: IssueKind, { known }: Gated, tag?: string | false): void {
    const [mark, style] = MARKS[kind];
    const tags = [check, kind === 'undecided' && level, known.has(check) && 'in the baseline', tag].filter(Boolean);
    const words = this.paint(shown(title), kind === 'suggestion' ? 'dim' : 'bold');
    this.lines.push(`  ${this.paint(mark, 'bold', style)} ${words}  ${this.paint(shown(tags.join(', ')), 'dim')}`);
  }

  private suggestion({ result, statements }: Issue, gated: Gated): void {
    this.title(result, 'suggestion', gated);
    const [first, ...others] = statements.flatMap(({ spots }) => spots);
    const more = others.length + (result.omitted ?? 0);
    const rest = more > 0 ? ` (and ${grouped(more)} more${aboutEntries(others.map(({ finding }) => finding))})` : '';
    if (first) this.prose(INDENT, `at ${first.place}: ${namedMessage(first.finding)}${rest}`, 'dim');
    this.hasCut ||= others.length > 0;
  }

  private issue(issue: Issue, kind: IssueKind, gated: Gated, isMinor: boolean): void {
    const { result, blocked } = issue;
    const { statements, spots, repeats } = this.room;
    const findings = isMinor ? findingLines(issue, repeats, repeats) : findingLines(issue, statements, spots);
    this.hasCut ||= !this.terminal.verbose && findings.some(({ label }) => label === '');
    this.title(result, kind, gated);
    const isFault = kind !== 'undecided';
    const remedy = linesOf({
      fix: isFault && result.fix,
      rule: isFault && result.citation && citationWithUrl(result.citation),
      blocks: blocked.length > 0 && plural(blocked.length, 'other check'),
    });
    for (const { label, text } of [...findings, ...remedy]) {
      this.prose(INDENT + label.padEnd(LABEL_WIDTH), text, ...(LINE_STYLES[label] ?? []));
    }
  }

  private tried(report: Report): void {
    this.heading('What was tried');
    for (const { title, absence } of report.profiles) {
      this.lines.push(`  ${shown(title)}`);
      for (const { place, found } of absence?.tried ?? []) this.prose('    - ', `${place}: ${found}`);
    }
    const command = startCommand(report);
    if (command) this.lines.push('', NO_FAILURE, `To start: ${shown(command)}`);
  }

  private agents(report: Report): void {
    const { kept, more } = this.cut(agentsInOrder(report), this.room.agents);
    if (kept.length === 0) return;
    this.heading('Agents');
    const rows = kept.map(({ profile, type, name, claimedTier, provenTier }) =>
      [profile, type, name, claimedTier, provenTier].map(shown),
    );
    const [head = [], ...body] = aligned([['profile', 'type', 'name', 'claimed', 'proven'], ...rows]);
    this.lines.push(`  ${this.paint(head.join('  '), 'dim')}`);
    for (const [index, agent] of kept.entries()) {
      const line = body[index]?.join('  ') ?? '';
      this.lines.push(`  ${overclaims(agent) ? this.paint(`${line} (less than claimed)`, 'yellow') : line}`);
    }
    if (more > 0) this.lines.push(this.paint(`  and ${grouped(more)} more`, 'dim'));
  }

  private groups(groups: ProfileRows[], report: Report): void {
    this.heading('Profiles');
    const rows = aligned(groups.map(({ title, profile }) => [shown(title), profile?.verdict ?? '-', '']));
    for (const [index, group] of groups.entries()) {
      const { profile } = group;
      const [title = '', verdict = ''] = rows[index] ?? [];
      const style = profile && profile.verdict !== 'absent' ? VERDICT_STYLES[profile.verdict] : 'dim';
      const details = detailsOf(group, report);
      this.lines.push(
        `  ${title}  ${this.paint(details ? verdict : verdict.trim(), style)}${details && `  ${shown(details)}`}`,
      );
    }
  }
}

/** The terminal report. */
export function renderText(runs: Gated[], terminal: Terminal = {}): string {
  const writer = new TextWriter(terminal);
  for (const [index, gated] of runs.entries()) {
    if (index > 0) writer.lines.push('', '');
    writer.report(gated);
  }
  if (runs.length > 1) writer.summary(runs);
  return `${writer.lines.join('\n')}\n`;
}
