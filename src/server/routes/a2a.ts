import { randomUUID } from 'node:crypto';
import { AgentCard, Message, type SendMessageRequest } from '@a2a-js/sdk';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import {
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
  validateVersion,
} from '@a2a-js/sdk/server';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { TOOL } from '../../base/package.js';
import { isObject, type JsonObject, member } from '../../base/values.js';
import { described } from '../descriptions.js';
import { OWN, OWN_PATHS } from '../own.js';
import type { Service } from '../service.js';
import { PUBLISHER_TEXT, runTool, SEARCH, TOOLS } from '../tools.js';

const BINDING = 'JSONRPC';
const OLDER = '0.3';

function cardAt(origin: string): JsonObject {
  const url = origin + OWN_PATHS.a2a;
  return {
    name: OWN.title,
    description: `${OWN.description} Send words to search for, or a data part with "skill" and that skill's arguments. ${PUBLISHER_TEXT}`,
    version: TOOL.version,
    documentationUrl: `${origin}/`,
    supportedInterfaces: ['1.0', OLDER].map((protocolVersion) => ({ url, protocolBinding: BINDING, protocolVersion })),
    // Where a client of 0.3 looks.
    ...{ url, preferredTransport: BINDING, protocolVersion: `${OLDER}.0` },
    capabilities: { streaming: false, pushNotifications: false },
    defaultInputModes: ['application/json', 'text/plain'],
    defaultOutputModes: ['application/json'],
    skills: TOOLS.map(({ name, title, description, example }) => ({
      id: name,
      name: title,
      description,
      tags: OWN.capabilities,
      examples: [JSON.stringify({ skill: name, ...example })],
    })),
  };
}

/** The skill that a message asks for, with its arguments. */
function callIn({ parts }: Message): JsonObject {
  const contents = parts.flatMap(({ content }) => content ?? []);
  const data: unknown = contents.find(({ $case }) => $case === 'data')?.value;
  const words = contents.flatMap(({ $case, value }) => ($case === 'text' ? value : []));
  return { skill: SEARCH.name, ...(isObject(data) ? data : { q: words.join(' ') }) };
}

/** Every reply is a message. So no task is ever made, and nothing is left for an executor to do. */
const NO_TASKS: AgentExecutor = { execute: async () => {}, cancelTask: async () => {} };

class RegistryAgent extends DefaultRequestHandler {
  constructor(
    private readonly service: Service,
    private readonly visitor: FastifyRequest,
  ) {
    super(AgentCard.fromJSON(cardAt(service.origin)), new InMemoryTaskStore(), NO_TASKS);
  }

  override async sendMessage({ message }: SendMessageRequest): Promise<Message> {
    if (!message?.messageId) throw new RequestMalformedError('A message with a messageId is needed.');
    const { skill, ...input } = callIn(message);
    const tool = TOOLS.find(({ name }) => name === skill);
    if (!tool) throw new RequestMalformedError(`"skill" is one of ${TOOLS.map(({ name }) => name).join(', ')}.`);
    const { data } = await runTool(tool, input, this.service, this.visitor);
    const parts = [{ data, mediaType: 'application/json' }];
    const contextId = message.contextId || randomUUID();
    return Message.fromJSON({ messageId: randomUUID(), contextId, role: 'ROLE_AGENT', parts });
  }
}

async function answer(service: Service, visitor: FastifyRequest): Promise<unknown> {
  const agent = new RegistryAgent(service, visitor);
  const context = new ServerCallContext({ requestedVersion: visitor.headers['a2a-version']?.toString() });
  const isOlder = context.requestedVersion === OLDER;
  try {
    validateVersion(context.requestedVersion, await agent.getAgentCard(), BINDING);
    const transport = new (isOlder ? LegacyJsonRpcTransportHandler : JsonRpcTransportHandler)(agent);
    const reply = await transport.handle(visitor.body as JsonObject, context);
    // The card offers no streams, and the SDK says so when the first event is asked for.
    return Symbol.asyncIterator in reply ? (await reply.next()).value : reply;
  } catch (error) {
    const mapped = isOlder
      ? LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(error)
      : JsonRpcTransportHandler.mapToJSONRPCError(error);
    return { jsonrpc: '2.0', id: member(visitor.body, 'id') ?? null, error: mapped };
  }
}

export function a2aRoutes(app: FastifyInstance, service: Service): void {
  app.get(OWN_PATHS.card, described('Own entries', 'Its A2A card'), async () => cardAt(service.origin));
  app.post(OWN_PATHS.a2a, described('MCP and A2A', 'A2A 1.0 and 0.3 over JSON-RPC'), (visitor) =>
    answer(service, visitor),
  );
}
