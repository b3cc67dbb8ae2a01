import { anchorsInForce } from '../dnssec/anchors.js';
import type { DnssecStatus } from '../dnssec/status.js';
import { Validator } from '../dnssec/validator.js';
import type { Io } from '../evidence/evidence.js';
import { canonicalUrl } from '../names.js';
import { type Addresses, type Lookup, lookUp, lookUpAddresses } from '../net/lookup.js';
import type { DnsQuestion } from '../net/transport.js';
import { remember } from '../values.js';
import { type Fetched, type FetchOptions, fetchUrl, urlProblem, withJson } from './fetch.js';

/** What collectors look through: names with their aliases followed, URLs with their redirects followed. */
export class Observer {
  private readonly fetches = new Map<string, Promise<Fetched>>();
  private readonly documents = new Map<Fetched, Fetched>();
  private validator?: Validator;

  constructor(
    readonly io: Io,
    private readonly trustAnchors: string[] = [],
  ) {}

  lookUp(name: string, type: DnsQuestion['type']): Promise<Lookup> {
    return lookUp(this.io.dns, { name, type });
  }

  addresses(host: string): Promise<Addresses> {
    return lookUpAddresses(this.io.dns, host);
  }

  /** Judged at the time of observation, never at `--at`: signatures are renewed every few days. */
  dnssec(lookup: Lookup): Promise<DnssecStatus> {
    this.validator ??= new Validator(this.io.dns, anchorsInForce(this.trustAnchors), this.io.observedAt);
    return this.validator.validate(lookup);
  }

  /** Asked once in an audit, however many collectors want it. */
  fetch(url: string, options: FetchOptions = {}): Promise<Fetched> {
    const spelling = urlProblem(url) ? url : canonicalUrl(new URL(url));
    return remember(this.fetches, JSON.stringify([spelling, options]), () => fetchUrl(this.io, spelling, options));
  }

  async fetchJson(url: string, options?: FetchOptions): Promise<Fetched> {
    const fetched = await this.fetch(url, options);
    return remember(this.documents, fetched, () => withJson(fetched));
  }

  /** Asked anew each time. Callers await each repeat before the next, so that replay numbers them alike. */
  async send(url: string, options: FetchOptions): Promise<Fetched> {
    return withJson(await fetchUrl(this.io, url, options));
  }
}
