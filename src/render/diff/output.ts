import { plainJson } from '../../base/plain-text.js';
import { grouped, plural } from '../../base/values.js';
import { shown } from '../shown.js';
import { painter, type Style, type Terminal } from '../terminal.js';
import { CHANGE_KINDS, type ChangeKind, DIFF_FORMAT, type Diff } from './model.js';

const STYLES: Record<ChangeKind, Style> = {
  regressed: 'yellow',
  gone: 'yellow',
  'key-changed': 'yellow',
  'endpoint-changed': 'cyan',
  new: 'cyan',
  fixed: 'green',
  undecided: 'magenta',
};
const KIND_WIDTH = Math.max(...CHANGE_KINDS.map((kind) => kind.length));

const inWords = (kind: ChangeKind): string => kind.replace('-', ' ');

function labelText({ file, crawl, at }: Diff['before']): string {
  return shown(`${file}${crawl === undefined ? '' : `, crawl ${crawl}`} (${at})`);
}

export function* diffText({ before, after, notes, changes, summary }: Diff, terminal: Terminal): Generator<string> {
  const paint = painter(terminal);
  yield `before  ${labelText(before)}\nafter   ${labelText(after)}\n`;
  for (const note of notes) yield `${paint(note, 'yellow')}\n`;
  let current: string | undefined;
  for (const { kind, target, profile, check, level, agent, message, regression } of changes) {
    if (target !== current) yield `\n${paint(shown(target), 'bold')}\n`;
    current = target;
    const what = check ? `${check} (${level})` : agent === undefined ? profile : `${profile} "${agent}"`;
    const lead = `${regression ? '✗' : ' '} ${inWords(kind).padEnd(KIND_WIDTH)}`;
    yield `  ${paint(lead, regression ? 'red' : STYLES[kind])}  ${shown(`${what}: ${message}`)}\n`;
  }
  const found = CHANGE_KINDS.filter((kind) => summary[kind] > 0);
  const tally = found.map((kind) => `${grouped(summary[kind])} ${inWords(kind)}`);
  const outcome =
    summary.regressions > 0
      ? paint(plural(summary.regressions, 'regression'), 'bold', 'red')
      : paint('No regression', 'bold', 'green');
  yield `\n${outcome} in ${plural(summary.targets, 'target')}: ${tally.join(', ') || 'nothing changed'}.\n`;
}

/** One JSON document, with a change on each line. The summary comes last, when it is known. */
export function* diffJson({ before, after, notes, changes, summary }: Diff): Generator<string> {
  const head = plainJson({ format: DIFF_FORMAT, kind: 'diff', before, after, notes });
  yield `${head.slice(0, -1)},\n"changes":[`;
  let separator = '\n';
  for (const change of changes) {
    yield separator + plainJson(change);
    separator = ',\n';
  }
  yield `\n],\n"summary":${plainJson(summary)}}\n`;
}
