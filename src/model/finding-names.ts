import { distinct, grouped } from '../base/values.js';
import type { Finding } from './check.js';

const MOST_NAMES = 20;

function nameList(names: string[], omitted = 0): string {
  const kept = names.slice(0, MOST_NAMES);
  const more = names.length - kept.length + omitted;
  const rest = more > 0 ? ` and ${grouped(more)} more` : '';
  return kept.map((name) => `"${name}"`).join(', ') + rest;
}

/** What a finding is about, as its publisher knows it. The text is not yet escaped. */
export function namesOn({ entries = [], omittedEntries, item }: Finding): { entry?: string; item?: string } {
  return { entry: nameList(entries, omittedEntries) || undefined, item: item && `"${item}"` };
}

/** A finding's message with its names, for a format that gives it one line. */
export function namedMessage(finding: Finding): string {
  const { entry, item } = namesOn(finding);
  const names = [entry && `${finding.entries?.length === 1 ? 'entry' : 'entries'} ${entry}`, item && `item ${item}`];
  return entry || item ? `${finding.message} (${names.filter(Boolean).join('; ')})` : finding.message;
}

/** For findings that a cut list only counts: `, about "a", "b"`, or nothing. */
export function aboutEntries(findings: Finding[]): string {
  const names = distinct(findings.flatMap(({ entries = [] }) => entries));
  return names.length > 0 ? `, about ${nameList(names)}` : '';
}
