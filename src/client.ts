export { UsageError } from './base/errors.js';
export { type AgentList, type DiscoveredAgent, DiscoveryFailed, type Missed } from './client/agents.js';
export type { CallOptions, ConnectOptions, SearchOptions, SearchQuery } from './client/options.js';
export { DuadpClient, type DuadpClientOptions } from './library/client.js';
export type { Tier } from './model/tiers.js';
