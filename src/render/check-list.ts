import type { Vocabulary } from '../engine/facts.js';
import type { Check } from '../model/check.js';

export function listChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ id }) => id.length));
  return checks.map(({ id, level, title }) => `${id.padEnd(width)}  ${level.padEnd(6)}  ${title}\n`).join('');
}

const BASES: Record<Check['basis'], string> = {
  stated: 'the source says or shows it',
  implied: 'it cannot work otherwise, or a standard that the source relies on says it',
  convention: 'our choice, where the source is silent',
};

export function explainCheck(check: Check, { collections, predicates }: Vocabulary): string {
  const { citation, where, when, predicate = '', options } = check;
  // A collection's own rule has no description but the check's title.
  const about = !options && collections[check.each]?.rules?.[predicate] ? undefined : predicates[predicate]?.about;
  const rows = {
    level: check.level,
    basis: `${check.basis}: ${BASES[check.basis]}`,
    source: [`${citation.document}, ${citation.section}`, citation.url].filter(Boolean).join(' '),
    examines: `${check.each}: ${collections[check.each]?.about}`,
    where: where && JSON.stringify(where),
    when: when && JSON.stringify(when),
    'if none': check.ifNone,
    needs: check.needs.join(', '),
    'runs with': check.optIn && `--${check.optIn}`,
    schema: check.schema && JSON.stringify(check.schema),
    predicate: `${predicate}${options ? ` ${JSON.stringify(options)}` : ''}${about ? `: ${about}` : ''}`,
    note: check.note,
    fix: check.fix,
  };
  const lines = Object.entries(rows).flatMap(([name, text]) => (text ? `  ${name.padEnd(10)} ${text}\n` : []));
  return `${check.id}\n${check.title}\n\n${lines.join('')}`;
}
