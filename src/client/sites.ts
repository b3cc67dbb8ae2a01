import { LRUCache } from 'lru-cache';
import { LIMITS } from '../base/limits.js';
import type { Target } from '../base/target.js';
import type { DnsOutcome, DnsQuestion, Transport } from '../model/exchange.js';
import { ConnectionPool } from '../net/connection-pool.js';
import { isAnswered } from '../net/dns-wire.js';
import type { Network } from '../net/network.js';
import type { Observer } from '../observe/observer.js';
import type { Reader } from '../protocols/kit/reader.js';
import { untilAborted } from './aborting.js';
import { dnsLifetime, httpLifetime } from './freshness.js';
import { type Site, siteFrom } from './site.js';

/** Times are those of `Date.now()`, as the ends of proofs are. */
interface Kept<T> {
  value: T;
  until: number;
}

/** What the exchanges of one transport add up to. */
interface Usage {
  until: number;
  bytes: number;
}

export interface Visit {
  signal: AbortSignal;
  /** The domain that gets the `header` option. */
  ownDomain?: string;
}

interface UnderWay {
  site: Promise<Site>;
  callers: number;
  stop: AbortController;
}

/** What a site costs to keep beside its documents, so that absent ones are bounded too. */
const OVERHEAD_BYTES = 4096;

/** Reads sites, and keeps them for as long as all that they rest on may be kept. */
export class Sites {
  private readonly pool = new ConnectionPool();
  private readonly kept = new LRUCache<string, Kept<Site>>({ maxSize: LIMITS.cacheBytes });
  private readonly answers = new LRUCache<string, Kept<DnsOutcome>>({ max: LIMITS.cachedAnswers });
  private readonly underWay = new Map<string, UnderWay>();

  constructor(
    private readonly network: Network,
    readonly reader: Reader,
  ) {}

  /** Callers that want one site at once share a reading. One that was begun before `notBefore` will not do. */
  async read(target: Target, { signal, ownDomain }: Visit, notBefore = 0): Promise<Site> {
    signal.throwIfAborted();
    const key = `${target.name} ${ownDomain}`;
    const kept = this.kept.get(key);
    if (kept && kept.until > Date.now() && kept.value.readAt >= notBefore) return kept.value;
    let shared = this.underWay.get(key);
    if (!shared) {
      const stop = new AbortController();
      shared = { site: this.readAnew(key, target, { signal: stop.signal, ownDomain }), callers: 0, stop };
      this.underWay.set(key, shared);
    }
    shared.callers++;
    try {
      return await untilAborted(shared.site, signal);
    } finally {
      if (--shared.callers === 0) {
        this.underWay.delete(key);
        shared.stop.abort();
      }
    }
  }

  /** For requests that belong to no reading. */
  observing<T>(visit: Visit, look: (observer: Observer) => Promise<T>): Promise<T> {
    return this.using(visit, (transport) => look(this.reader.observe(transport)));
  }

  private async readAnew(key: string, target: Target, visit: Visit): Promise<Site> {
    const readAt = performance.now();
    const [reading, usage] = await this.using(
      visit,
      async (transport, used) => [await this.reader.read(target, transport), used] as const,
    );
    const site = siteFrom(reading, this.reader.suite, readAt);
    const ends = site.listed.flatMap(({ agent }) => (agent.provenUntil ? Date.parse(agent.provenUntil) : []));
    const until = ends.reduce((first, end) => Math.min(first, end), usage.until);
    if (site.unseen) this.kept.delete(key);
    else this.kept.set(key, { value: site, until }, { size: usage.bytes });
    return site;
  }

  private async ask(question: DnsQuestion, transport: Transport): Promise<Kept<DnsOutcome>> {
    const key = `${question.type} ${question.name}`;
    const kept = this.answers.get(key);
    if (kept && kept.until > Date.now()) return kept;
    const value = await transport.dns(question);
    const fresh = { value, until: Date.now() + dnsLifetime(value) * 1000 };
    if (isAnswered(value)) this.answers.set(key, fresh);
    return fresh;
  }

  /** Each use has an audit's budgets to itself. An abort hangs up on whatever it has under way. */
  private async using<T>(visit: Visit, work: (transport: Transport, usage: Usage) => Promise<T>): Promise<T> {
    const { signal, ownDomain } = visit;
    signal.throwIfAborted();
    const live = this.network.open(ownDomain, { pool: this.pool });
    const usage = { until: Date.now() + LIMITS.cacheSeconds * 1000, bytes: OVERHEAD_BYTES };
    const transport: Transport = {
      close: live.close,
      dns: async (question) => {
        signal.throwIfAborted();
        const { value, until } = await this.ask(question, live);
        usage.until = Math.min(usage.until, until);
        return value;
      },
      http: async (...request) => {
        const outcome = await live.http(...request);
        usage.until = Math.min(usage.until, Date.now() + httpLifetime(outcome) * 1000);
        usage.bytes += Math.min(outcome.response?.body.length ?? 0, LIMITS.bodyBytes);
        return outcome;
      },
    };
    return untilAborted(work(transport, usage), signal).finally(live.close);
  }

  close(): void {
    this.pool.close();
  }
}
