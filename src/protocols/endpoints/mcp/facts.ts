import type { LimitName } from '../../../base/limits.js';
import type { Problem } from '../../../model/problems.js';
import type { Fetched } from '../../../observe/fetch.js';
import type { Addressed, Linked } from '../../kit/address.js';
import type { Answer } from '../json-rpc.js';

export const INITIALIZED = 'notifications/initialized';

export interface ToolList {
  tools: unknown[];
  /** Each JSON-RPC message that held some of them. */
  pages: unknown[];
  /** What ended it early: an answer with no list in it, a cursor that came twice, or a limit of ours. */
  listless?: Answer;
  repeatedCursor?: string;
  limit?: LimitName;
}

/** What a server that speaks MCP has told us. */
export interface Conversation {
  /** Where messages went, on the legacy transport. */
  messageUrl?: string;
  greeting?: { method: 'server/discover' | 'initialize'; result: unknown };
  /** In place of a greeting: its refusal, in the terms of 2026-07-28. */
  declined?: { method: string; answer: Answer };
  /** The reply to `notifications/initialized`. */
  notified?: Fetched;
  sessionId?: string;
  /** The reply to the DELETE of the session. */
  ended?: Fetched;
  list?: ToolList;
}

export interface StreamableAttempt {
  initialize: Answer;
  discovery?: Answer;
  conversation?: Conversation;
}

export interface SseAttempt {
  opening: Fetched;
  /** What the stream's "endpoint" event names. */
  messages?: Addressed;
  initialize?: Answer;
  conversation?: Conversation;
}

/** Where RFC 9728 metadata was sought: at the URL that the challenge names, or else at the well-known paths. */
export interface MetadataSearch {
  named?: Linked;
  wellKnown: Linked[];
  declaresOauth: boolean;
}

export interface ServerFact extends Addressed {
  streamable?: StreamableAttempt;
  sse?: SseAttempt;
  /** That of the first transport that worked. */
  conversation?: Conversation;
  /** After a sign-in page: the reply to `initialize` with the final slash of the URL added or taken off. */
  twin?: Fetched;
  metadata?: MetadataSearch;
}

export interface ClaimFact {
  transport?: string;
  transports?: string[];
  /** What stood in the way of the declared transport. */
  obstacle?: Problem;
  declaredTools?: string[];
  servedTools?: string[];
}
