import { setTimeout as sleep } from 'node:timers/promises';
import { hostOf, isAtOrUnder } from '../../base/names.js';
import { remember } from '../../base/values.js';
import { requestMeaning } from '../../model/evidence.js';
import {
  type FailureCode,
  type HttpOutcome,
  type HttpRequest,
  NetworkFailure,
  stoppedFailure,
} from '../../model/exchange.js';
import type { Politeness } from '../../net/pacer.js';
import type { Job } from '../../store/model.js';
import { type Holds, retryAfterOf } from './holds.js';
import { addressLane, hostLane, type Lanes, mayDefer } from './lanes.js';
import { type MemoryBudget, memoryLane, weightOf } from './memory.js';
import type { OptOuts } from './opt-outs.js';
import { fetchRules, type RobotsCache, type Rules } from './robots.js';

/** A visit waits this long for a host that asks it to. Past that, the target is tried again later in the run. */
const LONGEST_WAIT = 5000;

/** The hold after a 429 or 503 that names no time. It doubles with each further one. */
const FIRST_BACKOFF = 1000;
const RESENDS = 2;

/** Limits that may hold beyond this process. */
export interface SharedLimits {
  pace: Politeness;
  holds: Holds;
}

/** What all the visits of a process share. */
export interface SharedPoliteness extends SharedLimits {
  lanes: Lanes;
  memory: MemoryBudget;
  robots: RobotsCache;
  optOuts: OptOuts;
  /** Whether an opt-in allows more than GET. */
  mayPost: boolean;
}

export type Send = (request: HttpRequest) => Promise<HttpOutcome>;

function refusal(code: FailureCode, why: string): HttpOutcome {
  return { failure: { code, message: `not asked: ${why}` } };
}

const GAVE_WAY = refusal('network-error', 'the visit was put off');

/** How one visit behaves towards the servers that it meets. */
export class VisitPoliteness implements Politeness {
  /** Set once the visit has given way. Its result then counts for nothing. */
  crowdedLane?: string;
  /** When the last host that held it up may be asked again, in milliseconds since 1970. */
  heldUntil = 0;
  private readonly entered = new Set<string>();
  private readonly rules = new Map<string, Promise<Rules>>();
  private readonly lastSent = new Map<string, Promise<unknown>>();
  private readonly backoffs = new Map<string, number>();
  /** The visit's first robots.txt. A protocol may read it too, and the site is not asked twice for that. */
  private robotsReply?: { meaning: string; outcome: HttpOutcome };
  private weight = 0;
  private hasEnded = false;

  constructor(
    private readonly shared: SharedPoliteness,
    private readonly job: Pick<Job, 'lane'>,
    /** The domain that gets `--header`, and so may be shown another robots.txt. */
    private readonly privileged?: string,
  ) {}

  async intercept(request: HttpRequest, send: Send): Promise<HttpOutcome> {
    if (request.method !== 'GET' && !this.shared.mayPost) return refusal('offline', 'a crawl sends only GET');
    const url = new URL(request.url);
    // Before the wait for a robots.txt that another visit is fetching, which may be a long one.
    if (!this.enter(hostLane(hostOf(url)))) return GAVE_WAY;
    const politely: Send = (next) => this.inTurn(next, send);
    const rules = await this.rulesAt(url, politely, request.skims);
    if ('refusal' in rules) return { ...rules.refusal };
    if (!rules.allows(request.url)) return refusal('robots-disallow', `${url.origin}/robots.txt disallows it`);
    const outcome = this.robotsReplyTo(request) ?? (await politely(request));
    const { response } = outcome;
    if (response && !this.hold(weightOf(response.body))) return GAVE_WAY;
    return response && rules.skimmed ? { ...outcome, response: { ...response, skimmed: true } } : outcome;
  }

  private robotsReplyTo(request: HttpRequest): HttpOutcome | undefined {
    const { meaning, outcome } = this.robotsReply ?? {};
    const isEnough = request.keepsStart && (request.skims || !outcome?.response?.skimmed);
    return isEnough && meaning === requestMeaning(request) ? outcome : undefined;
  }

  private async rulesAt(url: URL, send: Send, skims?: boolean): Promise<Rules> {
    const { origin } = url;
    const keeping: Send = async (request) => {
      const outcome = await send(request);
      this.robotsReply ??= { meaning: requestMeaning(request), outcome };
      return outcome;
    };
    const fetch = (): Promise<Rules> => {
      const isPrivileged = this.privileged !== undefined && isAtOrUnder(hostOf(url), this.privileged);
      return this.shared.robots.get(`${isPrivileged} ${origin}`, () => fetchRules(origin, keeping, skims));
    };
    const rules = await remember(this.rules, origin, fetch);
    return 'allows' in rules && rules.skimmed && !skims ? remember(this.rules, `${origin} in full`, fetch) : rules;
  }

  /** False when the visit has given way, now or earlier. */
  private hold(weight: number): boolean {
    const { memory } = this.shared;
    const lane = memoryLane(this.weight + weight);
    if (!memory.fits(this.weight, weight) && mayDefer(this.job, lane)) this.crowdedLane ??= lane;
    if (this.crowdedLane || this.hasEnded) return false;
    memory.change(weight);
    this.weight += weight;
    return true;
  }

  /** One request to an origin at a time, so that a Retry-After is seen before the next goes out. */
  inTurn(request: HttpRequest, send: Send): Promise<HttpOutcome> {
    const url = new URL(request.url);
    const go = (): Promise<HttpOutcome> => this.withBackoff(hostOf(url), request, send);
    if (request.ownConnection) return go();
    const sent = this.lastSent.get(url.origin)?.then(go, go) ?? go();
    this.lastSent.set(url.origin, sent);
    return sent;
  }

  private async withBackoff(host: string, request: HttpRequest, send: Send): Promise<HttpOutcome> {
    if (this.shared.optOuts.covers(host)) return refusal('opted-out', `${host} has opted out of this crawl`);
    for (let resends = 0; ; resends++) {
      if (!this.enter(hostLane(host))) return GAVE_WAY;
      try {
        await this.sitOut(host);
      } catch (error) {
        return { failure: (error instanceof NetworkFailure ? error : stoppedFailure()).failure };
      }
      const outcome = await send(request);
      const { response } = outcome;
      if (response?.status !== 429 && response?.status !== 503) return outcome;
      const asked = retryAfterOf(response);
      const backoff = this.backoffs.get(host) ?? FIRST_BACKOFF;
      this.backoffs.set(host, backoff * 2);
      const wait = asked ?? backoff;
      this.heldUntil = Math.max(this.heldUntil, Date.now() + wait);
      await this.shared.holds.extend(host, wait);
      const isInvited = request.method === 'GET' && (asked !== undefined || response.status === 429);
      if (!isInvited || wait > LONGEST_WAIT || resends === RESENDS) return outcome;
    }
  }

  /** Waits out a host's hold, and tells whether there was one. */
  private async sitOut(host: string): Promise<boolean> {
    const left = await this.shared.holds.left(host);
    if (left > LONGEST_WAIT) {
      this.heldUntil = Math.max(this.heldUntil, Date.now() + left);
      throw new NetworkFailure('asked-to-wait', `not asked: ${host} has asked to be left alone for a while`);
    }
    if (left > 0) await sleep(left);
    return left > 0;
  }

  /** False when the visit has given way, now or earlier. */
  private enter(lane: string): boolean {
    const { lanes } = this.shared;
    const isNew = !this.entered.has(lane);
    if (isNew && mayDefer(this.job, lane) && lanes.isCrowded(lane)) this.crowdedLane ??= lane;
    if (this.crowdedLane || this.hasEnded) return false;
    if (isNew) lanes.enter(lane);
    this.entered.add(lane);
    return true;
  }

  async beforeConnecting(address: string): Promise<void> {
    if (!this.enter(addressLane(address))) throw stoppedFailure();
    await this.shared.pace.beforeConnecting(address);
  }

  async beforeRequest(host: string, address: string): Promise<void> {
    // Another visit may be told to wait while this one stands in line.
    do await this.shared.pace.beforeRequest(host, address);
    while (await this.sitOut(host));
    if (this.crowdedLane) throw stoppedFailure();
  }

  end(): void {
    this.hasEnded = true;
    this.shared.memory.change(-this.weight);
    for (const lane of this.entered) this.shared.lanes.leave(lane);
  }
}
