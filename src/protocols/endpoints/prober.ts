import { LIMITS, type LimitName } from '../../base/limits.js';
import { canonicalUrl, parseUrl, parseWebUrl } from '../../base/names.js';
import { plural, remember } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import type { EventMatch } from '../../model/exchange.js';
import { type Problem, pastLimit } from '../../model/problems.js';
import { type Fetched, type FetchOptions, urlProblem } from '../../observe/fetch.js';
import type { HeldStream } from '../../observe/observer.js';
import { type Addressed, type Linked, publicAddress } from '../kit/address.js';
import type { Collecting } from '../kit/protocol.js';
import { excessIn } from './subjects.js';

/** The timeouts that the probes of one origin have met. */
interface Lane {
  timeouts: number;
}

/** Sends the requests of one probe, within the budgets, and keeps the ids of their evidence. */
export class Prober {
  readonly evidence: string[] = [];
  /** Where each MCP session was issued, by its id. */
  private readonly sessions = new Map<string, string>();
  private readonly ended = new Set<string>();

  constructor(
    private readonly context: Collecting,
    /** Tells this probe's requests apart from any other's, so that replay numbers them alike. */
    private readonly label: string,
    private readonly lane: Lane,
  ) {}

  addressed(url: string): Addressed {
    return { url, auditedHost: this.context.target.host };
  }

  nonce(): string {
    return this.context.observer.io.nonce(this.label);
  }

  /** A document, fetched once however many probes want it. */
  async get(url: string, options?: FetchOptions): Promise<Fetched> {
    return this.noted(await this.context.observer.fetch(url, { maxBytes: LIMITS.endpointBytes, ...options }));
  }

  async getJson(url: string, options?: FetchOptions): Promise<Fetched> {
    const asJson = { maxBytes: LIMITS.endpointBytes, headers: { accept: 'application/json' }, ...options };
    const fetched = this.noted(await this.context.observer.fetchJson(url, asJson));
    const problem = excessIn(fetched.document?.value);
    return problem ? { ...fetched, document: undefined, stoppedAt: 'syntax', problem } : fetched;
  }

  async follow(url: string): Promise<Linked> {
    const link = this.addressed(url);
    return publicAddress(link) ? link : { ...link, fetched: await this.getJson(url) };
  }

  /** A server may close an idle connection just as we reuse it. No probe starts any work, so it can be sent again. */
  async send(url: string, options: FetchOptions): Promise<Fetched> {
    const once = async (): Promise<Fetched> => this.noted(await this.context.observer.send(url, this.own(options)));
    const fetched = await once();
    return fetched.problem?.reason === 'connection-lost' ? once() : fetched;
  }

  async hold(url: string, options: FetchOptions & { until: EventMatch }): Promise<HeldStream> {
    const { opening, next } = await this.context.observer.holdStream(this.label, url, this.own(options));
    return { opening: this.noted(opening), next: async (until) => this.noted(await next(until)) };
  }

  /** Goes out even when the audit was stopped, or has reached a limit. */
  endSession(url: string, id: string, headers?: Record<string, string>): Promise<Fetched> {
    this.ended.add(id);
    return this.send(url, { method: 'DELETE', headers: { ...headers, 'mcp-session-id': id }, cleansUp: true });
  }

  /** Some MCP servers open a session for any request at all: one that they refuse, a GET, or another protocol's. */
  async endStraySessions(): Promise<void> {
    // A copy, since such a server may answer the DELETE with yet another session.
    for (const [id, url] of [...this.sessions]) if (!this.ended.has(id)) await this.endSession(url, id);
  }

  private own<T extends FetchOptions>(options: T): T {
    return { maxBytes: LIMITS.endpointBytes, label: this.label, ...options };
  }

  private noted(fetched: Fetched): Fetched {
    this.evidence.push(...fetched.evidence);
    const session = fetched.response?.headers['mcp-session-id'];
    if (session) this.sessions.set(session, fetched.finalUrl);
    if (fetched.problem?.reason === 'timeout') this.lane.timeouts++;
    return fetched;
  }
}

/** Everything that names one endpoint. */
export interface Group<T> {
  url: string;
  members: [T, ...T[]];
}

/** Nothing is seen of an endpoint whose address is wrong, since it is never contacted. */
export interface Surveyed<T, Seen> extends Group<T> {
  subject: Subject<Addressed & Partial<Seen>>;
}

interface Plan<T, Seen> {
  kind: string;
  limit?: LimitName;
  /** What else, beside the URL, makes two endpoints differ. */
  variant?(item: T): string;
  probe(group: Group<T>, prober: Prober): Promise<Seen>;
}

function grouped<T extends { url: string }>(items: T[], variant?: (item: T) => string): Map<string, Group<T>> {
  const groups = new Map<string, Group<T>>();
  for (const item of items) {
    const parsed = urlProblem(item.url) ? undefined : parseWebUrl(item.url);
    const url = parsed ? canonicalUrl(parsed) : item.url;
    const key = variant ? `${url} ${variant(item)}` : url;
    const group = groups.get(key);
    if (group) group.members.push(item);
    else groups.set(key, { url, members: [item] });
  }
  return groups;
}

/**
 * Probes each distinct endpoint once: origins side by side, and the endpoints of one origin in turn. What is left out
 * thus depends on the recorded replies alone, never on which came first. `gap` says why some were left out.
 */
export async function survey<T extends { url: string }, Seen>(
  context: Collecting,
  items: T[],
  { kind, limit = 'endpointsProbed', variant, probe }: Plan<T, Seen>,
): Promise<{ probed: Surveyed<T, Seen>[]; gap?: Problem }> {
  const groups = [...grouped(items, variant)];
  const lanes = new Map<string | undefined, Lane & { last: Promise<unknown> }>();
  const turns = groups.slice(0, LIMITS[limit]).map(([key, group]) => {
    const lane = remember(lanes, parseUrl(group.url)?.origin, () => ({ timeouts: 0, last: Promise.resolve() }));
    const turn = lane.last.then(async () => {
      if (lane.timeouts >= LIMITS.endpointTimeouts) return [];
      const prober = new Prober(context, `${kind} ${key}`, lane);
      const addressed = prober.addressed(group.url);
      const seen: Partial<Seen> = publicAddress(addressed) ? {} : await probe(group, prober);
      await prober.endStraySessions();
      return [{ ...group, subject: { label: group.url, value: { ...addressed, ...seen }, evidence: prober.evidence } }];
    });
    lane.last = turn;
    return turn;
  });
  const probed = (await Promise.all(turns)).flat();
  if (probed.length === groups.length) return { probed };
  const left = `${plural(groups.length - probed.length, 'URL')} not probed: this audit`;
  return { probed, gap: pastLimit(probed.length < turns.length ? 'endpointTimeouts' : limit, left) };
}
