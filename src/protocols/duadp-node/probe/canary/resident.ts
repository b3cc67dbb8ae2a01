import { type CanaryReply, jsonReply, type Resident } from '../../../../model/canary.js';
import type { Io } from '../../../../model/evidence.js';
import { WELL_KNOWN } from '../../announcement.js';
import { LIST_NAMES } from '../../node.js';

const VERSION = '0.1.3';

/** The canary is a node at its origin, and another under each path, so that it can apply more than once. */
export function identityAt(baseUrl: string, io: Pick<Io, 'nonce'>): { node_id: string; node_name: string } {
  const { host, pathname } = new URL(baseUrl);
  const node_id = `did:web:${encodeURIComponent(host)}${pathname.replace(/\/$/, '').replaceAll('/', ':')}`;
  return { node_id, node_name: `assay canary ${io.nonce('canary node')}` };
}

export function listReply(data: unknown[], identity: object): CanaryReply {
  return jsonReply({ data, meta: { total: data.length, page: 1, limit: 20, ...identity } });
}

/** A node with no resources and no peers. */
export function nodeResident(origin: string, io: Pick<Io, 'nonce'>): Resident {
  return ({ method, path }) => {
    const [, prefix, route] = /^(\/assay-\w+)?(\/[^?]*)/.exec(path) ?? [];
    if (method !== 'GET') return undefined;
    const base = origin + (prefix ?? '');
    const identity = identityAt(base, io);
    const self = { protocol_version: VERSION, ...identity };
    const served = [...LIST_NAMES, 'federation'];
    if (route === WELL_KNOWN) {
      const endpoints = Object.fromEntries(served.map((name) => [name, `${base}/api/v1/${name}`]));
      return jsonReply({ ...self, endpoints, capabilities: served });
    }
    // The reference node polls this, and degrades a peer that lacks it.
    if (route === '/api/v1/health') return jsonReply({ status: 'healthy', ...self, uptime_seconds: 0 });
    if (route === '/api/v1/federation') return jsonReply({ ...self, peers: [] });
    return LIST_NAMES.some((type) => route === `/api/v1/${type}`) ? listReply([], identity) : undefined;
  };
}
