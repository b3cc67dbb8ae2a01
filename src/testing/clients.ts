import type { Lab, Scenario } from '../lab/lab.js';
import { loadScenarios } from '../lab/lab.js';
import { DuadpClient, type DuadpClientOptions } from '../library/client.js';
import { closedAfterUse } from './lifetime.js';

export const DOCUMENT = 'agents/.well-known/ossa-agents.json';

/** A client of the lab that lasts for the current test or file. */
export function clientOf(lab: Lab, options?: DuadpClientOptions): DuadpClient {
  return closedAfterUse(new DuadpClient({ ...lab.options, ...options }));
}

/** What an action returns, with the HTTPS requests and the DNS questions that reached the lab meanwhile. */
export async function watched<T>(lab: Lab, action: () => Promise<T>) {
  const before = lab.requests.length;
  const result = await action();
  const all = lab.requests.slice(before);
  return { result, all, requests: all.filter(({ protocol }) => protocol === 'https') };
}

/** `<name>.test`, whose one agent reviews code over MCP. `peers` are the names of other such publishers. */
export function publisher(name: string, peers: string[] = [], extras: object = {}, agent: object = {}): Scenario {
  const reviewer = {
    name,
    did: 'did:web:{domain}:reviewer',
    capabilities: ['code-review'],
    protocols: ['mcp'],
    endpoint: 'https://agents.{domain}/reviewer',
    status: 'active',
    ...agent,
  };
  const federation = { peers: peers.map((peer) => `https://agents.${peer}.test/.well-known/ossa-agents.json`) };
  const base = loadScenarios().find((scenario) => scenario.name === 'duadp-good');
  const http = { [DOCUMENT]: { set: { '/agents': [reviewer], '/federation': federation } } };
  return { name, about: name, base, http, with: extras } as Scenario;
}

export const namesOf = (agents: { name: string }[]): string[] => agents.map(({ name }) => name);
