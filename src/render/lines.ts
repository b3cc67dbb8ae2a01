import { plural } from '../values.js';
import { type Issue, kindOf, unlisted } from './outline.js';
import { cut } from './shown.js';

export interface Line {
  /** Empty for a line that only counts what is left out. */
  label: string;
  text: string;
}

const MOST_SPOTS = 3;

/** An issue's findings as labelled lines, for the formats that are plain text. The text is not yet escaped. */
export function findingLines(issue: Issue, most: number): Line[] {
  const { kept } = cut(issue.statements, most);
  const lead = kindOf(issue.result) === 'undecided' ? 'why' : 'problem';
  const lines = kept.flatMap(({ message, found, expected, spots }, index): [string, string | undefined][] => {
    const listed = cut(spots, MOST_SPOTS);
    const more = listed.more + (index === kept.length - 1 ? unlisted(issue, kept) : 0);
    return [
      [lead, message],
      ...listed.kept.flatMap((spot): [string, string | undefined][] => [
        ['where', spot.place],
        ['found', spot.found],
      ]),
      ['found', found],
      ['expected', expected],
      ['', more > 0 ? `and ${plural(more, 'more finding')}` : undefined],
    ];
  });
  return lines.flatMap(([label, text]) => (text ? { label, text } : []));
}
