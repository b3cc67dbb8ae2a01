import { listAt, member, textAt } from '../../../../base/values.js';
import type { CanaryReply } from '../../../../model/canary.js';
import { fault } from '../../../../model/problems.js';
import type { Observer } from '../../../../observe/observer.js';
import { type CanaryPeer, CanaryProber, type Echo, type SoundRole } from '../../../kit/canary.js';
import { type Endpoint, KINDS, type List } from '../../node.js';
import { withQuery } from '../../replies.js';
import type { PeerStanding, SearchReply } from '../../rules/canary.js';
import { identityAt, listReply } from './resident.js';

/** The node under audit, and the canary as its peer. */
export interface Peering {
  federation: Endpoint;
  canary: CanaryPeer;
  observer: Observer;
  /** Tells this node's probes from those of another at the same domain. */
  scope: string;
  outOfReach?: string;
}

export async function standingOf(peering: Peering, baseUrl = peering.canary.url): Promise<PeerStanding> {
  const { federation, observer } = peering;
  const fetched = await observer.send(federation.url, { headers: { 'cache-control': 'no-cache' }, label: 'canary' });
  const peer = listAt(fetched.document?.value, 'peers').find(
    (entry) => textAt(entry, 'url')?.replace(/(?:\/\.well-known\/duadp\.json|\/)$/, '') === baseUrl,
  );
  return { fetched, peer };
}

interface SearchRequest {
  isLocal?: true;
  limit?: number;
  timeout?: number;
}

/** Each probe searches one of the node's lists, for a word of its own. */
export class Searcher extends CanaryProber<SearchReply, SearchRequest> {
  private readonly identity = identityAt(this.canary.url, this.observer.io);

  constructor(
    readonly list: List,
    readonly peering: Peering,
  ) {
    super(peering.canary, peering.observer, peering.scope, list.endpoint.subject);
  }

  tagOf(name: string): string {
    return `assay${this.observer.io.nonce(`${this.scope} ${name}`)}`;
  }

  /** A resource that the search finds. */
  match(name: string, suffix = ''): object {
    const tag = this.tagOf(name) + suffix;
    const uri = `agent://${new URL(this.canary.url).hostname}/${this.list.type}/${tag}`;
    const metadata = { name: tag, version: '1.0.0', description: tag, uri, trust_tier: 'community' };
    return { apiVersion: 'ossa/v0.4', kind: KINDS[this.list.type], metadata, spec: {} };
  }

  answering(...resources: object[]): { respond(): CanaryReply } {
    return { respond: () => listReply(resources, this.identity) };
  }

  protected soundRole(name: string): SoundRole {
    const tag = this.tagOf(name);
    return {
      ...this.answering(this.match(name)),
      // Applicants under other paths may be the node's peers too.
      claims: ({ method, path }) => method === 'GET' && path.startsWith('/api/') && path.includes(tag),
    };
  }

  protected async send(name: string, { isLocal, limit, timeout }: SearchRequest = {}): Promise<SearchReply> {
    const [search, nodeId] = [this.tagOf(name), this.identity.node_id];
    const query = { search, ...(!isLocal && { federated: 'true' }), ...(limit && { limit }) };
    const fetched = await this.observer.send(withQuery(this.list.endpoint.url, query), { timeout });
    const page = fetched.document?.value;
    const isList = Array.isArray(member(page, 'data'));
    const problem = fetched.problem ?? (isList ? undefined : fault('not-a-list', 'the reply has no "data"'));
    const items = listAt(page, 'data');
    const copies = items.filter((item) => textAt(item, 'metadata', 'name') === search);
    const sourced = listAt(page, 'meta', 'sources').filter((one) => textAt(one, 'node_id') === nodeId).length;
    return { fetched, problem, count: items.length, listed: copies.length, relayed: copies[0], nodeId, sourced };
  }

  protected echoOf(search: string): Echo {
    return { method: 'GET', url: new URL(search, this.list.endpoint.url).href };
  }
}
