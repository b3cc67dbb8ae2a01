import { quote } from '../../../../base/secrets.js';
import type { Ruling } from '../../../../engine/facts.js';
import { unshown } from '../../../../model/preview.js';
import { about, fault, type Problem } from '../../../../model/problems.js';
import type { Fetched } from '../../../../observe/fetch.js';
import { type Addressed, publicAddress } from '../../../kit/address.js';
import { describeAnswer } from '../../json-rpc.js';
import { guarded, NEEDS_AUTHORISATION, refusedOr, turnedAway, unreached } from '../../refusals.js';
import type { ClaimFact, ServerFact, SseAttempt, StreamableAttempt } from '../facts.js';
import { nameOf } from './conversation.js';

/** Why nothing can be said of a transport, or why no client would get through, and the reply that shows it. */
interface Obstacle {
  problem: Problem;
  fetched: Fetched;
  /** It arose before the application was reached. */
  isUnreached?: boolean;
}

export function obstacleAt(fetched: Fetched): Obstacle | undefined {
  const blocked = unreached(fetched);
  const problem = blocked ?? guarded(fetched, 'MCP');
  return problem && { problem, fetched, isUnreached: blocked !== undefined };
}

export function isChallenge(fetched: Fetched | undefined): boolean {
  return !!fetched && guarded(fetched, 'MCP')?.reason === NEEDS_AUTHORISATION;
}

export function streamableObstacle({ initialize, discovery, conversation }: StreamableAttempt): Obstacle | undefined {
  return conversation ? undefined : ((discovery && obstacleAt(discovery.fetched)) ?? obstacleAt(initialize.fetched));
}

export function messageUrlProblem(messages: Addressed, opening: Fetched): Problem | undefined {
  const unusable = publicAddress(messages);
  if (unusable) return about('the "endpoint" event', unusable);
  if (new URL(messages.url).origin === new URL(opening.finalUrl).origin) return undefined;
  const message = 'the "endpoint" event names another origin, which the official client refuses';
  return fault('other-origin', message, { found: quote(messages.url) });
}

/** A server that is mounted under a prefix, or stands behind a proxy that strips one, often leaves it out. */
function prefixHint(streamUrl: string, messageUrl: string): string {
  const prefix = new URL('.', streamUrl).pathname;
  return new URL(messageUrl).pathname.startsWith(prefix) ? '' : `; its path lacks the stream's prefix, ${prefix}`;
}

export function sseObstacle({ opening, messages, initialize, conversation }: SseAttempt): Obstacle | undefined {
  if (!messages) return obstacleAt(opening);
  const unusable = messageUrlProblem(messages, opening);
  if (unusable) return { problem: unusable, fetched: opening };
  if (conversation || !initialize) return undefined;
  const { fetched } = initialize;
  const name = nameOf('initialize', messages.url);
  const hint = fetched.response?.status === 404 ? prefixHint(opening.finalUrl, messages.url) : '';
  const cause = refusedOr(fault('not-mcp', `${name} gets ${describeAnswer(initialize)}${hint}`), name, fetched);
  return { problem: about('a legacy SSE stream opens, but no session does', cause), fetched };
}

/** The obstacle that best explains why no transport worked. */
export function mainObstacle({ streamable, sse }: Partial<ServerFact>): Obstacle | undefined {
  if (!streamable || streamable.conversation || sse?.conversation) return undefined;
  const legacy = sse && sseObstacle(sse);
  // A redirected GET may well end on a silent stream. The redirect is the cause.
  const isRedirected =
    turnedAway(streamable.initialize.fetched)?.outcome === 'fail' && legacy?.problem.outcome !== 'fail';
  return streamableObstacle(streamable) ?? (isRedirected ? undefined : legacy);
}

export function reachesServer(server: ServerFact): Ruling {
  const obstacle = mainObstacle(server);
  return server.streamable && (obstacle?.isUnreached ? obstacle.problem : null);
}

export function reachesOverTls(server: ServerFact): Ruling {
  const ruling = reachesServer(server);
  return ruling === null && server.streamable?.initialize.fetched.source ? unshown('tls') : ruling;
}

export function speaksMcp(server: ServerFact): Ruling {
  const { streamable, sse, conversation, twin } = server;
  if (conversation) return null;
  const obstacle = mainObstacle(server);
  if (!streamable || obstacle?.isUnreached) return undefined;
  const hint = twin && isChallenge(twin) ? `. ${twin.url} may be meant, which ${guarded(twin, 'MCP')?.message}` : '';
  if (obstacle) return { ...obstacle.problem, message: obstacle.problem.message + hint };
  const { initialize, discovery } = streamable;
  const second = discovery ? `, server/discover gets ${describeAnswer(discovery)}` : '';
  const message = `this does not speak MCP: initialize gets ${describeAnswer(initialize)}${second}, and GET opens no legacy SSE stream`;
  return turnedAway(initialize.fetched) ?? (sse && turnedAway(sse.opening)) ?? fault('not-mcp', message);
}

export function transportSpoken({ transport, transports, obstacle }: ClaimFact): Ruling {
  if (!transports || (transport !== 'sse' && transport !== 'streamable-http')) return undefined;
  if (transports.includes(transport)) return null;
  const message = `the entry declares ${transport}, but the server speaks ${transports.join()}`;
  if (obstacle?.outcome === 'inconclusive') return about(`${message}; ${transport} is undecided`, obstacle);
  const details = { pointer: '/transport', found: quote(transport), expected: quote(transports[0]) };
  return fault('wrong-transport', obstacle ? `${message}; ${obstacle.message}` : message, details);
}
