import type { JsonObject } from '../base/values.js';
import type { Authority, Credentials } from './authority.js';
import { bodyOf } from './http-reply.js';
import type { Lab } from './lab.js';
import { LOOPBACK } from './listener.js';
import { ownerName, parseRdata, RECORD_TYPES } from './records.js';
import { changeRoute, closeness, type Handler, type LabRequest, type Pattern, parsePattern, urlOf } from './routes.js';
import type { DnssecMode, Expectation, Records, Reply, RouteChange, TlsFault } from './scenario.js';
import { Zone, type ZoneRow } from './zone.js';
import type { SigningKey } from './zone-key.js';

export interface Route extends Pattern {
  url: string;
  /** Live: a change to it is served from the next request. */
  reply: Reply;
}

/** What a site asks of the lab that serves it. */
export interface Surroundings {
  authority: Authority;
  hooks: ((lab: Lab) => unknown)[];
  cleanUps: (() => unknown)[];
}

const ADDRESS_TYPES = ['A', 'AAAA', 'CNAME'];

/** One scenario as it is served. Keys are written as in a scenario file, and everything can change while the lab runs. */
export class Site {
  about = '';
  /** The file that it was read from. */
  file?: string;
  target: string;
  options: JsonObject = {};
  expect: Expectation = {};
  readonly zone: Zone;
  private readonly written = new Map<string, Records | null>();
  private readonly routesByKey = new Map<string, Route>();
  private readonly handlers: (Pattern & { handler: Handler })[] = [];
  private readonly tlsFaults = new Map<string, TlsFault>();

  constructor(
    readonly name: string,
    readonly domain: string,
    private readonly surroundings: Surroundings,
  ) {
    this.target = domain;
    this.zone = new Zone(domain);
  }

  get zoneKey(): SigningKey {
    return this.zone.key;
  }

  setDnssec(mode: DnssecMode): void {
    this.zone.mode = mode;
  }

  /** The records that were written under a key such as `_agentroot TXT`. */
  records(key: string): string[] {
    const records = this.written.get(this.parseRecordKey(key).join(' ')) ?? [];
    return [records].flat().filter((record) => typeof record === 'string');
  }

  setRecords(key: string, records: Records | null): void {
    const [owner, type] = this.parseRecordKey(key);
    const entry = this.entryFor(type, records);
    this.written.set(`${owner} ${type}`, records);
    if (ADDRESS_TYPES.includes(type) && !this.written.has(`${owner} A`)) this.zone.set(owner, 'A', undefined);
    this.zone.set(owner, type, entry);
  }

  get routes(): Route[] {
    return [...this.routesByKey.values()];
  }

  route(key: string): Reply | undefined {
    return this.routesByKey.get(this.parseRouteKey(key).id)?.reply;
  }

  /** The live document of a route: edit it in place. */
  json<T = JsonObject>(key: string): T {
    const json = this.route(key)?.json;
    if (json === undefined) throw new Error(`${this.name} serves no json at ${key}`);
    return json as T;
  }

  /** The bytes that a route serves, for a digest or a signature over them. */
  body(key: string): Buffer {
    const reply = this.route(key);
    if (!reply) throw new Error(`${this.name} serves nothing at ${key}`);
    return bodyOf(reply);
  }

  url(key: string): string {
    return urlOf(parsePattern(key, this.domain));
  }

  /** Merged over the route that is there. Null removes it; its host stays, and answers 404. */
  setRoute(key: string, change: RouteChange | null): void {
    const { id, ...pattern } = this.parseRouteKey(key);
    if (change) this.routesByKey.set(id, { ...pattern, reply: changeRoute(this.route(key) ?? {}, change) });
    else this.routesByKey.delete(id);
    if (change) this.addHost(pattern.host);
  }

  /** With no method in the key, it gets every method. It comes before an equally close route or earlier handler. */
  handle(key: string, handler: Handler): void {
    const pattern = parsePattern(key, this.domain, '*');
    this.handlers.unshift({ ...pattern, handler });
    this.addHost(pattern.host);
  }

  setTls(key: string, fault: TlsFault | null): void {
    const [, label = '', port = ''] = /^(.*?)(:\d+)?$/.exec(key) ?? [];
    const host = ownerName(label, this.domain);
    if (port && fault && fault !== 'refused') throw new Error('only "refused" takes a port: a handshake names none');
    if (fault) this.tlsFaults.set(host + port, fault);
    else this.tlsFaults.delete(host + port);
    if (fault) this.addHost(host);
  }

  tlsFaultOf(host: string): TlsFault | undefined {
    return this.tlsFaults.get(host);
  }

  /** Each `HOST:PORT` that refuses connections. An empty port means all. */
  get refusing(): string[] {
    const places = [...this.tlsFaults].filter(([, fault]) => fault === 'refused');
    return places.map(([place]) => (place.includes(':') ? place : `${place}:`));
  }

  /** What was written for it, as text to search. */
  get text(): string {
    return JSON.stringify([this.target, [...this.written.values()], this.routes]);
  }

  /** The certificate that a host of this site presents. */
  certificate(label = '@'): Promise<Credentials> {
    const host = ownerName(label, this.domain);
    return this.surroundings.authority.certificateFor(host, this.tlsFaultOf(host));
  }

  /** Runs before `startLab` returns, once every site is served. Hooks run one at a time, in the order they were added. */
  onListening(hook: (lab: Lab) => unknown): void {
    this.surroundings.hooks.push(hook);
  }

  onClose(cleanUp: () => unknown): void {
    this.surroundings.cleanUps.push(cleanUp);
  }

  async replyTo(request: LabRequest): Promise<Reply | 'handled' | undefined> {
    const matches = [...this.handlers, ...this.routesByKey.values()]
      .map((route) => ({ route, rank: closeness(route, request.method, request.url) ?? -1 }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => b.rank - a.rank);
    for (const { route } of matches) {
      const reply = 'reply' in route ? route.reply : await route.handler(request);
      if (request.res.headersSent) return 'handled';
      if (reply) return reply;
    }
    return undefined;
  }

  private addHost(host: string): void {
    const isWritten = ADDRESS_TYPES.some((type) => this.written.has(`${host} ${type}`));
    if (!isWritten) this.zone.set(host, 'A', this.entryFor('A', LOOPBACK));
  }

  private entryFor(type: string, records: Records | null): ZoneRow | undefined {
    if (records === null) return undefined;
    const given = typeof records === 'string' || Array.isArray(records) ? { turns: [records] } : records;
    if ('fault' in given) return given;
    const turns = given.turns.map((turn) => [turn].flat().map((text) => parseRdata(type, text, this.domain)));
    if (turns.length > 1 && turns.some((turn) => turn.length === 0)) throw new Error('each turn needs a record');
    return turns[0]?.length ? { turns } : undefined;
  }

  private parseRecordKey(key: string): [owner: string, type: string] {
    const [, owner, type = ''] = /^(\S+) +(\S+)$/.exec(key) ?? [];
    if (!owner || !RECORD_TYPES.includes(type)) {
      throw new Error(`"${key}" is not an owner and one of the types ${RECORD_TYPES.join(', ')}`);
    }
    return [ownerName(owner, this.domain), type];
  }

  private parseRouteKey(key: string): Pattern & { url: string; id: string } {
    const pattern = parsePattern(key, this.domain);
    const url = urlOf(pattern);
    return { ...pattern, url, id: `${pattern.method} ${url}` };
  }
}
