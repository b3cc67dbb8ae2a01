import { getHeapStatistics } from 'node:v8';
import { UsageError } from '../base/errors.js';
import { readText } from '../base/files.js';
import { LIMITS } from '../base/limits.js';
import { shippedJson } from '../base/package.js';
import { listAt, member } from '../base/values.js';
import { requireParsable } from '../model/input-size.js';
import { REPORT_FORMAT, type Report } from '../model/report.js';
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

function readJsonWithin(path: string, mostValues: number): unknown {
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

/** Room for two files, at several times what a parsed value takes. */
const HEAP_BYTES_PER_VALUE = 512;

/** What a batch holds, or else the file's one value. None is yet known to be a report. */
export function readBatch(file: string): unknown[] {
  // A batch grows with its targets, so it may pass the limit for one report as far as this process has the memory.
  const room = getHeapStatistics().heap_size_limit / HEAP_BYTES_PER_VALUE;
  const value = readJsonWithin(file, Math.max(LIMITS.signedValues, room));
  if (member(value, 'kind') !== 'batch') return [value];
  if (Number(member(value, 'format')) > REPORT_FORMAT) {
    throw new UsageError(`${file} is from a newer release; upgrade assay to read it`);
  }
  const reports = listAt(value, 'reports');
  if (reports.length === 0) throw new UsageError(`${file} holds no report`);
  return reports;
}

/** The reports in a file: one, signed or not, or a batch. */
export function readReports(file: string): [Report, ...Report[]] {
  const reports = readBatch(file);
  const fault = reports.map(reportFault).find(Boolean);
  if (fault) throw new UsageError(`${file} ${fault}`);
  return reports as [Report, ...Report[]];
}
