import { UsageError } from '../errors.js';
import { reportFault } from '../report/read.js';
import { isObject, member } from '../values.js';
import { newerFormat } from './credential.js';
import { type Signed, signDocument } from './proof.js';
import type { Signer } from './signer.js';

export const CRAWL_SUMMARY_FORMAT = 1;

export function isCrawlSummary(value: unknown): boolean {
  return member(value, 'kind') === 'crawl-summary' && typeof member(value, 'format') === 'number';
}

function refusalOf(value: unknown): string | undefined {
  if (isCrawlSummary(value)) {
    return newerFormat(value, CRAWL_SUMMARY_FORMAT) && 'is from a newer release; upgrade assay to sign it';
  }
  const flaw = reportFault(value);
  if (flaw || !isObject(value)) return flaw;
  if (value.kind === 'lint') return 'comes from `assay lint` and holds no evidence; sign the report of `assay check`';
  return value.containsSecrets
    ? 'holds a secret that the publisher leaked, and a signed report is for publishing; audit again once it is removed'
    : undefined;
}

/** Signs a report or a crawl summary as it stands, whatever its verdict. `name` is what messages call it. */
export function signReport<T extends object>(report: T, signer: Signer, name = 'the report'): Signed<T> {
  const refusal = refusalOf(report);
  if (refusal) throw new UsageError(`${name} ${refusal}`);
  return signDocument(report, signer);
}
