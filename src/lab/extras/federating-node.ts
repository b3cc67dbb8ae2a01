import { type JsonObject, listAt, member, textAt } from '../../base/values.js';
import { parseJson } from '../../model/document.js';
import { type LabNode, nodeOn } from '../duadp-node/node.js';
import { LIST_TYPES, type ListType } from '../duadp-node/resources.js';
import { type Forward, forwarderFor } from '../mesh/forwarder.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { Site } from '../site.js';

/** Each breaks one rule, or is a way with failing peers that the rules leave open. */
const FEDERATION_BREAKS = [
  'never-asks',
  'always-asks',
  'drops-results',
  'hides-sources',
  'duplicates',
  'ignores-limit',
  'marks-source',
  'endless',
  'no-timeout',
  'fragile',
  'no-breaker',
  'silent-breaker',
  'degrades-at-once',
  'asks-degraded',
  'drops-silent',
  'drops-garbled',
  'admits-unread',
  'admits-with-200',
  'no-gossip',
  'admits-last-hop',
  'admits-any-hop',
  'passes-on',
] as const;

type Break = (typeof FEDERATION_BREAKS)[number];

interface FederationOptions {
  breaks?: Break | Break[];
  /** Seconds that a peer is given. Default 5. */
  patience?: number;
}

const FAILURES_ALLOWED = 3;
const MAX_HOPS = 2;

/** What a lab node does with its peers. A method that returns nothing leaves the request to the plain node. */
class Federation {
  private readonly failures = new Map<JsonObject, number>();
  private readonly broken: Set<Break>;
  private readonly patience: number;
  private readonly failuresAllowed: number;

  constructor(
    private readonly node: LabNode,
    private readonly forward: Forward,
    { breaks, patience = 5 }: FederationOptions,
  ) {
    this.broken = new Set([breaks ?? []].flat());
    this.patience = this.broken.has('no-timeout') ? 600 : patience;
    this.failuresAllowed = this.broken.has('degrades-at-once') ? 1 : FAILURES_ALLOWED;
  }

  private async get(url: string): Promise<{ status?: number; value?: unknown }> {
    const { response } = await this.forward({ method: 'GET', url }, this.patience);
    const value = response?.status === 200 ? parseJson(response.body).document?.value : undefined;
    return { status: response?.status, value };
  }

  private get asked(): JsonObject[] {
    return this.node.peers.filter((peer) =>
      this.broken.has('asks-degraded')
        ? peer.status !== 'unreachable'
        : peer.status === 'healthy' && (this.failures.get(peer) ?? 0) < this.failuresAllowed,
    );
  }

  private async ask(peer: JsonObject, path: string): Promise<unknown> {
    const { status, value } = await this.get(`${peer.url}${path}`);
    const failures = value || this.broken.has('no-breaker') ? 0 : (this.failures.get(peer) ?? 0) + 1;
    this.failures.set(peer, failures);
    const isDropped =
      status === undefined ? this.broken.has('drops-silent') : status === 200 && this.broken.has('drops-garbled');
    if (value) peer.status = 'healthy';
    else if (isDropped) peer.status = 'unreachable';
    else if (failures >= this.failuresAllowed && !this.broken.has('silent-breaker')) peer.status = 'degraded';
    return value;
  }

  async search(type: ListType, query: URLSearchParams): Promise<Reply | undefined> {
    const isFederated = query.get('federated') === 'true';
    if (this.broken.has('never-asks') || !(isFederated || this.broken.has('always-asks'))) return undefined;
    const onward = new URLSearchParams(query);
    if (!this.broken.has('endless')) onward.delete('federated');
    const replies = await Promise.all(this.asked.map((peer) => this.ask(peer, `/api/v1/${type}?${onward}`)));
    if (!isFederated) return undefined;
    if (this.broken.has('fragile') && replies.includes(undefined)) return this.node.error(500, 'peer_failed');

    const own = this.node.matching(type, query);
    const answered = replies.filter((reply) => reply !== undefined);
    const relayed = answered.flatMap((reply) =>
      listAt(reply, 'data').map((item) =>
        this.broken.has('marks-source')
          ? { ...(item as object), _source_node: textAt(reply, 'meta', 'node_name') }
          : item,
      ),
    );
    const all = this.broken.has('drops-results') ? own : [...own, ...relayed];
    const once = [...new Map(all.map((item) => [textAt(item, 'metadata', 'uri') ?? item, item])).values()];
    const others = answered.map((reply) => ({
      node_id: textAt(reply, 'meta', 'node_id'),
      count: listAt(reply, 'data').length,
    }));
    const sources = [{ node_id: this.node.id, count: own.length }, ...(this.broken.has('hides-sources') ? [] : others)];
    const paging = this.broken.has('ignores-limit') ? new URLSearchParams() : query;
    return this.node.page(this.broken.has('duplicates') ? all : once, paging, { federated: true, sources });
  }

  async register(request: LabRequest): Promise<Reply | undefined> {
    const applicant = parseJson(request.body).document?.value;
    const url = textAt(applicant, 'url');
    if (!url || !this.node.publisherOf(request)) return undefined;
    if (this.broken.has('passes-on')) await this.passOn(request.body.toString());
    const lastHop = this.broken.has('admits-last-hop') ? MAX_HOPS : MAX_HOPS - 1;
    const isTooLate = Number(member(applicant, 'hop') ?? 0) > lastHop && !this.broken.has('admits-any-hop');
    if (isTooLate) return this.node.error(422, 'too_many_hops');
    const manifest = this.broken.has('admits-unread')
      ? applicant
      : (await this.get(`${url}/.well-known/duadp.json`)).value;
    if (!manifest) return undefined;
    const peers = this.broken.has('no-gossip') ? undefined : [...this.node.peers];
    const peer = { url, name: textAt(applicant, 'name'), node_id: textAt(manifest, 'node_id'), status: 'healthy' };
    this.node.peers.push(peer);
    return { status: this.broken.has('admits-with-200') ? 200 : 201, json: { success: true, peer, peers } };
  }

  private async passOn(body: string): Promise<void> {
    const headers = { 'content-type': 'application/json' };
    await Promise.all(
      this.asked.map(({ url }) =>
        this.forward({ method: 'POST', url: `${url}/api/v1/federation`, headers, body }, this.patience),
      ),
    );
  }
}

/** Makes the site's `duadp-node` ask its peers, degrade those that fail, and admit applicants. */
export function federatingNode(options: FederationOptions, site: Site): void {
  const stray = [options.breaks ?? []].flat().find((name) => !FEDERATION_BREAKS.includes(name));
  if (stray) throw new Error(`"${stray}" is not one of ${FEDERATION_BREAKS.join(', ')}`);
  const node = nodeOn(site);
  const federation = new Federation(node, forwarderFor(site), options);
  for (const type of LIST_TYPES) {
    site.handle(`GET /api/v1/${type}`, ({ url }) => federation.search(type, url.searchParams));
  }
  site.handle('POST /api/v1/federation', (request) => federation.register(request));
}
