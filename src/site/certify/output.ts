import type { Change, Lines } from '../../badges/practice/client.js';
import type { BadgeList, BadgeName } from '../../badges/practice/standing.js';
import { prettyJson } from '../../base/files.js';
import { plural } from '../../base/values.js';
import { code } from '../../render/markdown.js';
import { cut, shown } from '../../render/shown.js';
import { aligned, painter, type Terminal } from '../../render/terminal.js';
import type { Certification, ClientOutcome } from './certify.js';

const MOST_PROBLEMS = 10;

/** `rows` are in columns. `below` is to be copied, so it is never wrapped. */
interface Section {
  title: string;
  rows: { cells: string[]; below?: string[] }[];
}

const who = ({ domain, agent, profile }: BadgeName): string[] => [domain, `${agent} (${profile})`];
const because = (why?: string): string => (why ? `: ${why}` : '');

function changeCells(change: Change): string[] {
  const { action, validUntil, why } = change;
  return [...who(change), `${action}${action === 'revoked' ? '' : ` until ${validUntil.slice(0, 10)}`}${because(why)}`];
}

const membersOf = (value: object): string[] =>
  Object.entries(value).map(([name, member]) => `"${name}": ${JSON.stringify(member)}`);

/** `trust` is not shown whole, since pasting it would replace the attestation in it. */
function linesRow(lines: Lines): Section['rows'][number] {
  const { trust, ...beside } = lines.add;
  return {
    cells: [...who(lines), lines.document ? `in ${lines.document}` : 'in its entry'],
    below: [...membersOf(beside), ...membersOf(Object(trust)).map((line) => `in "trust": ${line}`)],
  };
}

function problemRows({ domain, verdict, problems }: ClientOutcome): Section['rows'] {
  if (verdict === 'pass' && problems.length === 0) return [];
  const { kept, more } = cut(problems, MOST_PROBLEMS);
  const rest = more > 0 ? [`and ${more} more; \`assay check ${domain}\` gives all`] : [];
  return [{ cells: [domain, verdict], below: [...kept, ...rest] }];
}

function sectionsOf({ clients, revoked, warnings }: Certification): Section[] {
  const passing = clients.filter(({ verdict }) => verdict === 'pass');
  const sections = [
    { title: 'Changed', rows: clients.flatMap(({ changes }) => changes.map((one) => ({ cells: changeCells(one) }))) },
    { title: 'Not passing', rows: clients.filter(({ verdict }) => verdict !== 'pass').flatMap(problemRows) },
    { title: 'Passing, with remarks', rows: passing.flatMap(problemRows) },
    {
      title: 'Ending soon, and not renewed',
      rows: clients
        .flatMap(({ ending }) => ending)
        .map((one) => ({ cells: [...who(one), `ends on ${one.validUntil.slice(0, 10)}${because(one.why)}`] })),
    },
    {
      title: 'For the client to add, once',
      rows: clients.flatMap(({ lines }) => lines.map(linesRow)),
    },
    { title: 'Revoked by hand, and not audited', rows: revoked.map((domain) => ({ cells: [domain] })) },
    { title: 'Warnings', rows: warnings.map((warning) => ({ cells: [warning] })) },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

function tally(names: string[], order: string[]): string {
  const counted = order.map((name) => [names.filter((one) => one === name).length, name] as const);
  return counted.flatMap(([count, name]) => (count > 0 ? `${count} ${name}` : [])).join(', ');
}

function summaryOf({ clients, staging }: Certification): string {
  const verdicts = tally(
    clients.map(({ verdict }) => verdict),
    ['pass', 'fail', 'inconclusive', 'absent'],
  );
  const actions = clients.flatMap(({ changes }) => changes.map(({ action }) => action));
  const changed = tally(actions, ['issued', 'renewed', 'reissued', 'revoked']) || 'none changed';
  return `${plural(clients.length, 'client')} audited${because(verdicts)}. ${staging ? 'Staging badges' : 'Badges'}: ${changed}.`;
}

function text(certification: Certification, terminal: Terminal): string {
  const paint = painter(terminal);
  const blocks = sectionsOf(certification).map(({ title, rows }) => {
    const heads = aligned(rows.map(({ cells }) => cells.map(shown)));
    const lines = rows.flatMap(({ below = [] }, at) => [
      `  ${heads[at]?.join('  ')}`,
      ...below.map((line) => `    ${shown(line)}`),
    ]);
    return [paint(title, 'bold'), ...lines].join('\n');
  });
  const { url, issuer } = certification;
  return `${[...blocks, `${paint(summaryOf(certification), 'bold')}\nThe site is for ${url}, and its issuer is ${issuer}`].join('\n\n')}\n`;
}

function markdown(certification: Certification): string {
  const blocks = sectionsOf(certification).map(({ title, rows }) => {
    const items = rows.flatMap(({ cells, below = [] }) => [
      `- ${cells.map(code).join(' ')}`,
      ...below.map((line) => `  - ${code(line)}`),
    ]);
    return `### ${title}\n\n${items.join('\n')}`;
  });
  const head = `## Certification at ${code(certification.url)}\n\n${summaryOf(certification)}`;
  return `${[head, ...blocks].join('\n\n')}\n`;
}

export const CERTIFICATION_FORMATS = { text, markdown, json: prettyJson } satisfies Record<
  string,
  (certification: Certification, terminal: Terminal) => string
>;

export function badgeListText({ badges }: BadgeList): string {
  const rows = badges.map(({ domain, profile, agent, status, staging, validFrom, validUntil, revokedAt, reason }) => [
    domain,
    profile,
    agent,
    staging && status === 'valid' ? 'valid in staging' : status,
    validFrom.slice(0, 10),
    validUntil.slice(0, 10),
    status === 'revoked' ? `${revokedAt?.slice(0, 10) ?? 'date unknown'}${because(reason)}` : '',
  ]);
  const table = aligned([
    ['Domain', 'Profile', 'Agent', 'Status', 'From', 'Until', 'Revoked'],
    ...rows.map((row) => row.map(shown)),
  ]);
  return table.map((row) => `${row.join('  ').trimEnd()}\n`).join('');
}
