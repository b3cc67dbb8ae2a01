import { member } from '../../../../base/values.js';
import { type CanaryReply, jsonReply, type Visit } from '../../../../model/canary.js';
import { readTier } from '../../../../model/tiers.js';
import type { FetchOptions } from '../../../../observe/fetch.js';
import type { Observer } from '../../../../observe/observer.js';
import { type CanaryPeer, CanaryProber, type Echo, type SoundRole } from '../../../kit/canary.js';
import { atMost, type Query, queryFor } from '../../query.js';
import type { MeshReply } from '../../rules/canary.js';
import { ask } from '../ask.js';
import type { Mesh } from '../queries.js';
import { didsIn } from '../replies.js';
import { canaryAgent, capabilityOf, type ProbeName } from './resident.js';

interface MeshRequest {
  query?: Partial<Query>;
  options?: FetchOptions;
  /** The DID to look for in the reply, if not that of the canary's own agent. */
  offered?: string;
}

/** Each probe is a mesh query. */
export class MeshProber extends CanaryProber<MeshReply, MeshRequest, ProbeName> {
  readonly agent = canaryAgent(this.canary.url, this.observer.io);

  constructor(
    readonly mesh: Mesh,
    canary: CanaryPeer,
    observer: Observer,
  ) {
    super(canary, observer, 'duadp', mesh.document);
  }

  /** In the shape of the node's own replies, which is the one that it can be expected to read. */
  replyWith(results: unknown[]): CanaryReply {
    const [name] = this.mesh.first.path;
    return jsonReply(name === undefined ? results : { [name]: results });
  }

  protected soundRole(name: ProbeName): SoundRole {
    const tag = capabilityOf(name, this.observer.io);
    return {
      // Only a POST can be sent back.
      claims: ({ method, path, body }) =>
        (name !== 'loop' || method === 'POST') && (path.includes(tag) || body.includes(tag)),
      respond: () => this.replyWith([this.agent]),
    };
  }

  protected async send(
    name: ProbeName,
    { query, options, offered = this.agent.did }: MeshRequest = {},
  ): Promise<MeshReply> {
    const { first, url, document } = this.mesh;
    const wanted = queryFor(capabilityOf(name, this.observer.io), { federate: true, ...query });
    const answer = await ask(this.observer, url, atMost(first.query.max_results, wanted), options);
    const dids = didsIn(answer);
    return {
      ...answer,
      offered,
      listed: dids.filter((did) => did === offered).length,
      isFull: dids.length >= answer.query.max_results,
      trustLevel: readTier(member(document.value, 'federation', 'trust_level')) ?? 'self-declared',
    };
  }

  protected echoOf(search: string, { body }: Visit): Echo {
    const { url, first } = this.mesh;
    const { finalUrl } = first.fetched;
    const base = new URL(finalUrl).origin === new URL(url).origin ? finalUrl : url;
    return { method: 'POST', url: new URL(search, base).href, body };
  }
}
