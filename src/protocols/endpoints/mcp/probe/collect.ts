import { distinct, textAt } from '../../../../base/values.js';
import type { FactsOf, Subject } from '../../../../engine/facts.js';
import type { Problem } from '../../../../model/problems.js';
import { derivedFrom } from '../../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../../kit/protocol.js';
import { type Group, type Prober, type Surveyed, survey } from '../../prober.js';
import { SIGN_IN_PAGE } from '../../refusals.js';
import { declarersOf, excessIn, factsFrom, publishedIn, type SubjectsOf } from '../../subjects.js';
import type { ServerFact } from '../facts.js';
import type { COLLECTIONS } from '../index.js';
import { isMetadata } from '../rules/authorisation.js';
import { listsTools } from '../rules/conversation.js';
import { isChallenge, mainObstacle, reachesServer, sseObstacle, streamableObstacle } from '../rules/transports.js';
import { seekMetadata } from './metadata.js';
import { greetTwin, tryTransports } from './transports.js';

/** Findings can point into such a value, though it has no line or column. */
const NO_POSITIONS = { document: { locate: () => undefined }, pointer: '' };

async function probe({ url, members }: Group<DeclaredEndpoint>, prober: Prober): Promise<Partial<ServerFact>> {
  const attempts = await tryTransports(url, prober, {
    tools: members.some(({ tools }) => tools?.length),
    sse: members.some(({ transport }) => transport === 'sse'),
  });
  const obstacle = mainObstacle(attempts);
  if (obstacle?.isUnreached) return attempts;
  const twin = obstacle?.problem.reason === SIGN_IN_PAGE ? await greetTwin(url, prober) : undefined;

  const conversation = attempts.streamable.conversation ?? attempts.sse?.conversation;
  const { list, notified } = conversation ?? {};
  const challenge = [obstacle?.fetched, list && (list.listless?.fetched ?? notified)].find(isChallenge);
  const declaresOauth = members.some(({ declaredBy }) => textAt(declaredBy.value, 'auth') === 'oauth2');
  const metadata = challenge && { ...(await seekMetadata(challenge, prober)), declaresOauth };
  return { ...attempts, conversation, twin, metadata };
}

function subjectsOf({ url, members, subject }: Surveyed<DeclaredEndpoint, ServerFact>): SubjectsOf<typeof COLLECTIONS> {
  const server = { ...subject, entries: declarersOf(members) };
  const { streamable, sse, conversation, metadata } = server.value;
  const { greeting, list, sessionId } = conversation ?? {};
  const resultOf = (method: string): Subject[] =>
    greeting?.method === method
      ? [{ label: `${url} ${method}`, value: greeting.result, parent: server, unseen: excessIn(greeting.result) }]
      : [];
  const tools = list?.tools ?? [];
  const isModern = greeting?.method === 'server/discover';
  const listed = tools.map((value, index): Subject => {
    return { label: `${url} tool ${textAt(value, 'name') ?? index}`, value, parent: server, unseen: excessIn(value) };
  });
  const transports =
    conversation && [streamable?.conversation ? 'streamable-http' : [], sse?.conversation ? 'sse' : []].flat();
  const obstacles = new Map<string | undefined, Problem | undefined>();
  if (streamable && reachesServer(server.value) === null) {
    obstacles
      .set('streamable-http', streamableObstacle(streamable)?.problem)
      .set('sse', sse && sseObstacle(sse)?.problem);
  }
  const names = distinct(tools.flatMap((tool) => textAt(tool, 'name') ?? []));
  const servedTools = listsTools(server.value) === null ? names : undefined;
  const resources = publishedIn((metadata?.named ?? metadata?.wellKnown.find(isMetadata))?.fetched, server);
  return {
    mcpServers: [server],
    mcpTransports: transports ? [derivedFrom(server, { transports })] : [],
    mcpSessions: sessionId === undefined ? [] : [derivedFrom(server, { sessionId })],
    mcpDiscoveries: resultOf('server/discover'),
    mcpInitializations: resultOf('initialize'),
    mcpTools: listed,
    mcpHandshakeTools: isModern
      ? []
      : listed.map((tool) => ({ ...derivedFrom(tool, tool.value), source: NO_POSITIONS, unseen: tool.unseen })),
    mcpToolPages: (list?.pages ?? []).map((reply, index) => ({
      label: `${url} tools/list, page ${index + 1}`,
      value: { isModern, reply },
      parent: server,
    })),
    mcpClaims: members.map(({ declaredBy: { label, source, entries }, transport, tools: declared }) => {
      const declaredTools = declared?.length ? declared : undefined;
      const value = { transport, transports, obstacle: obstacles.get(transport), declaredTools, servedTools };
      return { label, source, entries, parent: server, value };
    }),
    mcpResources: resources,
    mcpResourceNames: resources.map((one) => derivedFrom(one, { resource: textAt(one.value, 'resource'), url })),
  };
}

export async function collectMcp(
  context: Collecting,
  endpoints: DeclaredEndpoint[],
): Promise<FactsOf<typeof COLLECTIONS>> {
  const { probed, gap } = await survey(context, endpoints, { kind: 'mcp', probe });
  return factsFrom(probed.map(subjectsOf), 'mcpServers', gap);
}
