// Writes the pages of docs/ that follow from the code and the suites. With --check, it only says which are out of date.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Command } from 'commander';
import { readSuite, VOCABULARIES } from '../dist/audit/suite.js';
import { LIMIT_TABLE } from '../dist/base/limits.js';
import { builtInCitation } from '../dist/engine/load.js';
import { requirementsOf } from '../dist/engine/requirements.js';
import { REASON_CLASSES, REASONS } from '../dist/model/reasons.js';

const NOTICE = '<!-- Written by `npm run docs`. Change its source, not this file. -->';

const page = (title, ...blocks) => `${[NOTICE, `# ${title}`, ...blocks.flat(2).filter(Boolean)].join('\n\n')}\n`;
const code = (text) => `\`${text}\``;
const codes = (items = []) => items.map(code).join(', ');
const prose = (text) => text.replace(/`[^`]*`|[<*_[]/g, (match) => (match.length > 1 ? match : `\\${match}`));
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');
const link = (id) => `[${code(id)}](#${id.replaceAll('.', '')})`;

function cite({ document, section, url }) {
  const text = prose(`${document}, ${section}`);
  return url ? `[${text}](${url})` : text;
}

function describeCheck({ id, title, level, basis, citation, needs, optIn, note, fix }) {
  const facts = [
    `**${level}**, ${basis}`,
    cite(citation),
    needs.length > 0 && `needs ${needs.map(link).join(', ')}`,
    optIn && `in the group ${code(optIn)}`,
  ];
  return [
    `### ${id}`,
    `${prose(title)}. ${prose(note ?? '')}`.trim(),
    facts.filter(Boolean).join(' · '),
    `Fix: ${prose(fix)}`,
  ];
}

function describeProfile({ id, title, collections, predicates }, checks) {
  const requirements = requirementsOf(id).map(({ requirement, cite: source, level, checks: ids, unchecked }) => [
    prose(requirement),
    level,
    cite(builtInCitation(source)),
    ids ? ids.map(link).join(', ') : `None. ${prose(unchecked)}`,
  ]);
  return page(
    `Checks: ${title}`,
    '## Requirements',
    table(['Requirement', 'Level', 'Source', 'Checks'], requirements),
    '## Checks',
    checks.map(describeCheck),
    '## Vocabulary',
    'What [a check of your own](../writing-checks.md) can name.',
    table(
      ['Collection', 'Subjects', 'Fields', 'Rules', 'Stages'],
      Object.entries(collections).map(([name, { about, fields, rules = {}, stages }]) => [
        code(name),
        prose(about),
        codes(fields),
        codes(Object.keys(rules)),
        codes(stages),
      ]),
    ),
    table(
      ['Predicate', 'Holds when', 'Options'],
      Object.entries(predicates).map(([name, { about, options = {} }]) => [
        code(name),
        prose(about),
        codes(Object.keys(options)),
      ]),
    ),
  );
}

async function describeCommands() {
  const program = new Command('assay').configureHelp({ helpWidth: 118 });
  const names = readdirSync('dist/cli/commands').flatMap((file) => /^([a-z]+)\.js$/.exec(file)?.[1] ?? []);
  for (const name of names) (await import(`../dist/cli/commands/${name}.js`)).define(program.command(name));
  const commands = program.commands.flatMap((command) => (command.commands.length > 0 ? command.commands : command));
  const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : 'assay');
  // The network flags are the same everywhere, so they are given once.
  const network = /\nNetwork:\n(?: .*\n)+/;
  const helpOf = (command) => {
    let text = '';
    command.configureOutput({ writeOut: (part) => (text += part), getOutHasColors: () => false }).outputHelp();
    return text;
  };
  const fenced = (text) => `\`\`\`text\n${text.trim()}\n\`\`\``;
  return page(
    'Commands',
    'Results go to stdout, and progress and errors to stderr.',
    table(
      ['Command', 'Purpose'],
      commands.map((command) => [
        `[${code(nameOf(command))}](#${nameOf(command).replaceAll(' ', '-')})`,
        prose(command.summary() || command.description()),
      ]),
    ),
    commands.map((command) => [
      `## ${nameOf(command)}`,
      fenced(helpOf(command).replace(network, '\nAnd the network flags.\n')),
    ]),
    '## Network flags',
    fenced(network.exec(helpOf(commands.find((command) => command.name() === 'check')))[0]),
    '[Network](network.md) explains them. `--rate` defaults to 2 in a crawl.',
  );
}

const { checks } = await readSuite();
const checksOf = (id) => checks.filter(({ profile }) => profile === id);
const declared = VOCABULARIES.flatMap((one) => Object.entries(one.reasons ?? {}));
const reasons = [...Object.entries(REASONS), ...declared.map(([reason, means]) => [reason, { means, classes: [] }])];
reasons.sort(([a], [b]) => (a < b ? -1 : 1));
const describeReason = ([reason, { means, classes }]) => [code(reason), prose(means), classes.join(', ')];
const pages = {
  'docs/commands.md': await describeCommands(),
  'docs/limits.md': page(
    'Limits',
    "These are this tool's own bounds, not rules of a protocol. Past one, a check that has found a violation still fails, and one that has not is inconclusive; the finding names the limit. A file or flag past one is refused, with exit 2.",
    table(
      ['Limit', 'Of'],
      Object.values(LIMIT_TABLE).map(([value, meaning]) => [value.toLocaleString('en-US'), prose(meaning)]),
    ),
  ),
  'docs/reasons.md': page(
    'Reason codes',
    'Every finding has a `reason`. So do an absent profile, an answer of `assay verify` and a row of a crawl. Codes are stable, so a program may rely on them; messages are not. A custom suite may use codes of its own, and a later release may add some.',
    '## Why a check is inconclusive',
    'Each inconclusive finding has a `reason`, says whose `trouble` it probably is, and gives a `nextStep`. `ours` means the machine that ran the audit, its network, the setup of the run, or a limit of this tool.',
    "A check is also left undecided when a request that it only rests on fails. The finding then has that failure's reason, such as `not-found`, and the trouble is with whoever runs that server.",
    table(
      ['Reason', 'Meaning', 'Classes', 'Trouble', 'Next step'],
      reasons
        .filter(([, { inconclusive }]) => inconclusive)
        .map((row) => [...describeReason(row), row[1].inconclusive.trouble, prose(row[1].inconclusive.nextStep)]),
    ),
    '## Other reasons',
    'These say why a check fails or is skipped, or why a profile is absent. A few of the codes above can do that too.',
    table(
      ['Reason', 'Meaning', 'Classes'],
      reasons.filter(([, { inconclusive }]) => !inconclusive).map(describeReason),
    ),
    '## Classes',
    'An audit, a crawl and a diff treat the reasons of one class alike.',
    table(['Class', 'Meaning'], Object.entries(REASON_CLASSES)),
  ),
  'docs/checks/README.md': page(
    'Check reference',
    'Each page lists the requirements of a protocol, the checks that test them, and the reason where none does. `assay checks ID` explains one check.',
    table(
      ['Suite', 'must', 'should', 'may'],
      VOCABULARIES.map(({ id, title }) => [
        `[${code(id)}: ${title}](${id}.md)`,
        ...['must', 'should', 'may'].map((level) =>
          String(checksOf(id).filter((check) => check.level === level).length),
        ),
      ]),
    ),
  ),
  ...Object.fromEntries(
    VOCABULARIES.map((one) => [`docs/checks/${one.id}.md`, describeProfile(one, checksOf(one.id))]),
  ),
};

for (const [path, text] of Object.entries(pages)) {
  if (!process.argv.includes('--check')) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } else if (readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date; run \`npm run docs\``);
    process.exitCode = 1;
  }
}
