import { parseJson } from '../../observe/json.js';
import { type JsonObject, listAt, member, textAt } from '../../values.js';
import type { LabNode } from '../duadp-node/node.js';
import type { ListType } from '../duadp-node/resources.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { Forward } from './forwarder.js';

/** Each breaks one rule. */
export const FEDERATION_BREAKS = [
  'never-asks',
  'always-asks',
  'drops-results',
  'hides-sources',
  'duplicates',
  'endless',
  'no-timeout',
  'fragile',
  'no-breaker',
  'silent-breaker',
  'admits-with-200',
  'no-gossip',
  'admits-last-hop',
  'admits-any-hop',
  'passes-on',
] as const;

export interface FederationOptions {
  breaks?: (typeof FEDERATION_BREAKS)[number];
  /** Seconds that a peer is given. Default 5. */
  patience?: number;
}

const FAILURES_ALLOWED = 3;
const MAX_HOPS = 2;

/** What a lab node does with its peers. A method that returns nothing leaves the request to the plain node. */
export class Federation {
  private readonly failures = new Map<JsonObject, number>();
  private readonly broken: FederationOptions['breaks'];
  private readonly patience: number;

  constructor(
    private readonly node: LabNode,
    private readonly forward: Forward,
    { breaks, patience = 5 }: FederationOptions,
  ) {
    this.broken = breaks;
    this.patience = breaks === 'no-timeout' ? 600 : patience;
  }

  private async get(url: string): Promise<unknown> {
    const { response } = await this.forward({ method: 'GET', url }, this.patience);
    return response?.status === 200 ? parseJson(response.body).document?.value : undefined;
  }

  private get healthy(): JsonObject[] {
    return this.node.peers.filter(
      (peer) => peer.status === 'healthy' && (this.failures.get(peer) ?? 0) < FAILURES_ALLOWED,
    );
  }

  private async ask(peer: JsonObject, path: string): Promise<unknown> {
    const reply = await this.get(`${peer.url}${path}`);
    const failures = reply || this.broken === 'no-breaker' ? 0 : (this.failures.get(peer) ?? 0) + 1;
    this.failures.set(peer, failures);
    if (failures >= FAILURES_ALLOWED && this.broken !== 'silent-breaker') peer.status = 'degraded';
    return reply;
  }

  async search(type: ListType, query: URLSearchParams): Promise<Reply | undefined> {
    const isFederated = query.get('federated') === 'true';
    if (this.broken === 'never-asks' || !(isFederated || this.broken === 'always-asks')) return undefined;
    const onward = new URLSearchParams(query);
    if (this.broken !== 'endless') onward.delete('federated');
    const replies = await Promise.all(this.healthy.map((peer) => this.ask(peer, `/api/v1/${type}?${onward}`)));
    if (!isFederated) return undefined;
    if (this.broken === 'fragile' && replies.includes(undefined)) return this.node.error(500, 'peer_failed');

    const own = this.node.matching(type, query);
    const answered = replies.filter((reply) => reply !== undefined);
    const all = [
      ...own,
      ...(this.broken === 'drops-results' ? [] : answered.flatMap((reply) => listAt(reply, 'data'))),
    ];
    const once = [...new Map(all.map((item) => [textAt(item, 'metadata', 'uri') ?? item, item])).values()];
    const others = answered.map((reply) => ({
      node_id: textAt(reply, 'meta', 'node_id'),
      count: listAt(reply, 'data').length,
    }));
    const sources = [{ node_id: this.node.id, count: own.length }, ...(this.broken === 'hides-sources' ? [] : others)];
    return this.node.page(this.broken === 'duplicates' ? all : once, query, { federated: true, sources });
  }

  async register(request: LabRequest): Promise<Reply | undefined> {
    const applicant = parseJson(request.body).document?.value;
    const url = textAt(applicant, 'url');
    if (!url || !this.node.publisherOf(request)) return undefined;
    if (this.broken === 'passes-on') await this.passOn(request.body.toString());
    const lastHop = { 'admits-last-hop': MAX_HOPS, 'admits-any-hop': Number.POSITIVE_INFINITY }[String(this.broken)];
    if (Number(member(applicant, 'hop') ?? 0) > (lastHop ?? MAX_HOPS - 1)) return this.node.error(422, 'too_many_hops');
    const manifest = await this.get(`${url}/.well-known/duadp.json`);
    if (!manifest) return undefined;
    const peers = this.broken === 'no-gossip' ? undefined : [...this.node.peers];
    const peer = { url, name: textAt(applicant, 'name'), node_id: textAt(manifest, 'node_id'), status: 'healthy' };
    this.node.peers.push(peer);
    return { status: this.broken === 'admits-with-200' ? 200 : 201, json: { success: true, peer, peers } };
  }

  private async passOn(body: string): Promise<void> {
    const headers = { 'content-type': 'application/json' };
    await Promise.all(
      this.healthy.map(({ url }) =>
        this.forward({ method: 'POST', url: `${url}/api/v1/federation`, headers, body }, this.patience),
      ),
    );
  }
}
