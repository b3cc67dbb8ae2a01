import type { Auditor } from '../audit/auditor.js';
import { Network } from '../net/network.js';
import { PROTOCOLS } from '../protocols/index.js';
import type { Protocol } from '../protocols/protocol.js';
import { parseTarget } from '../target.js';
import { digestOf } from './digest.js';
import type { Job, Outcome, Visitor } from './model.js';
import type { VisitOptions } from './options.js';
import { absenceOf, Probe } from './probe.js';

/** Visits targets from this process: a probe, and then an audit of those that publish. */
export class LocalVisitor implements Visitor {
  readonly capacity: number;
  private readonly network: Network;
  private readonly protocols: Protocol[];

  constructor(
    private readonly auditor: Auditor,
    options: VisitOptions,
  ) {
    this.capacity = options.concurrency;
    this.network = new Network(options);
    this.protocols = PROTOCOLS.filter(({ id }) => auditor.plan.profiles.includes(id));
  }

  widthOf(): number {
    return this.capacity;
  }

  async visit(job: Job): Promise<Outcome> {
    const target = parseTarget(job.name);
    const transport = this.network.open(job.isListed ? target.host : undefined);
    try {
      const probe = new Probe(transport);
      const result = await probe.run(target, this.protocols, job.dnsOnly);
      if (result) return result;
      const report = await this.auditor.audit(target, probe.forAudit());
      if (report.verdict !== 'absent') return digestOf(report);
      return absenceOf(report.profiles.flatMap(({ absence }) => absence?.reason ?? []));
    } finally {
      await transport.close();
    }
  }

  async close(): Promise<void> {
    this.network.close();
  }
}
