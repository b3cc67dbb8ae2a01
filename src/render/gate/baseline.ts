import { existsSync } from 'node:fs';
import { UsageError } from '../../base/errors.js';
import { prettyJson, readBytes } from '../../base/files.js';
import { normaliseDomain } from '../../base/names.js';
import { shippedJson } from '../../base/package.js';
import { compareText, member } from '../../base/values.js';
import { firstProblem } from '../../engine/validators.js';
import { parseJson } from '../../model/document.js';
import { requireParsable } from '../../model/input-size.js';
import type { Position } from '../../model/problems.js';
import type { Report } from '../../model/report.js';
import { counts, type FailOn } from './gate.js';
import { coverageOf, type KnownFailure } from './known.js';

const BASELINE_FORMAT = 1;

/** A missing, damaged, foreign or newer file is a `UsageError`. */
export function readBaseline(path: string, { mayBeMissing = false } = {}): KnownFailure[] {
  if (!existsSync(path)) {
    if (mayBeMissing) return [];
    throw new UsageError(`cannot read ${path}: no such file; --update-baseline creates it`);
  }
  const bytes = readBytes(path);
  requireParsable(path, bytes.toString());
  // People edit and merge this file, so a fault comes with its line.
  const { document, problem } = parseJson(bytes);
  const refuse = (cause: string, at?: Position): never => {
    throw new UsageError(`${path}${at ? `:${at.line}` : ''}: ${cause}`);
  };
  if (!document) return refuse(problem.message.replace('the body', 'the file'), problem.position);
  const { value } = document;
  const format = member(value, 'format');
  if (member(value, 'kind') !== 'baseline') refuse('this is not an assay baseline, which has "kind": "baseline"');
  if (typeof format === 'number' && format > BASELINE_FORMAT) {
    refuse(`format ${format} is from a newer release; upgrade assay to read it`);
  }
  const [repeated] = document.duplicateKeys();
  if (repeated) refuse(`${repeated} is written twice`, document.locate(repeated));
  const fault = firstProblem(shippedJson('reports/baseline.schema.json'), value);
  if (fault) refuse(fault.message, document.locate(fault.pointer ?? ''));
  return (value as { known: KnownFailure[] }).known;
}

/** Adds what fails now and drops what is fixed. Other entries stay as they are, with their notes. */
export function updatedBaseline(earlier: KnownFailure[], reports: Report[], failOn: FailOn): KnownFailure[] {
  const entries = new Map(earlier.map((entry) => [JSON.stringify(entry), entry]));
  for (const report of reports) {
    const { stale, uncovered } = coverageOf(report, [...entries.values()], reports);
    for (const entry of stale) entries.delete(JSON.stringify(entry));
    for (const { result, findings } of uncovered.filter(({ result }) => counts(result, report, failOn))) {
      const namesOnlyFile = report.kind === 'lint' && report.profiles.every(({ documents }) => documents.length === 0);
      const domain = namesOnlyFile ? report.profiles[0]?.domain : undefined;
      const row = { target: report.target, ...(domain && { domain }), check: result.check };
      // Findings past the report's limit have no subject to be known by.
      const added = result.omitted ? [row] : findings.map(({ subject, reason }) => ({ ...row, subject, reason }));
      for (const entry of added) entries.set(JSON.stringify(entry), entry);
    }
  }
  const rank = ({ target, domain, check, subject, reason }: KnownFailure): string =>
    [normaliseDomain(target) ?? target, domain, check, subject, reason].join('\n');
  return [...entries.values()].sort((a, b) => compareText(rank(a), rank(b)));
}

export function baselineText(known: KnownFailure[]): string {
  return prettyJson({ format: BASELINE_FORMAT, kind: 'baseline', known });
}
