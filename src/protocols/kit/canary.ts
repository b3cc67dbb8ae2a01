import { plural } from '../../base/values.js';
import type { Collection, Ruling, Subject } from '../../engine/facts.js';
import type { CanaryIo, CanaryReply, Role, Visit, Watch } from '../../model/canary.js';
import type { HttpOutcome, HttpRequest } from '../../model/exchange.js';
import { inconclusive, type Problem } from '../../model/problems.js';
import type { Run } from '../../model/report.js';
import type { Observer } from '../../observe/observer.js';
import type { CanaryFact, ProbeReply, WithheldProbe } from './canary-rules.js';
import type { Collecting } from './protocol.js';

export type CanaryPeer = CanaryIo & NonNullable<Run['canary']>;

export function canaryOf({ run, observer }: Collecting): CanaryPeer | undefined {
  const { canary } = observer.io;
  if (!canary || !run.canary || !run.optIns.includes('canary')) return undefined;
  return { ...run.canary, watch: (name, role) => canary.watch(name, role) };
}

/** Why the canary's URL does not lead to it, when its own document was asked for and something else came. */
export function outOfReach({ url }: CanaryPeer, problem?: Problem): string {
  return `${url} does not lead to it from here either: ${problem?.message ?? 'something else answers there'}`;
}

/** Fields that belong to one connection (RFC 9110, section 7.6.1), or say where a proxy took the request to be going. */
const OF_ONE_HOP =
  /^(?:connection|keep-alive|te|trailer|transfer-encoding|upgrade|proxy-.*|host|content-length|expect|x-forwarded-(?:host|port|proto|server))$/;

function endToEnd(headers: Visit['headers']): Visit['headers'] {
  const named = (headers.connection ?? '').toLowerCase().split(/\s*,\s*/);
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name) && !named.includes(name)),
  );
}

/** A request that has been answered, and whose late visits still count. */
export interface OpenProbe<Reply> extends Pick<Watch, 'settle'> {
  reply: Reply;
  close(): Promise<Reply & CanaryFact>;
}

export type SoundRole = Pick<Role, 'claims'> & { respond(): CanaryReply };
export type Echo = Pick<HttpRequest, 'method' | 'url' | 'body'>;
type LoopProbe = 'loop' | 'after-loop';

/** Sends a node requests while the canary plays a part in them, and keeps what each showed. */
export abstract class CanaryProber<Reply extends ProbeReply, Request, Name extends string = string> {
  readonly collection: Collection<(Reply & CanaryFact) | WithheldProbe> = { subjects: [] };
  readonly notes: string[] = [];

  constructor(
    readonly canary: CanaryPeer,
    readonly observer: Observer,
    /** Tells these probes from those of another node or protocol. */
    protected readonly scope: string,
    private readonly parent: Subject,
  ) {}

  /** How the canary knows a probe's visits, and answers them as a sound peer would. */
  protected abstract soundRole(name: Name | LoopProbe): SoundRole;
  protected abstract send(name: Name | LoopProbe, request?: Request): Promise<Reply>;
  /** Where a visit is sent back to. `search` is its query string. */
  protected abstract echoOf(search: string, visit: Visit): Echo;

  async open(name: Name | LoopProbe, role?: Partial<Role>, request?: Request): Promise<OpenProbe<Reply>> {
    const watch = this.canary.watch(`${this.scope} ${name}`, { ...this.soundRole(name), ...role });
    const reply = await this.send(name, request);
    const close = async (): Promise<Reply & CanaryFact> => {
      const sighting = await watch.close();
      const awaited = sighting.visits.filter(({ abandoned }) => !abandoned).length;
      return { ...reply, role: name, conduct: 'sound', sighting, visits: sighting.count, awaited };
    };
    return { reply, settle: watch.settle, close };
  }

  async run(name: Name | LoopProbe, role?: Partial<Role>, request?: Request): Promise<Reply & CanaryFact> {
    return (await this.open(name, role, request)).close();
  }

  record(value: Reply & CanaryFact, rest?: Pick<Subject, 'parent' | 'unseen' | 'evidence'>): void {
    const { fetched, sighting } = value;
    const evidence = [...fetched.evidence, sighting.id, ...(rest?.evidence ?? [])];
    this.collection.subjects.push({ label: fetched.url, value, parent: this.parent, ...rest, evidence });
  }

  /** For a request that was not federated. That no visit came shows nothing unless the request was answered. */
  recordLocal(local: Reply & CanaryFact): void {
    const { fetched, sighting } = local;
    const message = `the local request got no answer: ${fetched.problem?.message ?? 'not recorded'}`;
    const isUnseen = sighting.count === 0 && (fetched.problem || sighting.unrecorded);
    this.record(local, { unseen: isUnseen ? inconclusive('no-answer', message) : undefined });
  }

  withhold(value: WithheldProbe, parent = this.parent): void {
    this.collection.subjects.push({ label: parent.label, value, parent });
  }

  /**
   * Plays a peer that has the node as its own peer. Each visit is kept waiting while it is sent back, as a real peer's
   * would be. An echo follows no redirect, and waits for no rate limit or other request of ours.
   */
  async probeLoop(fanOut: number, loopEnds: (fact: CanaryFact) => Ruling): Promise<void> {
    const { rounds } = this.canary;
    const reply = this.soundRole('loop').respond();
    const echoes: Promise<HttpOutcome>[] = [];
    const respond: Role['respond'] = async (visit, label) => {
      if (echoes.length >= rounds) return reply;
      const manner = { label, ownConnection: true, unpaced: true, maxBytes: 2 ** 16 };
      // Of the visit's own path, only the query is kept.
      const destination = this.echoOf(visit.path.replace(/^[^?]*|#.*/g, ''), visit);
      const echo = this.observer.io.http({ ...destination, headers: endToEnd(visit.headers), ...manner });
      echoes.push(echo);
      await echo;
      return reply;
    };
    const open = await this.open('loop', { respond, limit: rounds + 1 });
    await open.settle();
    const visitsAfter = (await this.run('after-loop')).visits;
    const fact = { ...(await open.close()), loop: { rounds, fanOut, visitsAfter, echoes: await Promise.all(echoes) } };
    this.record(fact);
    if (loopEnds(fact)) return;
    const depth = fanOut > 1 ? `at most ${fact.visits - fanOut + 1}, by ${fanOut} routes` : fact.visits;
    const cost = `one query became ${plural(fact.visits, 'request')} to one peer`;
    this.notes.push(`canary: forwarding stopped at depth ${depth}; ${cost}`);
  }
}
