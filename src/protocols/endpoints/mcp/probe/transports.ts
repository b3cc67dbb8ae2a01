import { parseUrl } from '../../../../base/names.js';
import type { Fetched } from '../../../../observe/fetch.js';
import type { Prober } from '../../prober.js';
import type { SseAttempt, StreamableAttempt } from '../facts.js';
import { messageUrlProblem, obstacleAt, sseObstacle, streamableObstacle } from '../rules/transports.js';
import { legacyChannel, modernChannel, StreamableChannel } from './channels.js';
import { afterDiscovery, afterInitialize, greet } from './conversation.js';
import { invitesDiscovery, isModernError } from './revisions.js';

async function tryStreamable(url: string, prober: Prober, wantsTools: boolean): Promise<StreamableAttempt> {
  const [channel, modern] = [new StreamableChannel(prober, url), modernChannel(prober, url)];
  const initialize = await greet(channel);
  const discovery = invitesDiscovery(initialize) ? await modern.request('server/discover') : undefined;
  const seen = { initialize, discovery };
  const discovered = discovery && (await afterDiscovery(modern, discovery, wantsTools));
  if (discovered) return { ...seen, conversation: discovered };
  const session = await afterInitialize(channel, initialize, wantsTools);
  if (session)
    return { ...seen, conversation: { ...session, sessionId: channel.sessionId, ended: await channel.end() } };

  // A server that turns a request down in the terms of 2026-07-28 speaks MCP, though not with us.
  const declined = { method: discovery ? 'server/discover' : 'initialize', answer: discovery ?? initialize };
  const speaks = isModernError(declined.answer) && !(discovery && obstacleAt(discovery.fetched));
  return speaks ? { ...seen, conversation: { declined } } : seen;
}

/** A GET opens a stream, whose first event says where to POST. */
async function trySse(url: string, prober: Prober, wantsTools: boolean): Promise<SseAttempt> {
  const stream = await prober.hold(url, { headers: { accept: 'text/event-stream' }, until: {} });
  const { opening } = stream;
  const [first] = opening.events ?? [];
  if (first?.type !== 'endpoint') return { opening };
  const messages = prober.addressed(parseUrl(first.data, opening.finalUrl)?.href ?? first.data);
  if (messageUrlProblem(messages, opening)) return { opening, messages };
  const channel = legacyChannel(prober, messages.url, stream);
  const initialize = await greet(channel);
  const session = await afterInitialize(channel, initialize, wantsTools);
  return { opening, messages, initialize, conversation: session && { ...session, messageUrl: messages.url } };
}

/**
 * A Streamable HTTP server may answer GET with a stream that stays silent, which looks like a slow legacy server. Only
 * the former reads the version header, and it must refuse a version that does not exist.
 */
async function getIsStreamable(url: string, prober: Prober): Promise<boolean> {
  const headers = { accept: 'text/event-stream', 'mcp-protocol-version': '1970-01-01' };
  return (await prober.send(url, { headers, until: {} })).response?.status === 400;
}

/** Streamable HTTP first, as clients try it. The legacy transport is tried when that fails, or when it is wanted. */
export async function tryTransports(
  url: string,
  prober: Prober,
  wanted: { tools: boolean; sse: boolean },
): Promise<{ streamable: StreamableAttempt; sse?: SseAttempt }> {
  const streamable = await tryStreamable(url, prober, wanted.tools);
  const isSettled = streamable.conversation ?? streamableObstacle(streamable);
  if (isSettled && !wanted.sse) return { streamable };
  const sse = await trySse(url, prober, wanted.tools && !streamable.conversation);
  const isSilent = streamable.conversation && sseObstacle(sse)?.problem.reason === 'timeout';
  return isSilent && (await getIsStreamable(url, prober)) ? { streamable } : { streamable, sse };
}

/** Sign-in middleware often guards one spelling of a path, and the MCP server the other. */
export async function greetTwin(url: string, prober: Prober): Promise<Fetched | undefined> {
  const twin = new URL(url);
  twin.pathname = twin.pathname.endsWith('/') ? twin.pathname.slice(0, -1) : `${twin.pathname}/`;
  return twin.href === url ? undefined : (await greet(new StreamableChannel(prober, twin.href))).fetched;
}
