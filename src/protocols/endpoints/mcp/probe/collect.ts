import { distinct, textAt } from '../../../base/values.js';
import type { Facts, Staged, Subject } from '../../../engine/facts.js';
import type { Problem } from '../../../model/problems.js';
import { derivedFrom } from '../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../kit/protocol.js';
import { excessIn, type Group, type Probed, type Prober, survey } from '../prober.js';
import { declarersOf, factsFrom, publishedIn } from '../subjects.js';
import { findMetadata, type Metadata } from './authorisation.js';
import type { Conversation } from './handshake.js';
import { challengeIn, explain, tryTransports } from './probe.js';

interface Seen extends Staged {
  conversation?: Conversation;
  transports?: string[];
  /** For each transport that could not be told to work or not: why. */
  undecided?: Record<string, Problem | undefined>;
  metadata?: Metadata;
}

/** Findings can point into such a value, though it has no line or column. */
const NO_POSITIONS = { document: { locate: () => undefined }, pointer: '' };

async function probe({ url, members }: Group<DeclaredEndpoint>, prober: Prober): Promise<Seen> {
  const address = prober.addressProblem(url);
  if (address) return { stages: { address } };
  const { streamable, sse } = await tryTransports(url, prober, {
    tools: members.some(({ tools }) => tools?.length),
    sse: members.some(({ transport }) => transport === 'sse'),
  });
  const conversation = streamable.conversation ?? sse?.conversation;
  const failure = conversation ? undefined : await explain(url, prober, { streamable, sse });
  if (failure?.isUnreached) return { stages: { address: null, connection: failure.problem } };

  const challenge = challengeIn(failure?.answer.fetched, conversation?.listing?.refusal);
  const declaresOauth = members.some(({ declaredBy }) => textAt(declaredBy.value, 'auth') === 'oauth2');
  const metadata = challenge && (await findMetadata(challenge, declaresOauth, prober));
  const { initialized, ended, listing } = conversation ?? {};
  return {
    stages: {
      address: null,
      connection: null,
      protocol: failure?.problem ?? null,
      initialized,
      ended,
      tools: listing && (listing.problem ?? null),
      metadata: metadata?.fetched ? null : metadata?.problem,
    },
    conversation,
    transports:
      conversation && [streamable.conversation ? 'streamable-http' : [], sse?.conversation ? 'sse' : []].flat(),
    undecided: { 'streamable-http': streamable.problem, sse: sse?.problem },
    metadata,
  };
}

/** What an entry says of a server, beside what the server does. */
function claimOf(
  { declaredBy, transport, tools = [] }: DeclaredEndpoint,
  server: Subject,
  seen: Seen,
  served: string[],
): Subject {
  const listing = seen.conversation?.listing;
  const declaredTools = tools.length > 0 ? tools : undefined;
  const value = {
    transport,
    transports: seen.transports,
    obstacle: transport === 'sse' || transport === 'streamable-http' ? seen.undecided?.[transport] : undefined,
    declaredTools,
    servedTools: listing && !listing.problem ? served : undefined,
  };
  return { label: declaredBy.label, source: declaredBy.source, entries: declaredBy.entries, parent: server, value };
}

function subjectsOf({ url, members, seen, evidence }: Probed<DeclaredEndpoint, Seen>): Record<string, Subject[]> {
  const { stages, conversation = {}, transports, metadata } = seen;
  const { greeting, listing, sessionId } = conversation;
  const server: Subject = { label: url, value: { url, stages }, evidence, entries: declarersOf(members) };
  const resultOf = (method: string): Subject[] =>
    greeting?.method === method
      ? [{ label: `${url} ${method}`, value: greeting.result, parent: server, unseen: excessIn(greeting.result) }]
      : [];
  const tools = listing?.tools ?? [];
  const isModern = greeting?.method === 'server/discover';
  const listed = tools.map((value, index): Subject => {
    return { label: `${url} tool ${textAt(value, 'name') ?? index}`, value, parent: server, unseen: excessIn(value) };
  });
  const served = distinct(tools.flatMap((tool) => textAt(tool, 'name') ?? []));
  const resources = publishedIn(metadata?.fetched, server);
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
    mcpToolPages: (listing?.pages ?? []).map((reply, index) => ({
      label: `${url} tools/list, page ${index + 1}`,
      value: { isModern, reply },
      parent: server,
    })),
    mcpClaims: members.map((member) => claimOf(member, server, seen, served)),
    mcpResources: resources,
    mcpResourceNames: resources.map((subject) =>
      derivedFrom(subject, { resource: textAt(subject.value, 'resource'), url }),
    ),
  };
}

export async function collectMcp(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts> {
  const { probed, gap } = await survey(context, endpoints, { kind: 'mcp', probe });
  return factsFrom(probed.map(subjectsOf), { mcpServers: gap });
}
