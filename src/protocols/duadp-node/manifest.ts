import type { Subject } from '../../engine/facts.js';

export const KINDS = { skills: 'Skill', agents: 'Agent', tools: 'Tool' } as const;
export type ListName = keyof typeof KINDS;
export const LIST_NAMES = Object.keys(KINDS) as ListName[];

export interface Endpoint {
  /** Absolute. */
  url: string;
  subject: Subject;
}

export interface DuadpNode {
  /** Each URL under which the manifest was served: the one asked for, then any that it redirected to. */
  manifestUrls: string[];
  /** With a final slash. */
  baseUrl: string;
  manifest: Subject;
  /** By their keys in the manifest. One that is no web URL is left out. */
  endpoints: Map<string, Endpoint>;
  /** From `identity.did` and `node_id`. */
  dids: string[];
}
