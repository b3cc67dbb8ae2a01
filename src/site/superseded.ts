import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isCrawlSummary } from '../badges/sign.js';
import { isSameSummary, objectIn } from '../badges/summary-files.js';
import { digestOfFile } from '../base/files.js';
import type { Move } from './folder.js';
import type { EcosystemSummary } from './summary.js';

const SIGNED_SUMMARY = 'summary.signed.json';

/** Where to keep a signed summary that does not describe the new site. Named by its digest, it replaces no other. */
export async function supersededIn(out: string, summary: EcosystemSummary): Promise<Move | undefined> {
  const path = join(out, SIGNED_SUMMARY);
  const signed = statSync(path, { throwIfNoEntry: false })?.isFile() ? objectIn(path) : undefined;
  if (!isCrawlSummary(signed) || isSameSummary(summary, signed)) return undefined;
  return { from: SIGNED_SUMMARY, to: `superseded/summary-${(await digestOfFile(path)).slice(0, 16)}.signed.json` };
}
