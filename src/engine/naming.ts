import { LIMITS } from '../base/limits.js';
import { maskedStart } from '../base/secrets.js';
import { distinct, member, stepsOf, textAt } from '../base/values.js';
import type { Finding } from '../model/check.js';
import type { EntryName, Subject, Vocabulary } from './facts.js';

type Placed = Pick<Subject, 'source' | 'entries' | 'parent'>;

const LONGEST_NAME = 200;

const presentable = (name: string): string => maskedStart(name, LONGEST_NAME).toWellFormed();

/** The first of the candidates that has something to read in it. */
export function firstName(...candidates: (string | undefined)[]): string[] {
  return candidates.filter((text): text is string => !!text?.trim()).slice(0, 1);
}

export const nameIn = (entry: EntryName): string => (typeof entry === 'string' ? entry : entry.name);

/** How `Result.byEntry` writes an entry. */
export const keyOfEntry = (entry: EntryName): string =>
  typeof entry === 'string' ? entry : `${entry.profile}/${entry.name}`;

/** The entries that a subject is about: its own, the one that its place lies in, or else those of what holds it. */
export function entriesOf(subject: Placed, { entryAt }: Pick<Vocabulary, 'entryAt'> = {}, below = ''): EntryName[] {
  const { entries, source, parent } = subject;
  const own = entries ?? (source && entryAt?.(source.document.value, stepsOf(source.pointer + below)));
  return own ?? (parent ? entriesOf(parent, { entryAt }) : []);
}

/** The innermost named item of a list on the way to a place, such as a tool or a skill, unless that is the entry. */
function itemAt(document: unknown, pointer: string, entries: string[]): string | undefined {
  let value = document;
  let name: string | undefined;
  for (const step of stepsOf(pointer)) {
    const isListed = Array.isArray(value);
    value = member(value, step);
    const names = isListed ? [textAt(value, 'id'), textAt(value, 'name')] : [];
    if (!entries.some((entry) => names.includes(entry))) name = firstName(...names)[0] ?? name;
  }
  return name;
}

/** What a finding is about, by the names that its publisher gave. `below` is its pointer within the subject. */
export function namesOf(
  subject: Placed,
  vocabulary: Vocabulary,
  below = '',
): Pick<Finding, 'entries' | 'omittedEntries' | 'item'> {
  const { source } = subject;
  const entries = distinct(entriesOf(subject, vocabulary, below).map(nameIn));
  const listed = entries.slice(0, LIMITS.entriesPerFinding);
  const item = source && itemAt(source.document.value, source.pointer + below, entries);
  return {
    entries: listed.length > 0 ? listed.map(presentable) : undefined,
    omittedEntries: entries.length - listed.length || undefined,
    item: item && presentable(item),
  };
}
