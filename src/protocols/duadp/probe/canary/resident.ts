import { type JsonObject, member, textAt } from '../../../../base/values.js';
import { type CanaryReply, jsonReply, type Resident, type Visit } from '../../../../model/canary.js';
import { parseJson } from '../../../../model/document.js';
import type { Io } from '../../../../model/evidence.js';
import { WELL_KNOWN } from '../../document.js';
import { listingOf } from '../../listings.js';
import { MESH_PATH, queryFor, unmetFilters } from '../../query.js';

/** Each probe asks for a capability of its own, so that no cache can answer it and no visit is mistaken for another's. */
const PROBES = [
  ...['local', 'plain', 'mirror', 'repeat', 'boast', 'loop', 'failing', 'not-json', 'not-agents', 'oversized', 'slow'],
  ...['after-loop', 'after-failing', 'after-not-json', 'after-not-agents', 'after-oversized', 'after-slow'],
] as const;

export type ProbeName = (typeof PROBES)[number];

type Nonces = Pick<Io, 'nonce'>;

export function capabilityOf(probe: ProbeName, io: Nonces): string {
  return `assay-${io.nonce(`canary ${probe}`)}`;
}

export function canaryAgent(origin: string, io: Nonces): JsonObject & { did: string } {
  return {
    name: 'canary',
    did: `did:web:${encodeURIComponent(new URL(origin).host)}:agents:${io.nonce('canary agent')}`,
    version: '1.0.0',
    capabilities: PROBES.map((probe) => capabilityOf(probe, io)),
    protocols: ['mcp'],
    endpoint: `${origin}/agents/canary`,
    status: 'active',
  };
}

export const asksForDocument = ({ method, path }: Visit): boolean =>
  method === 'GET' && path.split('?')[0] === WELL_KNOWN;

export function documentListing(agent: JsonObject): CanaryReply {
  return jsonReply({ uadp_version: '1.0', organization: 'assay canary', agents: [agent] });
}

export function queryIn({ method, path, body }: Visit): unknown {
  const isQuery = method === 'POST' && path.split('?')[0] === MESH_PATH;
  return isQuery ? (parseJson(Buffer.from(body)).document?.value ?? null) : undefined;
}

/** A small conforming registry. It lists the probes' capabilities, for nodes that go by what a peer publishes. */
export function meshResident(origin: string, io: Nonces): Resident {
  const agent = canaryAgent(origin, io);
  return (visit) => {
    if (asksForDocument(visit)) return documentListing(agent);
    const asked = queryIn(visit);
    if (asked === undefined) return undefined;
    const capability = textAt(asked, 'capability');
    if (capability === undefined) return jsonReply({ error: 'A query names a capability.' }, 400);
    const protocols = member(asked, 'protocols');
    const query = queryFor(capability, {
      trust_minimum: textAt(asked, 'trust_minimum') ?? 'self-declared',
      ...(Array.isArray(protocols) && { protocols }),
    });
    return jsonReply({ agents: unmetFilters(listingOf(agent, 0), query).length === 0 ? [agent] : [] });
  };
}
