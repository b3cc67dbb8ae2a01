import type { Problem } from '../../model/problems.js';
import type { Tier } from '../../model/tiers.js';
import type { Observer } from '../../observe/observer.js';

export interface MeshQuery {
  capability: string;
  trustMinimum: Tier;
  /** Any one will do. Empty when the caller named none. */
  protocols: string[];
  maxResults: number;
  /** What a registry that passes a query on adds to it, to end loops. */
  headers?: Record<string, string>;
}

/** A registry's word that an agent exists. It serves only to find the agent's publisher. */
export interface Lead {
  identity: string;
  endpoint?: string;
}

/** Neither member is set when the server takes no queries. */
export interface MeshReply {
  leads?: Lead[];
  problem?: Problem;
}

/** How a protocol's registries are searched. */
export interface Mesh {
  /** On the origin that serves the protocol's document. */
  path: string;
  ask(url: string, query: MeshQuery, observer: Observer): Promise<MeshReply>;
}
