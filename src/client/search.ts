import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../base/limits.js';
import { quote } from '../base/secrets.js';
import { parseTarget, type Target } from '../base/target.js';
import { compareText, distinct, remember } from '../base/values.js';
import { fault, inconclusive, type Problem, pastLimit } from '../model/problems.js';
import { provenAt } from '../model/tiers.js';
import { bogusAddress } from '../protocols/kit/declared.js';
import type { Lead, MeshReply } from '../protocols/kit/mesh.js';
import { type DiscoveredAgent, isWanted, type Missed, missedAt, type Wanted } from './agents.js';
import { homesOf, isOwn, ranked, targetOf } from './ownership.js';
import type { Onward, Site } from './site.js';
import type { Sites, Visit } from './sites.js';

export interface SearchPlan extends Wanted {
  depth: number;
  queryHeaders?: Record<string, string>;
  /** The milliseconds after which a registry that has not answered is walked too. */
  patience: number;
  /** The signal aborts at the deadline. */
  visitTo(host: string): Visit;
}

type Registry = NonNullable<Onward['registry']>;

/** One search. A registry's results only say where to look: every agent that it gives was read at its publisher. */
export class Search {
  private readonly startedAt = performance.now();
  private readonly read = new Map<string, Promise<Site | undefined>>();
  private readonly found = new Map<string, Site>();
  /** The identities that their own domains were seen to publish. */
  private readonly confirmed = new Set<string>();
  /** The origins that answered a query, well or badly. */
  private readonly takesQueries = new Set<string>();
  private readonly replies = new Map<string, Promise<boolean>>();
  /** The least depth at which each target was met. */
  private readonly depths = new Map<string, number>();
  private readonly leads: { lead: Lead; registry: string }[] = [];
  private readonly missed: Missed[] = [];
  private readonly outOfPatience: Promise<false>;

  constructor(
    private readonly sites: Sites,
    private readonly plan: SearchPlan,
  ) {
    this.outOfPatience = sleep(plan.patience, false, { ref: false });
  }

  async run(origins: string[], domains: Target[]): Promise<{ agents: DiscoveredAgent[]; missed: Missed[] }> {
    const asking = origins.flatMap((origin) =>
      // At once, as a registry need publish nothing, and its documents may be slow where its answers are not.
      this.sites.reader.protocols.flatMap(({ mesh }) => (mesh ? this.ask({ url: origin + mesh.path, mesh }) : [])),
    );
    const starts = [...origins.flatMap(targetOf), ...domains];
    await Promise.all([...asking, ...starts.map((target) => this.visit(target, 0))]);
    for (const origin of origins) this.noteIfEmpty(origin);
    return { agents: ranked(this.wanted()), missed: this.allMissed() };
  }

  /** Takes what a site publishes, and what its registry knows. Without a registry that accounts for them, its peers. */
  private async visit(target: Target, depth: number): Promise<void> {
    if ((this.depths.get(target.name) ?? Number.POSITIVE_INFINITY) <= depth) return;
    if (depth > 0 && !this.depths.has(target.name) && this.depths.size >= LIMITS.searchedSites)
      return this.miss(target.name, pastLimit('searchedSites', 'this peer'));
    this.depths.set(target.name, depth);
    const site = await this.site(target);
    if (!site) return;
    const answers = site.onward.map(({ registry }) => registry !== undefined && this.ask(registry));
    const walk = async ({ links, findLinks }: Onward, index: number): Promise<void> => {
      if (depth >= this.plan.depth || (await Promise.race([answers[index], this.outOfPatience]))) return;
      const more = findLinks && (await this.inTime(target.name, (visit) => this.sites.observing(visit, findLinks)));
      const peers = [...links, ...(more ?? [])].flatMap((link) => targetOf(link.target));
      await Promise.all(peers.map((peer) => this.visit(peer, depth + 1)));
    };
    const served = site.serves.flatMap(targetOf).map((domain) => this.visit(domain, depth));
    await Promise.all([...served, ...answers, ...site.onward.map(walk)]);
  }

  /** Whether the registry answered, and every result of its was found where it is published. */
  private ask({ url, mesh }: Registry): Promise<boolean> {
    return remember(this.replies, url, async () => {
      const { capability, trustMinimum, protocols, queryHeaders: headers } = this.plan;
      if (capability === undefined) return false;
      const query = { capability, trustMinimum, protocols, headers, maxResults: LIMITS.registryResults };
      const reply = await this.inTime(url, (visit) =>
        this.sites.observing<MeshReply>(visit, async (observer) => {
          const broken = await bogusAddress(observer, url);
          return broken ? { problem: broken.problem } : mesh.ask(url, query, observer);
        }),
      );
      if (!reply || reply.leads || reply.problem) this.takesQueries.add(new URL(url).origin);
      if (reply?.problem) this.miss(url, reply.problem);
      return reply?.leads ? this.follow(reply.leads, url) : false;
    });
  }

  private async follow(leads: Lead[], registry: string): Promise<boolean> {
    const afforded = new Set<string>();
    const following = leads.slice(0, LIMITS.registryResults).flatMap((lead) => {
      const homes = [...homesOf(lead), ...targetOf(new URL(registry).origin)];
      if (distinct([...afforded, ...homes.map(({ name }) => name)]).length > LIMITS.registrySites) return [];
      for (const { name } of homes) afforded.add(name);
      this.leads.push({ lead, registry });
      return this.confirm(lead, homes);
    });
    if (following.length < leads.length) {
      const limit = following.length < Math.min(leads.length, LIMITS.registryResults) ? 'Sites' : 'Results';
      this.miss(registry, pastLimit(`registry${limit}`, 'the rest of its reply'));
    }
    return (await Promise.all(following)).every(Boolean);
  }

  /** An agent may be newer than what is cached of its publisher, so that is read again before the agent is given up. */
  private async confirm(lead: Lead, homes: Target[]): Promise<boolean> {
    for (const notBefore of [0, this.startedAt]) {
      const readHome = async (home: Target): Promise<unknown> => {
        const served = (await this.site(home, notBefore))?.serves.flatMap(targetOf) ?? [];
        return Promise.all(served.map((domain) => this.site(domain, notBefore)));
      };
      await Promise.all(homes.map(readHome));
      if (this.confirmed.has(lead.identity)) return true;
    }
    return false;
  }

  private site(target: Target, notBefore = 0): Promise<Site | undefined> {
    return remember(this.read, `${target.name} ${notBefore}`, async () => {
      const earlier = this.found.get(target.name);
      if (earlier && earlier.readAt >= notBefore) return earlier;
      const site = await this.inTime(target.name, (visit) => this.sites.read(target, visit, notBefore));
      if (site) this.found.set(target.name, site);
      for (const { agent } of site?.listed ?? []) if (isOwn(agent)) this.confirmed.add(agent.identity);
      return site;
    });
  }

  /** Undefined once the deadline has passed. */
  private async inTime<T>(place: string, work: (visit: Visit) => Promise<T>): Promise<T | undefined> {
    const visit = this.plan.visitTo(parseTarget(place).host);
    return work(visit).catch((error) => {
      if (!visit.signal.aborted) throw error;
      this.miss(place, inconclusive('timeout', 'it had not answered by the deadline of the search'));
      return undefined;
    });
  }

  private miss(place: string, problem: Problem): void {
    this.missed.push(missedAt(place, problem));
  }

  /** A misspelt registry would otherwise look like one that knows of no agent. */
  private noteIfEmpty(origin: string): void {
    const site = this.found.get(parseTarget(origin).name);
    if (site && site.onward.length + site.serves.length === 0 && !this.takesQueries.has(origin))
      this.miss(origin, fault('not-found', 'it answered no query, and publishes no document'));
  }

  private wanted(): DiscoveredAgent[] {
    const all = [...this.found.values()].flatMap(({ listed }) =>
      listed.map(({ agent }) => provenAt(Date.now(), agent)),
    );
    return all.filter((agent) => (agent.status ?? 'active') === 'active' && isWanted(agent, this.plan));
  }

  private allMissed(): Missed[] {
    const unconfirmed = this.leads
      .filter(({ lead }) => !this.confirmed.has(lead.identity))
      .map(({ lead: { identity }, registry }) =>
        missedAt(registry, fault('invented-agent', `${quote(identity)} was not found at its own domain`), identity),
      );
    const copies = this.wanted()
      .filter((agent) => !isOwn(agent))
      .map(({ source, identity }) =>
        missedAt(source, fault('foreign-identity', `${quote(identity)} is an identity of another domain`), identity),
      );
    const ofSites = [...this.found.values()].flatMap(({ unread, refused }) => [...unread, ...refused]);
    const all = [...this.missed, ...ofSites, ...unconfirmed, ...copies];
    const unique = new Map(all.map((one) => [JSON.stringify(one), one]));
    return [...unique].sort(([a], [b]) => compareText(a, b)).map(([, one]) => one);
  }
}
