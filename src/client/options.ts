import { UsageError } from '../base/errors.js';
import { parseHttpsUrl } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { parseTarget } from '../base/target.js';
import { distinct } from '../base/values.js';
import { readTier, TIERS, type Tier } from '../model/tiers.js';
import type { NetworkOptions } from '../net/options.js';
import type { Spoken } from './connect.js';

export interface ClientOptions extends Omit<NetworkOptions, 'credentials'> {
  /** The origins of registries that every search asks. */
  registries?: string[];
  /** The lowest proven tier that `search` gives and `connect` accepts. Default `self-declared`. */
  trustMinimum?: Tier;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface SearchQuery {
  /** Exactly as the agent lists it. With none, no registry is queried, and documents are walked. */
  capability?: string;
  /** Held against the proven tier. Default: the client's. */
  trustMinimum?: Tier;
  /** Of several, any one will do. */
  protocol?: string | string[];
  maxResults?: number;
}

export interface SearchOptions extends CallOptions {
  /** Seconds for the whole search, after which it gives what it has. Default 10. */
  deadline?: number;
  /** How many links to follow from a registry or a discovered domain. Default 2. */
  depth?: number;
  /** In place of the client's registries and the domains that it has discovered. */
  registries?: string[];
  /** Sent with each query to a registry, for a registry that passes a query on and has to end loops. */
  queryHeaders?: Record<string, string>;
}

export interface ConnectOptions<P extends Spoken = Spoken> extends CallOptions {
  /** Default: the one that the agent was searched by, or else MCP before A2A. */
  protocol?: P;
  /** A bearer token. Like `headers`, it goes only to the origin of this agent's endpoint. */
  token?: string;
  headers?: Record<string, string>;
}

export const SEARCH_DEFAULTS = { deadline: 10, depth: 2 };

export function tierFrom(given: unknown, otherwise: Tier): Tier {
  const tier = given === undefined ? otherwise : readTier(given);
  if (tier) return tier;
  throw new UsageError(`trustMinimum is one of ${TIERS.join(', ')}, not ${quote(given)}`);
}

export function originsFrom(registries: string | string[]): string[] {
  const originOf = (text: string): string => {
    const typed = String(text).trim();
    const url = parseHttpsUrl(typed.includes('://') ? typed : `https://${typed}`);
    if (url?.username || url?.password) throw new UsageError('a registry cannot hold credentials; use header');
    if (url) return parseTarget(url.origin).url ? url.origin : `https://${parseTarget(url.origin).host}`;
    throw new UsageError(`a registry is an https:// origin, not ${quote(text)}`);
  };
  return distinct([registries].flat().map(originOf));
}

export function requireValid({ capability, protocol, maxResults, deadline, depth }: SearchQuery & SearchOptions): void {
  const isText = (value: unknown): boolean => typeof value === 'string' && value !== '';
  const rules: [value: unknown, holds: boolean, rule: string][] = [
    [capability, isText(capability), 'capability is one name'],
    [protocol, [protocol].flat().every(isText), 'protocol is a name, or a list of names'],
    [maxResults, Number.isInteger(maxResults) && Number(maxResults) > 0, 'maxResults is a whole number, 1 or more'],
    [depth, Number.isInteger(depth) && Number(depth) >= 0, 'depth is a whole number, 0 or more'],
    [deadline, Number(deadline) > 0 && Number(deadline) <= 3600, 'deadline is a number of seconds, up to 3600'],
  ];
  const [value, , rule] = rules.find(([given, holds]) => given !== undefined && !holds) ?? [];
  if (rule) throw new UsageError(`${rule}, not ${quote(value)}`);
}
