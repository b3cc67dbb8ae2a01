import { plural } from '../base/values.js';
import { aboutEntries, namesOn } from '../model/finding-names.js';
import { adviceLines } from './advice.js';
import { type Issue, unlisted } from './outline.js';
import { cut } from './shown.js';

export interface Line {
  /** Empty for a line that only counts what is left out. */
  label: string;
  text: string;
}

const MOST_SPOTS = 3;

/** A line for each label that has a text. */
export function linesOf(texts: Record<string, string | false | undefined>): Line[] {
  return Object.entries(texts).flatMap(([label, text]) => (text ? { label, text } : []));
}

/** An issue's findings as labelled lines, for the formats that are plain text. The text is not yet escaped. */
export function findingLines(issue: Issue, most: number, mostSpots = MOST_SPOTS): Line[] {
  const { kept } = cut(issue.statements, most);
  return kept.flatMap((statement, index) => {
    const { message, found, expected, spots, trouble, nextStep } = statement;
    const advice = nextStep === kept[index + 1]?.nextStep ? [] : adviceLines(statement);
    const listed = cut(spots, mostSpots);
    const isLast = index === kept.length - 1;
    const more = listed.more + (isLast ? unlisted(issue, kept) : 0);
    const later = isLast ? issue.statements.slice(kept.length).flatMap((one) => one.spots) : [];
    const about = aboutEntries([...spots.slice(listed.kept.length), ...later].map(({ finding }) => finding));
    const places = listed.kept.flatMap((spot) =>
      linesOf({ ...namesOn(spot.finding), where: spot.place, found: spot.found }),
    );
    return [
      ...linesOf({ [trouble ? 'why' : 'problem']: message }),
      ...places,
      ...linesOf({ found, expected, '': more > 0 && `and ${plural(more, 'more finding')}${about}` }),
      ...advice,
    ];
  });
}
