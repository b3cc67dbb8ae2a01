import type { JsonObject } from '../../base/values.js';
import type { StarterAgent } from '../kit/protocol.js';

export function starter(domain: string, agents: StarterAgent[]): JsonObject {
  return {
    uadp_version: '1.0',
    organization: domain,
    agents: agents.map(({ name, id, did, description, version, capabilities, protocols, endpoint }) => ({
      name,
      did: did ?? `did:web:${domain}:agents:${id}`,
      description,
      version,
      capabilities,
      protocols,
      endpoint,
      status: 'active',
    })),
  };
}
