import { UsageError } from '../base/errors.js';
import { member } from '../base/values.js';
import { type Signed, signDocument } from '../crypto/proof.js';
import type { Signer } from '../crypto/signer.js';
import { reportFault } from '../engine/read-report.js';
import type { Report } from '../model/report.js';
import { isCredential, newerFormat } from '../protocols/kit/badges/credential.js';

export const CRAWL_SUMMARY_FORMAT = 1;

/** Whatever else it calls itself, a reader would take it for a report, so it must stand up as one. */
export function statesFindings(value: unknown): boolean {
  return ['verdict', 'profiles', 'agents', 'results'].some((name) => member(value, name) !== undefined);
}

export function isCrawlSummary(value: unknown): boolean {
  const isNamedSo = member(value, 'kind') === 'crawl-summary' && typeof member(value, 'format') === 'number';
  return isNamedSo && !statesFindings(value);
}

function refusalOf(value: unknown): string | undefined {
  // One key signs all of them, so a report with a few more members could pass for a badge or a status list.
  if (isCredential(value)) return 'is a credential; only a report or a crawl summary is signed';
  if (isCrawlSummary(value)) {
    return newerFormat(value, CRAWL_SUMMARY_FORMAT) && 'is from a newer release; upgrade assay to sign it';
  }
  const flaw = reportFault(value);
  if (flaw) return flaw;
  const report = value as Report;
  if (report.kind === 'lint') return 'comes from `assay lint` and holds no evidence; sign the report of `assay check`';
  if (!report.containsSecrets) return undefined;
  return 'holds a secret that a server leaked, and a signed report is for publishing; its findings or notes say where. Audit again once it is removed';
}

/** Signs a report or a crawl summary as it stands, whatever its verdict. `name` is what messages call it. */
export function signReport<T extends object>(report: T, signer: Signer, name = 'the report'): Signed<T> {
  const refusal = refusalOf(report);
  if (refusal) throw new UsageError(`${name} ${refusal}`);
  return signDocument(report, signer);
}
