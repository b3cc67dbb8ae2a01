import { member, textAt } from '../../../base/values.js';
import { about, fault, type Problem, unobserved } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import { type Answer, describeAnswer } from '../json-rpc.js';
import { refusalIn } from '../refusals.js';
import { describeReply } from '../said.js';
import {
  type Channel,
  CLIENT_INFO,
  HANDSHAKE_VERSIONS,
  isSuccess,
  nameOn,
  type SessionChannel,
  type StreamableChannel,
} from './channels.js';
import { isModernError, versionsOffered } from './revisions.js';
import { type Listing, listTools } from './tools.js';

/** What a server that speaks MCP has told us. */
export interface Conversation {
  greeting?: { method: 'server/discover' | 'initialize'; result: unknown };
  /** How `notifications/initialized` was taken. */
  initialized?: Problem | null;
  sessionId?: string;
  /** How the DELETE of the session was taken. */
  ended?: Problem | null;
  listing?: Listing;
}

/** The answer to an opening request, and what followed if it was MCP's. */
export interface Attempt {
  answer: Answer;
  conversation?: Conversation;
}

const INITIALIZED = 'notifications/initialized';

const offersTools = (greeting: unknown): boolean => member(greeting, 'capabilities', 'tools') !== undefined;

async function toolsOf(channel: Channel, greeting: unknown, wantsTools: boolean): Promise<Listing | undefined> {
  return wantsTools || offersTools(greeting) ? listTools(channel, offersTools(greeting)) : undefined;
}

export async function discover(channel: Channel, wantsTools: boolean): Promise<Attempt> {
  const answer = await channel.request('server/discover');
  const { result } = answer;
  if (!Array.isArray(member(result, 'supportedVersions'))) return { answer };
  const listing = await toolsOf(channel, result, wantsTools);
  return { answer, conversation: { greeting: { method: 'server/discover', result }, listing } };
}

/** A server that turns a request down in the terms of 2026-07-28 speaks MCP, though not with us. */
export function declined(method: string, answer: Answer): Conversation | undefined {
  if (!isModernError(answer)) return undefined;
  const message = `the tools could not be asked for: ${method} gets ${describeAnswer(answer)}`;
  return { listing: { tools: [], pages: [], problem: unobserved('no-common-version', message) } };
}

/** Sends `initialize`, and once more if the refusal names another revision that has it. */
export async function greet(channel: SessionChannel): Promise<Answer> {
  const ask = (protocolVersion: string): Promise<Answer> =>
    channel.request('initialize', { protocolVersion, capabilities: {}, clientInfo: CLIENT_INFO });
  const [newest, ...older] = HANDSHAKE_VERSIONS;
  const first = await ask(newest);
  const other = older.find((version) => versionsOffered(first).includes(version));
  const answer = other ? await ask(other) : first;
  channel.adopt(textAt(answer.result, 'protocolVersion') ?? '', answer.fetched);
  return answer;
}

function notAccepted(name: string, fetched: Fetched): Problem {
  const refusal = refusalIn(fetched, 'MCP');
  const details = { found: `status ${fetched.response?.status}`, expected: 'status 202' };
  return refusal ? about(name, refusal) : fault('not-accepted', `${name} gets ${describeReply(fetched)}`, details);
}

const HANDSHAKE_UNFINISHED = unobserved(
  'handshake-unfinished',
  `the tools were not asked for, as the server did not take ${INITIALIZED}`,
);

/** What follows the answer to `initialize`, if that was MCP's. */
export async function converse(
  channel: SessionChannel,
  { result }: Answer,
  wantsTools: boolean,
): Promise<Conversation | undefined> {
  if (textAt(result, 'protocolVersion') === undefined) return undefined;
  const fetched = await channel.notify(INITIALIZED);
  const isTaken = isSuccess(fetched);
  // The legacy transport names no status.
  const isProper = channel.messageUrl ? isTaken : fetched.response?.status === 202;
  const initialized = isProper ? null : notAccepted(nameOn(channel, INITIALIZED), fetched);
  const greeting = { method: 'initialize', result } as const;
  if (isTaken) return { greeting, initialized, listing: await toolsOf(channel, result, wantsTools) };
  // A request before the handshake is complete raises an error that older Python servers do not survive.
  const unasked = { tools: [], pages: [], problem: HANDSHAKE_UNFINISHED, refusal: fetched };
  return { greeting, initialized, listing: wantsTools || offersTools(result) ? unasked : undefined };
}

/** A server may forbid clients to end sessions (405), or have dropped this one already (404). */
export async function endSession(channel: StreamableChannel, sessionId: string): Promise<Problem | null> {
  const fetched = await channel.end(sessionId);
  const status = fetched.response?.status;
  if (isSuccess(fetched) || status === 404 || status === 405) return null;
  const refusal = refusalIn(fetched, 'MCP');
  const details = { found: `status ${status}`, expected: 'success, or status 405' };
  return refusal
    ? about('DELETE', refusal)
    : fault('not-ended', `the DELETE of our session gets ${describeReply(fetched)}`, details);
}
