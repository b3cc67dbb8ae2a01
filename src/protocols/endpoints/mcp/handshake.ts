import { about, fault, type Problem, unobserved } from '../../../observe/problems.js';
import { member, textAt, textsAt } from '../../../values.js';
import { type Answer, describeAnswer } from '../json-rpc.js';
import { refusalIn } from '../refusals.js';
import {
  type Channel,
  CLIENT_INFO,
  HANDSHAKE_VERSIONS,
  isSuccess,
  type SessionChannel,
  type StreamableChannel,
} from './channels.js';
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

/** Header mismatch, missing capability and unsupported version. No earlier revision has these codes. */
const MODERN_ERRORS = [-32020, -32021, -32022];

async function toolsOf(channel: Channel, greeting: unknown, wantsTools: boolean): Promise<Listing | undefined> {
  const offersTools = member(greeting, 'capabilities', 'tools') !== undefined;
  return offersTools || wantsTools ? listTools(channel, offersTools) : undefined;
}

export async function discover(channel: Channel, wantsTools: boolean): Promise<Attempt> {
  const answer = await channel.request('server/discover');
  const { result } = answer;
  if (!Array.isArray(member(result, 'supportedVersions'))) return { answer };
  const listing = await toolsOf(channel, result, wantsTools);
  return { answer, conversation: { greeting: { method: 'server/discover', result }, listing } };
}

/** A server that turns `server/discover` down in MCP's own terms speaks MCP, though not with us. */
export function declinedDiscovery(answer: Answer): Conversation | undefined {
  if (!answer.error || !MODERN_ERRORS.includes(answer.error.code)) return undefined;
  const message = `the tools could not be asked for: server/discover gets ${describeAnswer(answer)}`;
  return { listing: { tools: [], problem: unobserved('no-common-version', message) } };
}

async function greet(channel: Channel, protocolVersion: string): Promise<Answer> {
  const ask = (version: string): Promise<Answer> =>
    channel.request('initialize', { protocolVersion: version, capabilities: {}, clientInfo: CLIENT_INFO });
  const answer = await ask(protocolVersion);
  const supported = textsAt(answer.error?.data, 'supported');
  const other = HANDSHAKE_VERSIONS.find((version) => version !== protocolVersion && supported.includes(version));
  return other ? ask(other) : answer;
}

async function confirm(channel: SessionChannel, mustBe202: boolean): Promise<Problem | null> {
  const method = 'notifications/initialized';
  const fetched = await channel.notify(method);
  const status = fetched.response?.status;
  if (mustBe202 ? status === 202 : isSuccess(fetched)) return null;
  const refusal = refusalIn(fetched, 'MCP');
  const details = { found: `status ${status}`, expected: 'status 202' };
  return refusal ? about(method, refusal) : fault('not-accepted', `${method} gets status ${status}`, details);
}

export async function initialize(
  channel: SessionChannel,
  transport: 'streamable-http' | 'sse',
  wantsTools: boolean,
): Promise<Attempt> {
  const answer = await greet(channel, HANDSHAKE_VERSIONS[0]);
  const { result, fetched } = answer;
  const version = textAt(result, 'protocolVersion');
  channel.adopt(version ?? '', fetched);
  if (version === undefined) return { answer };
  const initialized = await confirm(channel, transport === 'streamable-http');
  const listing = await toolsOf(channel, result, wantsTools);
  return { answer, conversation: { greeting: { method: 'initialize', result }, initialized, listing } };
}

/** A server may forbid clients to end sessions (405), or have dropped this one already (404). */
export async function endSession(channel: StreamableChannel): Promise<Problem | null> {
  const fetched = await channel.end();
  const status = fetched.response?.status;
  if (isSuccess(fetched) || status === 404 || status === 405) return null;
  const refusal = refusalIn(fetched, 'MCP');
  const details = { found: `status ${status}`, expected: 'success, or status 405' };
  return refusal
    ? about('DELETE', refusal)
    : fault('not-ended', `the DELETE of our session gets status ${status}`, details);
}
