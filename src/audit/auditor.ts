import { buildId } from '../base/build-id.js';
import { TOOL } from '../base/package.js';
import { parseTarget, type Target } from '../base/target.js';
import { formatTime } from '../base/time.js';
import { distinct } from '../base/values.js';
import type { Suite } from '../model/check.js';
import type { Evidence } from '../model/evidence.js';
import type { Transport } from '../model/exchange.js';
import type { Preview } from '../model/preview.js';
import { type Assessment, REPORT_FORMAT, type Report, type Run } from '../model/report.js';
import { Network } from '../net/network.js';
import { canarySettings } from '../observe/canary/settings.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { PROTOCOLS } from '../protocols/index.js';
import { assess, type OnRead } from './assess.js';
import { protocolsIn } from './context.js';
import { type AuditOptions, planRun } from './options.js';
import { suiteFor } from './suite.js';

export function reportOf(
  head: { kind: Report['kind']; target: string; suite: Suite; run: Run },
  { verdict, ...assessment }: Assessment,
  evidence: Evidence,
): Report {
  const { kind, target } = head;
  const machineRoots = evidence.http.flatMap(({ trustedBy }) => trustedBy ?? []);
  const run = { ...head.run, staging: distinct([...head.run.staging, ...machineRoots]) };
  const suite = { version: head.suite.version, digest: head.suite.digest };
  const tool = { ...TOOL, build: buildId() };
  return { format: REPORT_FORMAT, kind, target, verdict, tool, suite, run, ...assessment, evidence };
}

/** A transport that does not lead to the real domain says so itself, so that no report of it can leave that out. */
export type AuditTransport = Transport & { preview?: Preview };

/** Audits any number of targets with one suite and one set of options. */
export class Auditor {
  private constructor(
    readonly suite: Suite,
    readonly plan: Omit<Run, 'observedAt'>,
    private readonly options: AuditOptions,
  ) {}

  static async create(options: Parameters<typeof planRun>[1]): Promise<Auditor> {
    const suite = await suiteFor(options.suite);
    return new Auditor(suite, await planRun(suite, options), options);
  }

  /** The caller opens the transport, and closes it. */
  async audit(target: Target, transport: AuditTransport, onRead?: OnRead): Promise<Report> {
    const { preview } = transport;
    const settings = canarySettings(this.options);
    if (!settings) return this.record(target, new Recorder(transport), preview, onRead);
    const { Canary } = await import('../observe/canary/canary.js');
    const canary = new Canary(settings, this.options);
    const recorder = new Recorder(canary.beneath(transport), canary);
    await canary.listen(PROTOCOLS.flatMap((protocol) => protocol.canaryResident?.(settings.run.url, recorder) ?? []));
    return this.record(target, recorder, preview, onRead).finally(() => canary.close());
  }

  private async record(target: Target, recorder: Recorder, preview?: Preview, onRead?: OnRead): Promise<Report> {
    const run = { observedAt: formatTime(recorder.observedAt), ...this.plan, ...(preview && { preview }) };
    const assessment = await assess(target, recorder, run, this.suite, undefined, onRead);
    return reportOf({ kind: 'audit', target: target.name, suite: this.suite, run }, assessment, recorder.evidence());
  }
}

/** An audit that was stopped has no verdict. Its notes say what it may have left on the server. */
export class AuditStopped extends Error {
  override name = 'AuditStopped';
  readonly notes: string[];

  constructor({ target, profiles }: Report) {
    super(`the audit of ${target} was stopped`);
    this.notes = profiles.flatMap(({ notes }) => notes);
  }
}

/** Audits each target in turn, under one set of rate limits. After `stop`, it cleans up and throws `AuditStopped`. */
export async function auditAll(targets: string[], options: AuditOptions = {}, stop?: AbortSignal): Promise<Report[]> {
  const parsed = targets.map(parseTarget);
  const auditor = await Auditor.create({ ...options, looksFurther: true });
  const network = new Network(options);
  const { from, zone } = options;
  const open = async (target: Target): Promise<AuditTransport> => {
    if (from === undefined) return network.open(target.host, { stop });
    const { openPreview } = await import('./preview/preview.js');
    return openPreview(target, { from, zone, protocols: protocolsIn(auditor.plan) }, network, { stop });
  };
  const reports: Report[] = [];
  try {
    for (const target of parsed) {
      const transport = await open(target);
      const report = await auditor.audit(target, transport).finally(() => transport.close());
      if (stop?.aborted) throw new AuditStopped(report);
      reports.push(report);
    }
    return reports;
  } finally {
    network.close();
  }
}

/** Audits one domain, or the URL of a document. */
export async function audit(target: string, options?: AuditOptions): Promise<Report> {
  return (await auditAll([target], options))[0] as Report;
}
