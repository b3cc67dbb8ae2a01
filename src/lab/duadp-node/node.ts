import { type JsonObject, textAt, textsAt } from '../../base/values.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { Site } from '../site.js';
import { type Identity, LIST_TYPES, type ListType, newIdentity, type Resource } from './resources.js';
import type { Switch } from './switches.js';

/** The bearer tokens that the node accepts. Each is a publisher of its own, and neither is an admin. */
export const LAB_TOKENS = ['lab-token-of-the-first-publisher', 'lab-token-of-the-second-publisher'];

const FILTERS: Record<string, (resource: Resource) => unknown[]> = {
  category: ({ metadata }) => [metadata?.category],
  tag: ({ metadata }) => textsAt(metadata, 'tags'),
  trust_tier: ({ metadata }) => [metadata?.trust_tier],
  capability: (resource) => textsAt(resource, 'spec', 'capabilities'),
  protocol: (resource) => [textAt(resource, 'spec', 'protocol')],
};

const nodes = new WeakMap<Site, LabNode>();

/** The node that the `duadp-node` extra put on a site, for an extra that wraps its routes, or for a test. */
export function nodeOn(site: Site): LabNode {
  const node = nodes.get(site);
  if (!node) throw new Error(`${site.name} has no duadp-node`);
  return node;
}

/** A DUADP node's state and its reading side. All of it may be changed while the lab runs. */
export class LabNode {
  readonly resources: Record<ListType, Resource[]> = { skills: [], agents: [], tools: [] };
  /** The token that published each resource that was not there from the start. */
  readonly publishers = new Map<string, string>();
  /** By path. They are kept out of the site's routes, which are searched one by one. */
  readonly didDocuments = new Map<string, Reply>();
  /** By name: what signs a resource again after a change. */
  readonly signers = new Map<string, (resource: Resource) => Resource>();
  peers: JsonObject[] = [];
  revocations: JsonObject[] = [];
  readonly name = 'Lab node';
  readonly id: string;
  readonly identity: Identity;

  constructor(
    readonly site: Site,
    private readonly switches: Switch[],
  ) {
    this.id = `did:web:${site.domain}`;
    this.identity = newIdentity(this.id);
    nodes.set(site, this);
  }

  breaks(rule: Switch): boolean {
    return this.switches.includes(rule);
  }

  error(status: number, code: string): Reply {
    const error = this.breaks('no-error-message') ? undefined : code.replaceAll('_', ' ');
    return { status, json: { error, code: this.breaks('no-error-code') ? undefined : code } };
  }

  /** The token of a request, if the node accepts it. */
  publisherOf({ headers }: LabRequest): string | undefined {
    const token = headers.authorization?.replace(/^Bearer /, '');
    return token && (LAB_TOKENS.includes(token) || this.breaks('any-token')) ? token : undefined;
  }

  served(type: ListType): Resource[] {
    const isRevoked = (resource: Resource): boolean =>
      textAt(resource, 'identity', 'lifecycle', 'status') === 'revoked';
    return this.resources[type].filter((resource) => this.breaks('serves-revoked') || !isRevoked(resource));
  }

  /** Its own resources that pass the filters of a query. */
  matching(type: ListType, query: URLSearchParams): Resource[] {
    const asked = (name: string): string | null => (this.breaks(`ignores-${name}` as Switch) ? null : query.get(name));
    const search = asked('search')?.toLowerCase() ?? '';
    return this.served(type).filter((resource) => {
      const { name, description } = resource.metadata ?? {};
      const text = this.breaks('searches-names-only') ? `${name}` : `${name} ${description}`;
      const passes = Object.entries(FILTERS).every(([filter, valuesOf]) => {
        const wanted = asked(filter);
        if (wanted === null) return true;
        const values = this.breaks('one-tag') ? [wanted] : wanted.split(',');
        return values[this.breaks('any-tag') ? 'some' : 'every']((value) => valuesOf(resource).includes(value));
      });
      return passes && text.toLowerCase().includes(search);
    });
  }

  /** One page of any items, with `more` added to its `meta`. */
  page(items: unknown[], query: URLSearchParams, more: JsonObject = {}): Reply {
    const page = Number(query.get('page') ?? 1);
    const wanted = Number(query.get('limit') ?? (this.breaks('default-limit') ? 10 : 20));
    if (![page, wanted].every(Number.isInteger) || page < 1 || (wanted < 1 && !this.breaks('no-floor'))) {
      const isNoNumber = Number.isNaN(wanted);
      return isNoNumber && this.breaks('html-500')
        ? { status: 500, body: '<html>Error</html>' }
        : this.error(400, 'bad_parameter');
    }
    const limit = this.breaks('no-ceiling') ? wanted : Math.min(wanted, 100);
    if (this.breaks('second-page-fails') && page === 2 && limit === 100) return this.error(500, 'internal');
    const start = this.breaks('ignores-page') ? 0 : (page - 1) * limit;
    const data = limit < 0 ? items : items.slice(start, start + limit);
    const total = (this.breaks('total-counts-page') ? data : items).length;
    const meta = { total, page, limit, node_name: this.name, node_id: this.breaks('no-node-id') ? undefined : this.id };
    const extra = this.breaks('extra-member') ? { total } : {};
    return { json: { data, meta: this.breaks('no-meta') ? undefined : { ...meta, ...more }, ...extra } };
  }

  /** It asks no peers: a federated search draws on this node alone. */
  list(type: ListType, query: URLSearchParams): Reply {
    const matches = this.matching(type, query);
    const isFederated = query.get('federated') === 'true' && !this.breaks('ignores-federated');
    const sources = [{ node_id: this.id, count: matches.length }];
    return this.page(matches, query, isFederated ? { federated: true, sources } : {});
  }

  item(type: ListType, name: string): Reply {
    const isHidden = this.breaks('hides-published') && this.publishers.has(name);
    const resource = this.served(type).find(({ metadata }) => metadata?.name === name);
    if (!resource || isHidden) return this.breaks('unknown-is-200') ? { json: {} } : this.error(404, 'not_found');
    return { json: this.breaks('wraps-items') ? { data: resource } : resource };
  }

  federation(): Reply {
    const { id: node_id, name: node_name, peers } = this;
    return { json: { protocol_version: '0.1.3', node_id, node_name, gossip: false, max_hops: 2, peers } };
  }

  webFinger(query: URLSearchParams): Reply {
    const subject = query.get('resource');
    if (this.breaks('no-webfinger')) return this.error(404, 'not_found');
    if (subject === null) return this.error(400, 'missing_resource');
    const [path] = LIST_TYPES.flatMap((type) =>
      this.served(type)
        .filter((resource) => textAt(resource, 'identity', 'gaid') === subject || resource.metadata?.uri === subject)
        .map(({ metadata }) => `/api/v1/${type}/${metadata?.name}`),
    );
    if (!path && !this.breaks('webfinger-answers-anything')) return this.error(404, 'not_found');
    const origin = this.breaks('webfinger-relative-links') ? '' : `https://${this.site.domain}`;
    const links = [
      { rel: 'self', href: `${origin}${path}` },
      { rel: 'describedby', href: `${origin}/.well-known/duadp.json` },
    ];
    const cors = this.breaks('webfinger-no-cors') ? null : '*';
    return {
      json: { subject, links },
      headers: { 'content-type': 'application/jrd+json', 'access-control-allow-origin': cors },
    };
  }
}
