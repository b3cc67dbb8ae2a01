import { collection, published } from '../../../engine/facts.js';
import { publicAddress } from '../../kit/address.js';
import type { Area } from '../subjects.js';
import type { ClaimFact, ServerFact } from './facts.js';
import { collectMcp } from './probe/collect.js';
import { resourceCovers, servesMetadata } from './rules/authorisation.js';
import { acceptsInitialized, endsSession, listsTools } from './rules/conversation.js';
import { headerParameters } from './rules/header-parameters.js';
import { outputSchemaCompiles } from './rules/output-schemas.js';
import { reachesOverTls, speaksMcp, transportSpoken } from './rules/transports.js';

export const COLLECTIONS = {
  mcpServers: collection<ServerFact>({
    about: 'Each distinct URL that is declared to speak MCP.',
    fields: ['url'],
    rules: {
      'public-address': publicAddress,
      'reaches-server': reachesOverTls,
      'speaks-mcp': speaksMcp,
      'accepts-initialized': acceptsInitialized,
      'ends-session': endsSession,
      'lists-tools': listsTools,
      'serves-metadata': servesMetadata,
    },
  }),
  mcpTransports: collection<{ transports: string[] }>({
    about: 'The transports that each server was seen to speak.',
    fields: ['transports'],
  }),
  mcpSessions: collection<{ sessionId: string }>({
    about: 'Each session that a server opened for us.',
    fields: ['sessionId'],
  }),
  mcpDiscoveries: published('Each result of `server/discover`.', ['supportedVersions', 'capabilities']),
  mcpInitializations: published('Each result of `initialize`.', ['protocolVersion', 'capabilities', 'serverInfo']),
  mcpTools: published('Each tool that a server lists.', ['name', 'description', 'inputSchema'], {
    'header-parameters': headerParameters,
  }),
  mcpHandshakeTools: published(
    'Each tool that is listed in a revision up to 2025-11-25.',
    ['name', 'inputSchema', 'outputSchema', 'execution'],
    { 'output-schema-compiles': outputSchemaCompiles },
  ),
  mcpToolPages: collection<{ isModern: boolean; reply: unknown }>({
    about: 'Each JSON-RPC reply that lists tools, and whether it is one of 2026-07-28.',
    fields: ['isModern', 'reply'],
  }),
  mcpClaims: collection<ClaimFact>({
    about: 'What each entry declares of its MCP server, beside what the server does.',
    fields: ['transport', 'transports', 'obstacle', 'declaredTools', 'servedTools'],
    rules: { 'transport-spoken': transportSpoken },
  }),
  mcpResources: published('The RFC 9728 metadata of each server that asks for authorisation.', [
    'resource',
    'authorization_servers',
  ]),
  mcpResourceNames: collection<{ resource?: string; url: string }>({
    about: "That metadata's `resource`, beside the declared URL.",
    fields: ['resource', 'url'],
    rules: { 'resource-covers': resourceCovers },
  }),
};

export const MCP: Area = { kinds: ['mcp'], collections: COLLECTIONS, collect: collectMcp };
