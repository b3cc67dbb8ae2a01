import { setTimeout } from 'node:timers/promises';
import type { FastifyRequest } from 'fastify';
import { UsageError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { parseTarget } from '../base/target.js';
import { OptOuts } from '../crawl/politeness/opt-outs.js';
import { readTier } from '../model/tiers.js';
import { PROTOCOLS, protocolsNamed } from '../protocols/index.js';
import type { Protocol } from '../protocols/kit/protocol.js';
import type { CheckResult, Standing } from '../store/registry/model.js';
import type { SearchPage } from '../store/search/search.js';
import type { Registry } from './checks/registry.js';
import type { SearchInput } from './inputs.js';
import type { Finding } from './jobs.js';
import type { Outbound } from './options.js';
import { Refusal } from './refusal.js';
import type { Searches } from './search-job.js';
import type { Threads } from './threads.js';
import type { VisitorLimits } from './visitor-limits.js';

/** Entries that come with a domain's standing. Search finds the rest. */
const ENTRIES_SHOWN = 50;

export const pageOf = (name: string): string => `/domain/${encodeURIComponent(name)}`;

export function unknown(name: string): Refusal {
  return new Refusal(404, `${name} is not known to this registry; submit it to have it checked`);
}

/** All that is known of a domain, or of a URL that was submitted. */
export interface Known {
  name: string;
  standing?: Standing;
  latest?: CheckResult;
  progress?: ReturnType<Registry['progress']>;
  /** The id of the report that shows how it stands now. */
  report?: string;
}

export interface Submission {
  name: string;
  domain: string;
  /** Its result, unless the check takes longer than a request may wait. */
  result(): Promise<CheckResult | undefined>;
}

/** What the API, the pages, MCP and A2A all offer, each in its own form. */
export class Service {
  /** Set once the server listens, as its port may not be known before. */
  origin = '';
  readonly index: Registry['index'];
  readonly optOuts: OptOuts;
  /** Those that it audits. */
  readonly protocols: Protocol[];

  constructor(
    readonly registry: Registry,
    readonly limits: VisitorLimits,
    readonly threads: Threads,
    { exclude = [], profile }: Outbound,
  ) {
    this.optOuts = new OptOuts(exclude);
    this.protocols = protocolsNamed(profile, PROTOCOLS);
    this.index = registry.index;
  }

  /** Every reading of the index whose cost depends on the query. */
  async find<Kind extends keyof Searches>(
    kind: Kind,
    query: Parameters<Searches[Kind]>[0],
    visitor: FastifyRequest,
  ): Promise<ReturnType<Searches[Kind]>> {
    const searched = await this.limits.searching(visitor, () => this.threads.search(kind, query));
    if ('mistake' in searched) throw new UsageError(searched.mistake);
    return searched.found;
  }

  search(
    { q, capability, protocol, min_tier, limit, cursor }: SearchInput,
    visitor: FastifyRequest,
  ): Promise<SearchPage> {
    return this.find('search', { text: q, capability, protocol, minTier: readTier(min_tier), limit, cursor }, visitor);
  }

  known(text: string): Known {
    const { name, url } = parseTarget(text);
    const latest = this.index.latestCheck(name);
    const domain = url ? latest?.profiles.find((profile) => profile.domain)?.domain : name;
    const standing = domain === undefined ? undefined : this.index.standing(domain);
    // An older report would show a pass for a domain that has since gone.
    const report = latest ? latest.report : standing?.report;
    return { name, standing, latest, progress: this.registry.progress(name), report };
  }

  standing(text: string): object {
    const { name, standing, latest, progress } = this.known(text);
    if (!standing && !latest && !progress) throw unknown(name);
    const agents = standing && this.index.entries({ domain: standing.domain, page: 1, limit: ENTRIES_SHOWN }).rows;
    return {
      ...(standing ?? { domain: name }),
      checking: progress !== undefined,
      latestCheck: latest,
      agents: agents?.map(({ published, ...agent }) => agent) ?? [],
      page: this.origin + pageOf(name),
    };
  }

  async reportGzip(id: string): Promise<Buffer> {
    const gzip = await this.index.reportGzip(id);
    if (!gzip) throw new Refusal(404, 'there is no such report; it may have been pruned');
    return gzip;
  }

  /** The index keeps only the first finding of each check, which has to do when the report cannot be read now. */
  async findings({ report, problems }: CheckResult): Promise<Finding[]> {
    if (report === undefined || problems.length === 0) return problems;
    return this.reportGzip(report)
      .then((gzip) => this.threads.run('findings', gzip))
      .catch(() => problems);
  }

  /** It is stored when this returns. `orElse` is a URL to audit if the domain has no record. */
  async submit(text: string, visitor: FastifyRequest, orElse?: string): Promise<Submission> {
    const { name } = parseTarget(text);
    await this.limits.checks(visitor);
    const taken = await this.registry.submit(name, { orElse });
    if ('refused' in taken) {
      throw new Refusal(taken.refused === 'opted-out' ? 403 : 429, taken.message, taken.retryAfter);
    }
    const patience = LIMITS.submitSeconds * 1000;
    return { ...taken, result: () => Promise.race([taken.done, setTimeout(patience, undefined, { ref: false })]) };
  }

  async check(text: string, visitor: FastifyRequest): Promise<object> {
    const { name, result } = await this.submit(text, visitor);
    await result();
    return this.standing(name);
  }
}
