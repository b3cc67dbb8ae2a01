import { type AuditOptions, planRun } from '../audit/options.js';
import { reportProblem, summariseReport } from '../audit/replay/report-summary.js';
import { reproduce } from '../audit/replay/reproduce.js';
import { suiteFor } from '../audit/suite.js';
import { UsageError } from '../base/errors.js';
import { isObject, type JsonObject, textAt } from '../base/values.js';
import { locateDidWeb } from '../crypto/did.js';
import { sealOf } from '../crypto/proof.js';
import type { Suite } from '../model/check.js';
import { parseSigned } from '../model/input-size.js';
import { fault, type Problem } from '../model/problems.js';
import type { Report, Run } from '../model/report.js';
import type { Reproduction } from '../model/reproduction.js';
import { Network } from '../net/network.js';
import type { NetworkOptions } from '../net/options.js';
import type { Fetcher } from '../observe/did.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { Observer } from '../observe/observer.js';
import { checkSignature, type Signature } from '../observe/signature.js';
import { BadgeChecker } from '../protocols/kit/badges/checker.js';
import { endingOf, looksLikeBadge, NEWER_FORMAT, newerFormat } from '../protocols/kit/badges/credential.js';
import { isPublisher } from '../protocols/kit/rules/badges.js';
import { CRAWL_SUMMARY_FORMAT, isCrawlSummary, statesFindings } from './sign.js';
import { filesAnswer } from './summary-files.js';
import {
  answerOf,
  badgeSubject,
  conclude,
  type Findings,
  reportSubject,
  summaryNotes,
  type Verification,
  type VerificationAnswer,
} from './verification.js';

export interface VerifyOptions extends NetworkOptions, Pick<AuditOptions, 'auditor' | 'at' | 'suite' | 'trustAnchor'> {
  /** What messages call the document. */
  name?: string;
  /** The folder of a crawl summary's site, whose figures and downloads are then compared with it. */
  folder?: string;
}

interface Verifying {
  value: JsonObject;
  duplicates: string[];
  name: string;
  folder?: string;
  fetcher: Fetcher;
  suite: Suite;
  plan: Omit<Run, 'observedAt'>;
}

const BLOCKED: VerificationAnswer = { outcome: 'blocked', message: 'not looked at, since the signature does not hold' };
const notApplicable = (message: string): VerificationAnswer => ({ outcome: 'not-applicable', message });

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

function issuerAnswer({ signer, problem }: Signature, auditors: string[]): VerificationAnswer {
  if (auditors.length === 0)
    return { outcome: 'not-asked', message: 'anyone can make a key; name those you trust with --auditor' };
  if (!auditors.includes(signer ?? ''))
    return answerOf(fault('unrecognised-issuer', `${signer} is not one that --auditor names`));
  return problem ? BLOCKED : answerOf(undefined, 'it is one that --auditor names');
}

function reproducedAnswer({ exact, problem, differences }: Reproduction): VerificationAnswer {
  if (exact) return answerOf(problem, 'replaying the evidence gives exactly this report');
  const rest = differences.length > 0 ? '; the rows that differ are listed' : '';
  return answerOf(problem, `another build made it, so only outcomes were compared; the required ones hold${rest}`);
}

function unsigned({ problem, signer }: Signature): Findings {
  return { signer, answers: { signature: answerOf(problem), issuer: BLOCKED, reproduced: BLOCKED, current: BLOCKED } };
}

async function verifySigned(isReport: boolean, verifying: Verifying): Promise<Findings> {
  const { value, duplicates, name, folder, fetcher, suite, plan } = verifying;
  const signature = await checkSignature(sealOf(value, duplicates), fetcher);
  if (signature.problem?.outcome === 'fail') return unsigned(signature);
  const { signer } = signature;
  const answers = {
    signature: answerOf(signature.problem, `signed by ${signer}`),
    issuer: issuerAnswer(signature, plan.auditors),
    reproduced: notApplicable('a crawl summary holds no evidence'),
    current: notApplicable('it records one moment, and neither expires nor can be revoked'),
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

async function verifyBadge({ value, duplicates, name, fetcher, plan }: Verifying): Promise<Findings> {
  const now = plan.at === undefined ? Date.now() : Date.parse(plan.at);
  const checker = new BadgeChecker(fetcher, { now, run: plan, summariseReport });
  const { badge, ...signature } = await checker.authenticity(value, duplicates);
  refuseNewer(signature.problem, name);
  if (!badge) return unsigned(signature);

  const [lapse, { problem, audit }] = await Promise.all([checker.currency(badge), checker.support(badge)]);
  const publisher = {
    domain: badge.credentialSubject.domain,
    dids: [...(audit?.candidates ?? []).map(({ key }) => key), badge.credentialSubject.identity],
  };
  const selfIssued = isPublisher({ did: badge.issuer, key: signature.key }, publisher)
    ? fault('self-issued', 'the publisher issued it to itself, so it proves no tier')
    : undefined;
  const issuer = issuerAnswer(signature, plan.auditors);
  const how = audit?.reproduction.exact ? 'replays exactly' : 'was made by another build, is not contradicted';
  const ending = lapse ? undefined : endingOf(badge, now);
  return {
    signer: signature.signer,
    subject: badgeSubject(badge),
    answers: {
      signature: answerOf(signature.problem, `signed by ${badge.issuer}`),
      issuer: selfIssued && issuer.outcome === 'pass' ? answerOf(selfIssued) : issuer,
      reproduced: answerOf(problem, `the report behind it ${how}, and earns this badge`),
      current: answerOf(lapse, `not revoked, and valid until ${badge.validUntil}`),
    },
    reproduction: audit?.reproduction,
    notes: [issuer.outcome === 'pass' ? undefined : selfIssued?.message, ending].flatMap((note) => note ?? []),
  };
}

/** Nothing is audited here, and a stranger's document must not choose who gets `--header`: only a named auditor does. */
function headerDomainOf(auditors: string[]): string | undefined {
  return auditors.map((did) => locateDidWeb(did)?.host).find((host) => host !== undefined);
}

/**
 * Verifies a signed report, a badge or a crawl summary. Give the file's own bytes or text where you have them, since
 * duplicate keys cannot be seen in a parsed value. A report that a `did:key` signed needs no network.
 */
export async function verify(input: Uint8Array | string | object, options: VerifyOptions = {}): Promise<Verification> {
  const { name = 'the document', folder } = options;
  const { value, duplicates } = read(input, name);
  const kind = kindOf(value);
  if (!kind) throw foreign(name);
  const suite = await suiteFor(options.suite);
  const plan = await planRun(suite, options);

  const network = new Network(options);
  const transport = network.open(headerDomainOf(plan.auditors));
  const verifying = { value, duplicates, name, folder, suite, plan, fetcher: new Observer(new Recorder(transport)) };
  try {
    const findings = await (kind === 'badge' ? verifyBadge(verifying) : verifySigned(kind === 'report', verifying));
    return conclude(kind, findings);
  } finally {
    await transport.close();
    network.close();
  }
}
