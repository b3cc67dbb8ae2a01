import { distinct, grouped, plural } from '../base/values.js';
import { aboutEntries, namedMessage } from '../model/finding-names.js';
import type { Report } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Verdict } from '../model/verdict.js';
import { type Gated, worstVerdict } from './gate/gate.js';
import { exitNote, gateNotes } from './gate-notes.js';
import { findingLines, linesOf } from './lines.js';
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
} from './outline.js';
import { RECORDS_HEADING } from './preview.js';
import { cut, shown } from './shown.js';
import { aligned, type Paint, painter, type Style, type Terminal, wrap } from './terminal.js';

const MOST = { statements: 5, agents: 12, notes: 10 };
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

  constructor(terminal: Terminal) {
    this.paint = painter(terminal);
    this.width = terminal.width ?? Number.POSITIVE_INFINITY;
  }

  report(gated: Gated): void {
    const { report } = gated;
    const { issues, skipped, groups } = outlineOf(report);
    const when = report.kind === 'audit' ? `  audited ${shown(report.run.observedAt)}` : '';
    this.lines.push(
      this.paint(`assay ${report.kind === 'lint' ? 'lint' : 'check'} ${shown(report.target)}`, 'bold') +
        this.paint(when, 'dim'),
    );
    for (const caveat of caveatsOf(report)) this.prose('', caveat, 'yellow');
    for (const [kind, heading] of ISSUE_HEADINGS) {
      if (issues[kind].length > 0) this.heading(heading);
      for (const [index, issue] of issues[kind].entries()) {
        if (index > 0 && kind !== 'suggestion') this.lines.push('');
        this.issue(issue, kind, gated.known.has(issue.result.check));
      }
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

  private list(heading: string, items: string[], rest: (more: number) => string): void {
    const { kept, more } = cut(items, MOST.notes);
    if (kept.length > 0) this.heading(heading);
    for (const item of kept) this.prose('  - ', item);
    if (more > 0) this.prose(INDENT, rest(more), 'dim');
  }

  private issue(issue: Issue, kind: IssueKind, isKnown: boolean): void {
    const { result, statements, blocked } = issue;
    const [mark, style] = MARKS[kind];
    const tags = [result.check, kind === 'undecided' && result.level, isKnown && 'in the baseline'].filter(Boolean);
    const id = this.paint(shown(tags.join(', ')), 'dim');
    if (kind === 'suggestion') {
      this.lines.push(`  ${this.paint(`${mark} ${shown(result.title)}`, style)}  ${id}`);
      const [first, ...others] = statements.flatMap(({ spots }) => spots);
      const more = others.length + (result.omitted ?? 0);
      const rest = more > 0 ? ` (and ${grouped(more)} more${aboutEntries(others.map(({ finding }) => finding))})` : '';
      if (first) this.prose(INDENT, `at ${first.place}: ${namedMessage(first.finding)}${rest}`, 'dim');
      return;
    }
    this.lines.push(`  ${this.paint(mark, 'bold', style)} ${this.paint(shown(result.title), 'bold')}  ${id}`);
    const isFault = kind !== 'undecided';
    const remedy = linesOf({
      fix: isFault && result.fix,
      rule: isFault && result.citation && citationWithUrl(result.citation),
      blocks: blocked.length > 0 && plural(blocked.length, 'other check'),
    });
    for (const { label, text } of [...findingLines(issue, MOST.statements), ...remedy]) {
      this.prose(INDENT + label.padEnd(LABEL_WIDTH), text, ...(LINE_STYLES[label] ?? []));
    }
  }

  private tried({ profiles }: Report): void {
    this.heading('What was tried');
    for (const { title, absence } of profiles) {
      this.lines.push(`  ${shown(title)}`);
      for (const { place, found } of absence?.tried ?? []) this.prose('    - ', `${place}: ${found}`);
    }
  }

  private agents(report: Report): void {
    const { kept, more } = cut(agentsInOrder(report), MOST.agents);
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
