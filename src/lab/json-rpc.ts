import { isObject, type JsonObject } from '../base/values.js';
import { parseJson } from '../model/document.js';
import type { LabRequest } from './routes.js';

export type RpcOutcome = { result: unknown } | { error: { code: number; message: string; data?: unknown } };

export function rpcError(code: number, message: string, data?: unknown): RpcOutcome {
  return { error: { code, message, data } };
}

export const UNKNOWN_METHOD = rpcError(-32601, 'Method not found');

export function messageIn({ body }: LabRequest): JsonObject {
  const value = parseJson(body).document?.value;
  return isObject(value) ? value : {};
}

export function responseTo({ id = null }: JsonObject, outcome: RpcOutcome): JsonObject {
  return { jsonrpc: '2.0', id, ...outcome };
}
