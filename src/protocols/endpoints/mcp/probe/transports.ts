import { about, fault, type Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { type Answer, describeAnswer } from '../json-rpc.js';
import type { Prober } from '../prober.js';
import { guarded, NEEDS_AUTHORISATION, refusalIn, SIGN_IN_PAGE, turnedAway, unreached } from '../refusals.js';
import { modernChannel, nameOn, openLegacyStream, StreamableChannel } from './channels.js';
import { type Conversation, converse, declined, discover, endSession, greet } from './handshake.js';
import { invitesDiscovery } from './revisions.js';

export interface Wanted {
  tools: boolean;
  /** An entry declares the legacy transport, so it is tried even when the current one works. */
  sse: boolean;
}

/** How one transport fared. */
export interface Trial {
  conversation?: Conversation;
  /** Why nothing can be said, or why no client would get through. */
  problem?: Problem;
  /** Whether `problem` arose before the application was reached. */
  isUnreached?: boolean;
  /** The reply that tells most. */
  answer: Answer;
  /** The reply to `server/discover`, when that was no better. */
  discovery?: Answer;
}

export interface Trials {
  streamable: Trial;
  sse?: Trial;
}

function failed(answer: Answer): Trial {
  const blocked = unreached(answer.fetched);
  return { answer, problem: blocked ?? guarded(answer.fetched, 'MCP'), isUnreached: blocked !== undefined };
}

async function tryStreamable(url: string, prober: Prober, wanted: Wanted): Promise<Trial> {
  const channel = new StreamableChannel(prober, url);
  const answer = await greet(channel);
  const modern = invitesDiscovery(answer) ? await discover(modernChannel(prober, url), wanted.tools) : undefined;
  if (modern?.conversation) return modern;

  const conversation = await converse(channel, answer, wanted.tools);
  if (conversation) {
    const { sessionId } = channel;
    const ended = sessionId ? await endSession(channel, sessionId) : undefined;
    return { answer, conversation: { ...conversation, sessionId, ended } };
  }
  const second = modern && failed(modern.answer);
  if (second?.problem) return second;
  const unshared = modern ? declined('server/discover', modern.answer) : declined('initialize', answer);
  return unshared ? { answer, conversation: unshared } : { ...failed(answer), discovery: modern?.answer };
}

/** A server that is mounted under a prefix, or stands behind a proxy that strips one, often leaves it out. */
function prefixHint(streamUrl: string, messageUrl = streamUrl): string {
  const prefix = new URL('.', streamUrl).pathname;
  return new URL(messageUrl).pathname.startsWith(prefix) ? '' : `; its path lacks the stream's prefix, ${prefix}`;
}

async function trySse(url: string, prober: Prober, wantsTools: boolean): Promise<Trial> {
  const { opening, channel, problem } = await openLegacyStream(prober, url);
  if (problem) return { answer: { fetched: opening }, problem };
  if (!channel) return failed({ fetched: opening });
  const answer = await greet(channel);
  const conversation = await converse(channel, answer, wantsTools);
  if (conversation) return { answer, conversation };
  const name = nameOn(channel, 'initialize');
  const refusal = refusalIn(answer.fetched, 'MCP');
  const hint = answer.fetched.response?.status === 404 ? prefixHint(opening.finalUrl, channel.messageUrl) : '';
  const cause = refusal ? about(name, refusal) : fault('not-mcp', `${name} gets ${describeAnswer(answer)}${hint}`);
  return { answer, problem: about('a legacy SSE stream opens, but no session does', cause) };
}

/**
 * A Streamable HTTP server may answer GET with a stream that stays silent, which looks like a slow legacy server. Only
 * the former reads the version header, and it must refuse a version that does not exist.
 */
async function getIsStreamable(url: string, prober: Prober): Promise<boolean> {
  const headers = { accept: 'text/event-stream', 'mcp-protocol-version': '1970-01-01' };
  return (await prober.send(url, { headers, until: {} })).response?.status === 400;
}

/** Streamable HTTP first, as clients try it. */
export async function tryTransports(url: string, prober: Prober, wanted: Wanted): Promise<Trials> {
  const streamable = await tryStreamable(url, prober, wanted);
  const isSettled = streamable.conversation ?? streamable.problem;
  if (isSettled && !wanted.sse) return { streamable };
  const sse = await trySse(url, prober, wanted.tools && !streamable.conversation);
  const isSilent = streamable.conversation && sse.problem?.reason === 'timeout';
  return { streamable, sse: isSilent && (await getIsStreamable(url, prober)) ? { answer: sse.answer } : sse };
}

/** Sign-in middleware often guards one spelling of a path, and the MCP server the other. */
async function slashHint(url: string, prober: Prober): Promise<string> {
  const twin = new URL(url);
  twin.pathname = twin.pathname.endsWith('/') ? twin.pathname.slice(0, -1) : `${twin.pathname}/`;
  if (twin.href === url) return '';
  const { fetched } = await greet(new StreamableChannel(prober, twin.href));
  const guard = guarded(fetched, 'MCP');
  return guard?.reason === NEEDS_AUTHORISATION ? `. ${twin.href} may be meant, which ${guard.message}` : '';
}

/** The trial that best explains why no transport worked, with its problem filled in. */
export async function explain(url: string, prober: Prober, { streamable, sse }: Trials): Promise<Trial> {
  const { answer, discovery } = streamable;
  const redirect = turnedAway(answer.fetched);
  // A redirected GET may well end on a silent stream. The redirect is the cause.
  const isRedirected = redirect?.outcome === 'fail' && sse?.problem?.outcome !== 'fail';
  const trial = streamable.problem || isRedirected || !sse?.problem ? streamable : sse;
  const get = sse && turnedAway(sse.answer.fetched);
  const second = discovery ? `, server/discover gets ${describeAnswer(discovery)}` : '';
  const message = `this does not speak MCP: initialize gets ${describeAnswer(answer)}${second}, and GET opens no legacy SSE stream`;
  const problem = trial.problem ?? redirect ?? get ?? fault('not-mcp', message);
  const hint = problem.reason === SIGN_IN_PAGE ? await slashHint(url, prober) : '';
  return { ...trial, problem: { ...problem, message: problem.message + hint } };
}

/** The reply that asked for authorisation, at the opening or later. */
export function challengeIn(...replies: (Fetched | undefined)[]): Fetched | undefined {
  return replies.find((fetched) => fetched && guarded(fetched, 'MCP')?.reason === NEEDS_AUTHORISATION);
}
