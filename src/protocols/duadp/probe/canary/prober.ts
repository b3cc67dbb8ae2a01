import type { CanaryReply, Role, Watch } from '../../../../model/canary.js';
import type { FetchOptions } from '../../../../observe/fetch.js';
import type { Observer } from '../../../../observe/observer.js';
import { type CanaryPeer, mentions, type Probe } from '../../../kit/canary.js';
import { type Answer, ask, atMost, type Query, queryFor } from '../ask.js';
import type { Mesh } from '../queries.js';
import { canaryAgent, capabilityOf, type ProbeName, resultsReply } from './resident.js';

export type MeshProbe = Answer & Probe;

/** A query that has been answered, and whose late visits still count. */
export interface OpenProbe extends Pick<Watch, 'settle'> {
  answer: Answer;
  close(): Promise<MeshProbe>;
}

interface Manner extends Partial<Role> {
  query?: Partial<Query>;
  options?: FetchOptions;
}

/** Sends the node a query while the canary plays a role in it. */
export class Prober {
  readonly agent: ReturnType<typeof canaryAgent>;

  constructor(
    readonly mesh: Mesh,
    readonly canary: CanaryPeer,
    readonly observer: Observer,
  ) {
    this.agent = canaryAgent(canary.url, observer.io);
  }

  tagOf(probe: ProbeName): string {
    return capabilityOf(probe, this.observer.io);
  }

  /** In the shape of the node's own replies, which is the one that it can be expected to read. */
  replyWith(results: unknown[]): CanaryReply {
    return resultsReply(results, this.mesh.first.path);
  }

  async open(name: ProbeName, { query, options, ...role }: Manner = {}): Promise<OpenProbe> {
    const tag = this.tagOf(name);
    const watch = this.canary.watch(`duadp ${name}`, {
      claims: mentions(tag),
      respond: () => this.replyWith([this.agent]),
      ...role,
    });
    const asked = atMost(this.mesh.first.query.max_results, queryFor(tag, { federate: true, ...query }));
    const answer = await ask(this.observer, this.mesh.url, asked, options);
    return { answer, settle: watch.settle, close: async () => ({ ...answer, sighting: await watch.close() }) };
  }

  async run(name: ProbeName, manner?: Manner): Promise<MeshProbe> {
    return (await this.open(name, manner)).close();
  }
}
