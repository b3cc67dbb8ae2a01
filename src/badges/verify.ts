import { type AuditOptions, planRun } from '../audit/options.js';
import { reportProblem, summariseReport } from '../audit/replay/report-summary.js';
import { reproduce } from '../audit/replay/reproduce.js';
import { suiteFor } from '../audit/suite.js';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { canonicalUrl } from '../base/names.js';
import { isObject, type JsonObject, textAt } from '../base/values.js';
import { locateDidWeb } from '../crypto/did.js';
import { sealOf } from '../crypto/proof.js';
import type { Suite } from '../model/check.js';
import { parseSigned } from '../model/input-size.js';
import { fault, inconclusive, type Problem } from '../model/problems.js';
import type { Report, Run } from '../model/report.js';
import type { Reproduction } from '../model/reproduction.js';
import { Network } from '../net/network.js';
import type { NetworkOptions } from '../net/options.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { urlProblem } from '../observe/fetch.js';
import { Observer } from '../observe/observer.js';
import { checkSignature, undecidedBy } from '../observe/signature.js';
import { protocolOf } from '../protocols/index.js';
import { BadgeChecker } from '../protocols/kit/badges/checker.js';
import {
  type Badge,
  looksLikeBadge,
  NEWER_FORMAT,
  newerFormat,
  stablePlaceOf,
} from '../protocols/kit/badges/credential.js';
import { badgeFindings } from './badge-findings.js';
import { CRAWL_SUMMARY_FORMAT, isCrawlSummary, statesFindings } from './sign.js';
import { filesAnswer } from './summary-files.js';
import {
  answerOf,
  conclude,
  type Findings,
  issuerAnswer,
  reportSubject,
  summaryNotes,
  unsigned,
  type Verification,
  type VerificationAnswer,
} from './verification.js';

export interface VerifyOptions extends NetworkOptions, Pick<AuditOptions, 'auditor' | 'at' | 'suite' | 'trustAnchor'> {
  /** What messages call the document. */
  name?: string;
  /** The folder of a crawl summary's site, whose figures and downloads are then compared with it. */
  folder?: string;
  /** The most that is fetched of a document, and of the report behind a badge. */
  maxBytes?: number;
  /** Pass a report that has no signature, if its verdicts follow from its evidence. */
  unsigned?: boolean;
}

interface Verifying {
  value: JsonObject;
  duplicates: string[];
  name: string;
  /** Where it was fetched. */
  url?: string;
  folder?: string;
  maxBytes: number;
  takesUnsigned: boolean;
  fetcher: Observer;
  suite: Suite;
  plan: Omit<Run, 'observedAt'>;
}

const notApplicable = (message: string): VerificationAnswer => ({ outcome: 'not-applicable', message });
const OF_ONE_MOMENT = notApplicable('it records one moment, and neither expires nor can be revoked');

/** More than one sign is looked for, so that no single altered value makes a file of ours look foreign. */
function kindOf(value: JsonObject): Verification['document'] | undefined {
  const claimed = (kind: Verification['document']): Verification['document'] =>
    statesFindings(value) ? 'report' : kind;
  if (looksLikeBadge(value as unknown)) return claimed('badge');
  if (['results', 'evidence', 'run'].filter((name) => name in value).length >= 2) return 'report';
  const isSigned = textAt(value, 'proof', 'cryptosuite') === 'eddsa-jcs-2022';
  return value.kind === 'crawl-summary' || (isSigned && 'kind' in value && 'format' in value)
    ? claimed('crawl-summary')
    : undefined;
}

function read(input: Uint8Array | string | object, name: string): Pick<Verifying, 'value' | 'duplicates'> {
  const isText = typeof input === 'string' || input instanceof Uint8Array;
  const { document, problem } = parseSigned(Buffer.from(isText ? input : JSON.stringify(input)));
  if (!document) throw new UsageError(`cannot read ${name}: ${problem.message.replace('the body', 'it')}`);
  if (!isObject(document.value)) throw foreign(name);
  return { value: document.value, duplicates: document.duplicateKeys() };
}

function foreign(name: string): UsageError {
  return new UsageError(`${name} is not a signed report, a badge or a crawl summary`);
}

function refuseNewer(problem: Problem | undefined, name: string): void {
  if (problem?.reason === NEWER_FORMAT) throw new UsageError(`${name} is signed, but ${problem.message}`);
}

function reproducedAnswer({ exact, problem, differences }: Reproduction): VerificationAnswer {
  if (exact) return answerOf(problem, 'replaying the evidence gives exactly this report');
  const rest = differences.length > 0 ? '; the rows that differ are listed' : '';
  return answerOf(problem, `another build made it, so only outcomes were compared; the required ones hold${rest}`);
}

const WITHHELD: Reproduction = {
  ...{ exact: false, bearsBadges: false, differences: [] },
  problem: inconclusive('not-recorded', 'its evidence was withheld, as it holds a secret'),
};

/** Nobody vouches for its evidence, but its verdicts can still be shown to follow from that. */
async function replayUnsigned(findings: Findings, { value, suite, takesUnsigned }: Verifying): Promise<Findings> {
  if (reportProblem(value) || value.kind !== 'audit') return findings;
  const report = value as unknown as Report;
  const isWithheld = report.containsSecrets && report.evidence.http.length === 0;
  const reproduction = isWithheld ? WITHHELD : await reproduce(report, suite);
  const reproduced = reproducedAnswer(reproduction);
  if (!takesUnsigned) {
    const uncounted: VerificationAnswer = { outcome: 'blocked', message: 'a replay alone counts only with --unsigned' };
    const notes = [`nobody vouches for its evidence. Its replay: ${reproduced.message}`];
    return { answers: { ...findings.answers, reproduced: uncounted }, reproduction, notes };
  }
  const signature: VerificationAnswer = { outcome: 'not-asked', message: 'it has none, and --unsigned allows that' };
  const answers = { signature, issuer: notApplicable('nobody signed it'), reproduced, current: OF_ONE_MOMENT };
  return { subject: reproduction.problem ? undefined : reportSubject(report), answers, reproduction };
}

async function verifySigned(isReport: boolean, verifying: Verifying): Promise<Findings> {
  const { value, duplicates, name, folder, fetcher, suite, plan } = verifying;
  const signature = await checkSignature(sealOf(value, duplicates), fetcher);
  if (isReport && signature.problem?.reason === 'not-signed') return replayUnsigned(unsigned(signature), verifying);
  if (signature.problem?.outcome === 'fail') return unsigned(signature);
  const { signer } = signature;
  const answers = {
    signature: answerOf(signature.problem, `signed by ${signer}`),
    issuer: issuerAnswer(signature, plan.auditors),
    reproduced: notApplicable('a crawl summary holds no evidence'),
    current: OF_ONE_MOMENT,
  };
  if (!isReport && !isCrawlSummary(value)) throw foreign(name);
  const flaw = isReport ? reportProblem(value) : newerFormat(value, CRAWL_SUMMARY_FORMAT);
  refuseNewer(flaw, name);
  if (flaw) return { signer, answers: { ...answers, reproduced: answerOf(flaw) } };
  if (!isReport) {
    return { signer, answers: { ...answers, files: await filesAnswer(value, folder) }, notes: summaryNotes(value) };
  }

  const report = value as unknown as Report;
  const reproduction = await reproduce(report, suite);
  const reproduced = reproducedAnswer(reproduction);
  return { signer, subject: reportSubject(report), answers: { ...answers, reproduced }, reproduction };
}

/** A stable URL says whose badge it serves. An agent keeps its URL under a new name, so the name is not compared. */
function misplacement({ credentialSubject: { domain, profile } }: Badge, url = ''): Problem | undefined {
  const place = stablePlaceOf(url.replace(/\?.*/, ''));
  if (!place || !protocolOf(place.profile) || (place.domain === domain && place.profile === profile)) return undefined;
  return fault(
    'borrowed',
    `its URL is for ${place.domain} (${place.profile}), but it was issued for ${domain} (${profile})`,
  );
}

async function verifyBadge(verifying: Verifying): Promise<Findings> {
  const { value, duplicates, name, fetcher, plan, suite, maxBytes, url } = verifying;
  const now = plan.at === undefined ? Date.now() : Date.parse(plan.at);
  const checker = new BadgeChecker(fetcher, {
    now,
    run: plan,
    summariseReport: (body, isOrdinary) => summariseReport(body, isOrdinary, suite),
  });
  const { badge, ...signature } = await checker.authenticity(value, duplicates);
  refuseNewer(signature.problem, name);
  if (!badge) return unsigned(signature);
  const [lapse = null, support] = await Promise.all([checker.currency(badge), checker.support(badge, maxBytes)]);
  return badgeFindings(
    { badge, signature, lapse: misplacement(badge, url) ?? lapse, support },
    { auditors: plan.auditors, now, suite },
  );
}

/** Nothing is audited here, and a stranger's document must not choose who gets `--header`: only a named auditor does. */
function headerDomainOf(auditors: string[]): string | undefined {
  return auditors.map((did) => locateDidWeb(did)?.host).find((host) => host !== undefined);
}

type Setting = Omit<Verifying, 'value' | 'duplicates' | 'name'>;

async function withNetwork(
  options: NetworkOptions,
  work: (network: Network) => Promise<Verification>,
): Promise<Verification> {
  const network = new Network(options);
  return work(network).finally(() => network.close());
}

async function withSetting(
  network: Pick<Network, 'open'>,
  options: VerifyOptions,
  work: (setting: Setting) => Promise<Verification>,
): Promise<Verification> {
  const { folder, maxBytes = LIMITS.signedReportBytes, unsigned: takesUnsigned = false } = options;
  const suite = await suiteFor(options.suite);
  const plan = await planRun(suite, options);
  if (takesUnsigned && plan.auditors.length > 0)
    throw new UsageError('--unsigned does not go with --auditor, which asks who signed');
  const transport = network.open(headerDomainOf(plan.auditors));
  const fetcher = new Observer(new Recorder(transport));
  return work({ folder, maxBytes, takesUnsigned, suite, plan, fetcher }).finally(() => transport.close());
}

async function verifyDocument(verifying: Verifying): Promise<Verification> {
  const kind = kindOf(verifying.value);
  if (!kind) throw foreign(verifying.name);
  return conclude(kind, await (kind === 'badge' ? verifyBadge(verifying) : verifySigned(kind === 'report', verifying)));
}

/**
 * Verifies a signed report, a badge or a crawl summary. Give the file's own bytes or text where you have them, since
 * duplicate keys cannot be seen in a parsed value. A report that a `did:key` signed needs no network.
 */
export async function verify(input: Uint8Array | string | object, options: VerifyOptions = {}): Promise<Verification> {
  const { name = 'the document' } = options;
  const document = read(input, name);
  return withNetwork(options, (network) =>
    withSetting(network, options, (setting) => verifyDocument({ ...setting, ...document, name })),
  );
}

/** A badge's page and picture lie beside it, and theirs are the addresses that people have. */
function documentAt(text: string): string {
  const problem = urlProblem(text.trim());
  if (problem) throw new UsageError(problem.message);
  const url = new URL(text.trim());
  url.pathname = url.pathname.replace(/\.(?:html|svg)$/, '.json');
  return canonicalUrl(url);
}

/** The same for the document at an HTTPS URL. One that cannot be fetched for now is undecided. */
export async function verifyUrl(
  url: string,
  options: Omit<VerifyOptions, 'name' | 'folder'> = {},
): Promise<Verification> {
  return withNetwork(options, (network) => verifyUrlOver(network, url, options));
}

/** For a caller whose verifications share a network. */
export async function verifyUrlOver(
  network: Pick<Network, 'open'>,
  url: string,
  options: VerifyOptions,
): Promise<Verification> {
  const name = documentAt(url);
  return withSetting(network, options, async (setting) => {
    const { maxBytes } = setting;
    const { response, problem } = await setting.fetcher.fetch(name, { maxBytes });
    if (problem?.reason === 'not-found') throw new UsageError(`cannot read ${name}: ${problem.message}`);
    if (problem || !response) return conclude('badge', unsigned({ problem: undecidedBy(name, problem as Problem) }));
    return verifyDocument({ ...setting, ...read(response.body, name), name, url: name });
  });
}
