import { quote } from '../../../base/secrets.js';
import { NOT_APPLICABLE, type Predicate } from '../../../engine/facts.js';
import { about, fault, type Problem } from '../../../model/problems.js';
import type { Area } from '../subjects.js';
import { covers } from './authorisation.js';
import { collectMcp } from './collect.js';
import { headerParameters } from './header-parameters.js';
import { outputSchemaCompiles } from './output-schemas.js';

const transportSpoken: Predicate<{ transport?: string; transports?: string[]; obstacle?: Problem }> = {
  about: 'The remote transport that an entry declares is among those that its server speaks.',
  reads: ['transport', 'transports', 'obstacle'],
  test({ transport, transports, obstacle }) {
    if (!transports || (transport !== 'sse' && transport !== 'streamable-http')) return NOT_APPLICABLE;
    if (transports.includes(transport)) return [];
    const message = `the entry declares ${transport}, but the server speaks ${transports.join()}`;
    if (obstacle?.outcome === 'inconclusive') return [about(`${message}; ${transport} is undecided`, obstacle)];
    return [
      fault('wrong-transport', obstacle ? `${message}; ${obstacle.message}` : message, {
        pointer: '/transport',
        found: quote(transport),
        expected: quote(transports[0]),
      }),
    ];
  },
};

const resourceCovers: Predicate<{ resource?: string; url: string }> = {
  about: 'The resource is the URL, or a path above it at the same origin.',
  reads: ['resource', 'url'],
  test({ resource, url }) {
    if (resource === undefined) return NOT_APPLICABLE;
    const details = { pointer: '/resource', found: quote(resource), expected: quote(url) };
    return covers(resource, url)
      ? []
      : [fault('other-resource', `the metadata is for ${details.found}, so clients reject it`, details)];
  },
};

export const MCP: Area = {
  kinds: ['mcp'],
  collect: collectMcp,
  predicates: {
    'transport-spoken': transportSpoken,
    'resource-covers': resourceCovers,
    'output-schema-compiles': outputSchemaCompiles,
    'header-parameters': headerParameters,
  },
  collections: {
    mcpServers: {
      about: 'Each distinct URL that is declared to speak MCP.',
      fields: ['url'],
      stages: ['address', 'connection', 'protocol', 'initialized', 'ended', 'tools', 'metadata'],
    },
    mcpTransports: { about: 'The transports that each server was seen to speak.', fields: ['transports'] },
    mcpSessions: { about: 'Each session that a server opened for us.', fields: ['sessionId'] },
    mcpDiscoveries: {
      about: 'Each result of `server/discover`.',
      fields: ['supportedVersions', 'capabilities'],
      published: true,
    },
    mcpInitializations: {
      about: 'Each result of `initialize`.',
      fields: ['protocolVersion', 'capabilities', 'serverInfo'],
      published: true,
    },
    mcpTools: {
      about: 'Each tool that a server lists.',
      fields: ['name', 'description', 'inputSchema'],
      published: true,
    },
    mcpHandshakeTools: {
      about: 'Each tool that is listed in a revision up to 2025-11-25.',
      fields: ['name', 'inputSchema', 'outputSchema', 'execution'],
      published: true,
    },
    mcpToolPages: {
      about: 'Each JSON-RPC reply that lists tools, and whether it is one of 2026-07-28.',
      fields: ['isModern', 'reply'],
    },
    mcpClaims: {
      about: 'What each entry declares of its MCP server, beside what the server does.',
      fields: ['transport', 'transports', 'obstacle', 'declaredTools', 'servedTools'],
    },
    mcpResources: {
      about: 'The RFC 9728 metadata of each server that asks for authorisation.',
      fields: ['resource', 'authorization_servers'],
      published: true,
    },
    mcpResourceNames: { about: "That metadata's `resource`, beside the declared URL.", fields: ['resource', 'url'] },
  },
};
