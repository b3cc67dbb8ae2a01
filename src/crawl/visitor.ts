import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Auditor } from '../audit/auditor.js';
import { isOutOfFiles, messageOf } from '../base/errors.js';
import { parseTarget, type Target } from '../base/target.js';
import type { Transport } from '../model/exchange.js';
import { type AuditHooks, Network } from '../net/network.js';
import { localPoliteness } from '../net/pacer.js';
import { PROTOCOLS } from '../protocols/index.js';
import type { Protocol } from '../protocols/kit/protocol.js';
import { absencesIn, digestOf } from '../store/digest.js';
import type { Job, Visited, VisitOutcome, Visitor } from '../store/model.js';
import { Published } from '../store/published.js';
import { CrawlResolver } from './dns/resolver.js';
import { Sweeper, type Swept } from './dns/sweep.js';
import { sendControl } from './https/control.js';
import { Servers } from './https/servers.js';
import { HttpsWatch } from './https/watch.js';
import { Load } from './load.js';
import type { Notify, VisitOptions } from './options.js';
import { Pauses } from './pauses.js';
import { type Holds, localHolds } from './politeness/holds.js';
import { Lanes } from './politeness/lanes.js';
import { MemoryBudget } from './politeness/memory.js';
import { OptOuts } from './politeness/opt-outs.js';
import { type Send, type SharedLimits, type SharedPoliteness, VisitPoliteness } from './politeness/politeness.js';
import { RobotsCache } from './politeness/robots.js';
import { absenceOf, Probe } from './probe.js';
import { Slots } from './slots.js';
import { TlsWitness } from './tls-witness.js';

/** Visits targets from this process: a probe, and then an audit of those that publish. */
export class LocalVisitor implements Visitor {
  private readonly id = randomUUID();
  private readonly network: Network;
  private readonly protocols: Protocol[];
  private readonly shared: SharedPoliteness;
  private readonly pauses: Pauses;
  private readonly slots: Slots;
  private readonly resolver: CrawlResolver;
  private readonly sweeper: Sweeper;
  private readonly servers: Servers;
  private readonly watch: HttpsWatch;
  private readonly load: Load;
  private readonly transports = new Set<Transport>();
  private readonly closing = new AbortController();

  constructor(
    private readonly auditor: Auditor,
    private readonly options: VisitOptions,
    private readonly notify: Notify,
    limits?: SharedLimits,
  ) {
    const pace = limits?.pace ?? localPoliteness(options.rate, options.ipRate);
    this.network = new Network(options, pace);
    this.protocols = PROTOCOLS.filter(({ id }) => auditor.plan.profiles.includes(id));
    this.shared = {
      pace,
      holds: limits?.holds ?? localHolds(),
      lanes: new Lanes(options),
      memory: new MemoryBudget(options.concurrency),
      robots: new RobotsCache(),
      optOuts: new OptOuts(options.exclude),
      mayPost: options.endpoints || options.queries,
    };
    const { optOuts } = this.shared;
    const { signal } = this.closing;
    setMaxListeners(0, signal);
    this.pauses = new Pauses(options.patience, notify, signal);
    this.slots = new Slots(options.concurrency);
    this.resolver = new CrawlResolver(this.network.dns, options, { optOuts, pauses: this.pauses }, notify, signal);
    this.sweeper = new Sweeper(this.resolver, this.protocols, this.slots, optOuts);
    this.servers = new Servers((origin) => sendControl(origin, this.network, this.shared, this.resolver.ask, signal));
    this.watch = new HttpsWatch(this.servers, this.pauses, options);
    this.load = new Load(options.concurrency);
  }

  get capacity(): number {
    // More than a slowed resolver can serve would only stand in line.
    return Math.min(
      this.load.capacity + this.slots.aside,
      Math.ceil(2 * (this.dnsSlowedTo ?? Number.POSITIVE_INFINITY)),
    );
  }

  get dnsSlowedTo(): number | undefined {
    return this.resolver.slowedTo;
  }

  keepHoldsIn(holds: Holds): void {
    this.shared.holds = holds;
  }

  recall(hosts: string[]): void {
    this.servers.recall(hosts);
  }

  async visit(job: Job): Promise<VisitOutcome> {
    // Names are stored in canonical form, so that of a domain needs no parsing.
    const target = job.name.includes('/') ? parseTarget(job.name) : { name: job.name, host: job.name };
    if (this.shared.optOuts.covers(target.host)) return absenceOf(['opted-out']);
    this.slots.enter();
    try {
      if (this.pauses.isPaused && !job.hasMissed) await this.pauses.over();
      const swept = target.url || job.wantsReport ? [] : await this.sweeper.sweep(target.host, job);
      if (swept === 'nothing') return absenceOf(['no-record']);
      if (swept !== 'silent') return await this.attemptUndisturbed(job, target, swept);
      this.closing.signal.throwIfAborted();
      if (this.resolver.hasGivenUp) await this.pauses.over();
      return { verdict: 'inconclusive', reason: 'dns-unanswered', at: Date.now(), retryAfter: 0 };
    } finally {
      this.slots.leave();
    }
  }

  private async attemptUndisturbed(job: Job, target: Target, swept: Swept[]): Promise<VisitOutcome> {
    for (;;) {
      const outcome = await this.watch.oversee(job, (watched) => this.attempt(job, target, swept, watched));
      // A visit that was cut short has no result.
      this.closing.signal.throwIfAborted();
      if (outcome) return outcome;
    }
  }

  private async attempt(
    job: Job,
    target: Target,
    swept: Swept[],
    watched: (send: Send) => Send,
  ): Promise<VisitOutcome> {
    const ownDomain = job.isListed && this.options.header?.length ? target.host : undefined;
    const politeness = new VisitPoliteness(this.shared, job, ownDomain);
    const hooks: AuditHooks = {
      politeness,
      intercept: (request, send) => politeness.intercept(request, watched(send)),
      dns: this.resolver.ask,
    };
    const transport = new TlsWitness(this.network.open(ownDomain, hooks));
    const probe = new Probe(transport, this.shared.optOuts, swept);
    const { stalled } = this.load;
    this.transports.add(transport);
    const result = await this.examine(probe, target, job);
    this.transports.delete(transport);
    politeness.end();
    await transport.close();

    if (politeness.crowdedLane) return { lane: politeness.crowdedLane };
    const mayBeOurs = result.reason === 'timeout' && this.load.stalled - stalled > (this.options.timeout * 1000) / 4;
    const wasHeld = result.verdict === 'absent' && politeness.heldUntil > Date.now();
    if (result.retryAfter !== undefined || mayBeOurs || wasHeld) {
      result.retryAfter = Math.max(0, politeness.heldUntil - Date.now());
    }
    if (transport.sighting) result.tls = { visitor: this.id, ...transport.sighting };
    return result;
  }

  private async examine(probe: Probe, target: Target, job: Job): Promise<Visited> {
    try {
      const result = await probe.run(target, { among: this.protocols, named: this.auditor.plan.namedProfiles }, job);
      if (result && (!job.wantsReport || result.verdict === 'excluded')) return result;
      const published = new Published();
      const report = await this.auditor.audit(target, probe.forAudit(), published.keep);
      if (report.verdict !== 'absent') {
        const visited = digestOf(report, published);
        // Anybody can name a URL as a peer. Only its owner's DNS can promise that a document is there.
        const isDeadLink = !job.isListed && visited.verdict === 'fail' && !visited.audit?.isPublisher;
        return isDeadLink ? absenceOf([String(visited.reason)]) : visited;
      }
      const absences = absencesIn(report);
      return {
        ...absenceOf(Object.values(absences)),
        absences,
        ...(job.wantsReport && { audit: digestOf(report, published).audit }),
      };
    } catch (error) {
      if (isOutOfFiles(error)) return { verdict: 'inconclusive', reason: 'out-of-files', at: Date.now() };
      this.notify(`a bug in this tool spoiled the visit to ${target.name}: ${messageOf(error)}`);
      return { verdict: 'inconclusive', reason: 'internal-error', at: Date.now() };
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    this.load.close();
    this.network.close();
    await Promise.all([...this.transports].map((transport) => transport.close()));
  }
}
