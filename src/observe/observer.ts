import { canonicalUrl } from '../base/names.js';
import { distinct, remember } from '../base/values.js';
import { type DnssecStatus, undecided } from '../model/dnssec.js';
import { type Io, questionId, requestMeaning } from '../model/evidence.js';
import type { AskDns, DnsQuestion, EventMatch, Failure } from '../model/exchange.js';
import { PREVIEW, unshown } from '../model/preview.js';
import { type Addresses, type Lookup, lookUp, lookUpAddresses } from '../net/lookup.js';
import { unlessBlanked } from './blanking.js';
import { type Control, withBlockNamed } from './block.js';
import { anchorsInForce } from './dnssec/anchors.js';
import { Validator } from './dnssec/validator.js';
import { type Fetched, type FetchOptions, fetchUrl, urlProblem, withJson } from './fetch.js';
import type { PreviewWatch } from './preview.js';

export interface HeldStream {
  /** The reply, up to the event that the request waited for. */
  opening: Fetched;
  /** The events that follow, up to one that matches. Await each call before the next. */
  next(until: EventMatch): Promise<Fetched>;
}

/** What collectors look through: names with their aliases followed, URLs with their redirects followed. */
export class Observer {
  /** Whether `fetchEverywhere` asks more than the first address that answers. */
  asksEveryAddress = false;
  preview?: PreviewWatch;
  private readonly fetches = new Map<string, Promise<Fetched>>();
  private readonly documents = new Map<Fetched, Fetched>();
  private readonly exchanges = new Map<string, ReturnType<Io['http']>>();
  private readonly refusals = new Map<Fetched, Promise<Fetched>>();
  private madeValidator?: Validator;

  constructor(
    readonly io: Io,
    private readonly trustAnchors: string[] = [],
    /** Where sites publish documents, for telling whether a site refuses us everywhere. */
    private readonly wellKnown: Control[] = [],
  ) {}

  lookUp(name: string, type: DnsQuestion['type']): Promise<Lookup> {
    return this.asking(async (ask) => unlessBlanked(await lookUp(ask, { name, type }), ask));
  }

  addresses(host: string): Promise<Addresses> {
    return this.asking((ask) => lookUpAddresses(ask, host));
  }

  /** A failure names the exchanges behind it, which `problemOf` hands on to findings. */
  private async asking<T extends { failure?: Failure }>(look: (ask: AskDns) => Promise<T>): Promise<T> {
    const asked: DnsQuestion[] = [];
    const found = await look((question) => {
      asked.push(question);
      return this.io.dns(question);
    });
    if (!found.failure) return found;
    // Sorted, as questions that are asked side by side come in any order.
    return { ...found, failure: { ...found.failure, evidence: distinct(asked.map(questionId)).sort() } };
  }

  /** Judged at the time of observation, never at `--at`: signatures are renewed every few days. */
  async dnssec(lookup: Lookup): Promise<DnssecStatus> {
    if (this.preview?.gave(lookup)) return undecided(PREVIEW, unshown('dnssec').message);
    return this.validator.validate(lookup);
  }

  /** The signed record, if there is one, by which a zone denies a secure answer of its own. */
  denialOf(lookup: Lookup): Promise<string | null | undefined> {
    return this.validator.denialOf(lookup);
  }

  private get validator(): Validator {
    this.madeValidator ??= new Validator(this.io.dns, anchorsInForce(this.trustAnchors), this.io.observedAt);
    return this.madeValidator;
  }

  /** Asked once in an audit, however many collectors want it. */
  async fetch(url: string, options?: FetchOptions): Promise<Fetched> {
    const fetched = await this.fetchOnce(url, options);
    if (fetched.response?.status !== 403 || (options?.method ?? 'GET') !== 'GET') return fetched;
    const atSameAddress = (other: string, own?: FetchOptions): Promise<Fetched> =>
      this.fetchOnce(other, { ...own, pin: options?.pin });
    return remember(this.refusals, fetched, () => withBlockNamed(fetched, this.wellKnown, atSameAddress));
  }

  private fetchOnce(url: string, options: FetchOptions = {}): Promise<Fetched> {
    const spelling = urlProblem(url) ? url : canonicalUrl(new URL(url));
    const label = options.summarise ? `${options.label ?? 'body'}, summarised` : options.label;
    // Options that differ may still make the same request. It goes out once, or replay would depend on who came first.
    const http: Io['http'] = (request, handling) =>
      remember(this.exchanges, requestMeaning(request), () => this.io.http(request, handling));
    const key = JSON.stringify([spelling, options, label]);
    return remember(this.fetches, key, () => fetchUrl({ http }, spelling, { ...options, label }));
  }

  async fetchJson(url: string, options?: FetchOptions): Promise<Fetched> {
    const fetched = await this.fetch(url, options);
    return remember(this.documents, fetched, () => withJson(fetched));
  }

  /** Asked anew each time. Callers await each repeat before the next, so that replay numbers them alike. */
  async send(url: string, options: FetchOptions): Promise<Fetched> {
    return withJson(await fetchUrl(this.io, url, { ...options, label: options.label ?? 'asked anew' }));
  }

  /** Opens an event stream and leaves it open, while other requests go out. `name` is unique within the audit. */
  async holdStream(name: string, url: string, options: FetchOptions & { until: EventMatch }): Promise<HeldStream> {
    const opening = await this.send(url, { ...options, hold: name });
    return { opening, next: (until) => this.send(opening.finalUrl, { resume: name, until }) };
  }
}
