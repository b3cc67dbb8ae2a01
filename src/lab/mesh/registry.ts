import { isObject, type JsonObject, listAt, textAt, textsAt } from '../../base/values.js';
import { parseJson } from '../../model/document.js';
import type { Handler } from '../routes.js';
import type { Reply } from '../scenario.js';
import { DEPTH_BOUNDS, type Onward } from './depth.js';
import type { Forward } from './forwarder.js';
import { type Break, type Breaks, merged, ownMatches, peerMatches } from './search.js';

export const MESH_PATH = '/api/duadp/discover';

export interface RegistryOptions {
  /** How it ends a loop. Default `hop-header`. */
  depth?: keyof typeof DEPTH_BOUNDS;
  /** Where a reply has its results: `agents` (default), `results`, or `array` for a bare one. */
  shape?: string;
  breaks?: Break | Break[];
  /** It fetches its peers' documents, and forwards nothing. */
  reads?: boolean;
  /** Queries answered before every further one gets 429. */
  limit?: number;
  /** Seconds that a peer is given. Default 5. */
  patience?: number;
}

const PEER_FAILED: Reply = { status: 500, json: { error: 'A peer failed.' } };

/** The peer's results; or this registry's own reply, if it has been told to stumble over what the peer did. */
async function askPeer(
  peer: string,
  onward: Onward,
  forward: Forward,
  patience: number,
  breaks: Breaks,
): Promise<unknown[] | Reply | 'silence'> {
  const { response, failure } = await forward(
    {
      method: 'POST',
      url: new URL(MESH_PATH, peer).href,
      headers: { 'content-type': 'application/json', ...onward.headers },
      body: JSON.stringify(onward.query),
      maxBytes: breaks.has('oversized-peer') ? 2 ** 25 : 2 ** 20,
    },
    breaks.has('slow-peer') ? 600 : patience,
  );
  if (failure || !response) return 'silence';
  if (response.status !== 200) return breaks.has('failing-peer') ? PEER_FAILED : [];
  if (response.body.length > 2 ** 20) return { body: response.body };
  const { document } = parseJson(response.body);
  if (!document && !response.oversized && breaks.has('malformed-peer')) return PEER_FAILED;
  return [[], ['agents'], ['results']].flatMap((path) => listAt(document?.value, ...path));
}

async function readPeer(url: string, forward: Forward, patience: number): Promise<unknown[]> {
  const { response } = await forward({ method: 'GET', url }, patience);
  return listAt(response && parseJson(response.body).document?.value, 'agents');
}

/** The mesh endpoint of the registry that publishes `document()`. */
export function registryHandler(
  self: string,
  document: () => JsonObject,
  options: RegistryOptions,
  forward: Forward,
): Handler {
  const { depth = 'hop-header', shape = 'agents', limit = Number.POSITIVE_INFINITY, patience = 5 } = options;
  const breaks: Breaks = new Set([options.breaks ?? []].flat());
  const bound = DEPTH_BOUNDS[depth](self);
  const listing = (results: unknown[]): Reply => ({ json: shape === 'array' ? results : { [shape]: results } });
  const kept: unknown[] = [];
  const dropped = new Set<string>();
  let received = 0;

  return async ({ body, headers }) => {
    if (++received > limit) {
      const retry = breaks.has('retry-after') ? null : 60;
      return { status: 429, headers: { 'retry-after': retry }, json: { error: 'Too many queries.' } };
    }
    const query = parseJson(body).document?.value;
    if (!isObject(query) || textAt(query, 'capability') === undefined) {
      return breaks.has('malformed-query') ? listing([]) : { status: 400, json: { error: 'This is not a query.' } };
    }
    const federates = breaks.has('always-federates') || (query.federate === true && !breaks.has('never-federates'));
    const onward = federates ? bound(query, headers) : 'stop';
    if (onward === 'refuse') return { status: 508, json: { error: 'This query has been here before.' } };
    const ask = async (peer: string): Promise<unknown[] | Reply> => {
      if (onward === 'stop' || dropped.has(peer)) return [];
      if (options.reads) return readPeer(peer, forward, patience);
      const reply = await askPeer(peer, onward, forward, patience, breaks);
      if (reply === 'silence' && breaks.has('drops-silent')) dropped.add(peer);
      return reply === 'silence' ? [] : reply;
    };
    const replies = await Promise.all(textsAt(document(), 'federation', 'peers').map(ask));
    const stumble = replies.find((reply): reply is Reply => !Array.isArray(reply));
    if (stumble) return stumble;
    const relayed = breaks.has('merging') ? [] : peerMatches([...replies.flat(), ...kept], query, breaks);
    if (breaks.has('keeps-agents')) kept.splice(0, kept.length, ...merged(kept, relayed, { max_results: 100 }, breaks));
    const own = ownMatches(listAt(document(), 'agents'), query, breaks);
    return listing(merged(own, relayed, query, breaks));
  };
}
