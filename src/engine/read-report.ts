import { UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { LIMITS } from '../base/limits.js';
import { shippedJson } from '../base/package.js';
import { member } from '../base/values.js';
import { requireParsable } from '../model/input-size.js';
import { REPORT_FORMAT } from '../model/report.js';
import { firstProblem } from './validators.js';

/** Why a value is not a report that this release can read, or undefined when it is one. */
export function reportFault(value: unknown): string | undefined {
  const format = member(value, 'format');
  if (typeof format !== 'number' || member(value, 'results') === undefined) return 'is not an assay report';
  if (format > REPORT_FORMAT) return `has format ${format}, from a newer release; upgrade assay to read it`;
  const problem = firstProblem(shippedJson('reports/report.schema.json'), value);
  return problem && `is damaged: at ${problem.pointer}, ${problem.message}`;
}

/** One of our own JSON files. */
export function readJsonFile(path: string): unknown {
  return readJsonWithin(path, LIMITS.signedValues);
}

export function readJsonWithin(path: string, mostValues: number): unknown {
  const text = readText(path);
  requireParsable(path, text, mostValues);
  try {
    return JSON.parse(text);
  } catch {
    if (text.trim() === '') throw new UsageError(`${path} is empty`);
    const isCut = /^\s*[[{]/.test(text);
    throw new UsageError(
      `${path} ${isCut ? 'is cut short or damaged' : 'is not JSON; a report is written with --format json'}`,
    );
  }
}
