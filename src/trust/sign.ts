import { UsageError } from '../errors.js';
import { hostOf, isAtOrUnder, parseUrl } from '../names.js';
import { looksLikeHtml, parseJson } from '../observe/json.js';
import { leaksIn } from '../protocols/common/leaks.js';
import { reportFault } from '../report/read.js';
import type { Report } from '../report/report.js';
import { quote } from '../secrets.js';
import { member } from '../values.js';
import { isCredential, newerFormat } from './credential.js';
import { type Signed, signDocument } from './proof.js';
import type { Signer } from './signer.js';

export const CRAWL_SUMMARY_FORMAT = 1;

/** Whatever else it calls itself, a reader would take it for a report, so it must stand up as one. */
export function statesFindings(value: unknown): boolean {
  return ['verdict', 'profiles', 'agents', 'results'].some((name) => member(value, name) !== undefined);
}

export function isCrawlSummary(value: unknown): boolean {
  const isNamedSo = member(value, 'kind') === 'crawl-summary' && typeof member(value, 'format') === 'number';
  return isNamedSo && !statesFindings(value);
}

/**
 * Where the publisher served a secret that no check reported, as in a document that does not parse. Others' servers
 * and catch-all pages are passed over: a peer must not be able to stop the signing, and web pages hold public API keys.
 */
function unreportedLeak({ profiles, evidence }: Report): string | undefined {
  const hostAt = (url: string): string[] => [parseUrl(url) ?? []].flat().map(hostOf);
  const own = profiles.flatMap(({ domain, documents }) => [domain ?? [], ...documents.map(hostAt)].flat());
  return evidence.http.find(({ request, response }) => {
    if (!response || !hostAt(request.url).some((host) => own.some((name) => isAtOrUnder(host, name)))) return false;
    const body = Buffer.from(response.body, response.encoding);
    const text = body.toString();
    return !looksLikeHtml(text) && leaksIn(parseJson(body).document?.value ?? text).length > 0;
  })?.request.url;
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
  const url = report.containsSecrets ? undefined : unreportedLeak(report);
  if (!report.containsSecrets && url === undefined) return undefined;
  const leak = `a secret that the publisher leaked${url === undefined ? '' : ` at ${quote(url)}`}`;
  return `holds ${leak}, and a signed report is for publishing; audit again once it is removed`;
}

/** Signs a report or a crawl summary as it stands, whatever its verdict. `name` is what messages call it. */
export function signReport<T extends object>(report: T, signer: Signer, name = 'the report'): Signed<T> {
  const refusal = refusalOf(report);
  if (refusal) throw new UsageError(`${name} ${refusal}`);
  return signDocument(report, signer);
}
