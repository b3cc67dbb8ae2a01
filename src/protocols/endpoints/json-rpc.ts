import { quote } from '../../base/secrets.js';
import { isObject, member } from '../../base/values.js';
import { parseJson } from '../../model/document.js';
import type { Fetched } from '../../observe/fetch.js';
import { describeReply, saying } from './said.js';

export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;

export interface RpcError {
  code: number;
  message: unknown;
  data: unknown;
  /** False when the server turned the request away before it read the id. */
  hasOurId: boolean;
}

/** A reply, read as JSON-RPC 2.0. It has neither `result` nor `error` when it is no answer to the request. */
export interface Answer {
  fetched: Fetched;
  result?: unknown;
  error?: RpcError;
}

export function rpcBody(method: string, params?: object, id?: number): string {
  return JSON.stringify({ jsonrpc: '2.0', id, method, params });
}

/** The JSON in a reply of any status, or in the event that ended the wait. */
export function jsonIn({ events, document, response }: Fetched): unknown {
  const body = events ? Buffer.from(events.at(-1)?.data ?? '') : response?.body;
  return (document ?? (body && parseJson(body).document))?.value;
}

export function answerTo(id: number, fetched: Fetched): Answer {
  const message = jsonIn(fetched);
  if (!isObject(message) || message.jsonrpc !== '2.0') return { fetched };
  const hasOurId = message.id === id;
  const { error } = message;
  if (isObject(error) && typeof error.code === 'number') {
    return { fetched, error: { code: error.code, message: error.message, data: error.data, hasOurId } };
  }
  return hasOurId && !fetched.problem ? { fetched, result: member(message, 'result') } : { fetched };
}

/** What came back, to follow "gets" in a finding. */
export function describeAnswer({ fetched, result, error }: Answer): string {
  if (error) return `the JSON-RPC error ${error.code}, ${quote(error.message)}`;
  if (result !== undefined) return `the result ${quote(result)}`;
  const { response, events, problem } = fetched;
  if (response?.status !== 200) return describeReply(fetched);
  if (events) return 'an event stream that ends without the answer';
  if (problem?.reason === 'html-page') return 'an HTML page, probably a catch-all route';
  return problem
    ? `a body that is not JSON${saying(fetched)}`
    : `JSON that is no answer to it: ${quote(jsonIn(fetched))}`;
}
