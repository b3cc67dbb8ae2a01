import { member, textAt } from '../../base/values.js';
import { messageIn, responseTo, rpcError, UNKNOWN_METHOD } from '../json-rpc.js';
import type { LabRequest } from '../routes.js';
import type { Reply } from '../scenario.js';
import type { Site } from '../site.js';

interface A2aSettings {
  /** Default: `['1.0']`. */
  versions?: string[];
  /** Requests must name it. */
  tenant?: string;
}

const versionOf = ({ headers }: LabRequest): string => String(headers['a2a-version'] ?? '0.3');

function answerRpc(request: LabRequest, { versions = ['1.0'], tenant }: A2aSettings): Reply | undefined {
  // Only MCP clients accept both. An MCP server may share the URL.
  if (request.headers.accept?.includes('application/json, text/event-stream')) return undefined;
  const message = messageIn(request);
  // A server from before 1.0 knows nothing of the version header.
  const version = versions.includes('1.0') ? versionOf(request) : '0.3';
  let outcome = rpcError(-32001, 'Task not found');
  if (!versions.includes(version)) outcome = rpcError(-32009, 'Version not supported');
  else if (message.method !== (version === '0.3' ? 'tasks/get' : 'GetTask')) outcome = UNKNOWN_METHOD;
  else if (!textAt(message, 'params', 'id') || member(message, 'params', 'tenant') !== tenant)
    outcome = rpcError(-32602, 'Invalid params');
  return { json: responseTo(message, outcome) };
}

function restError(code: number, status: string, reason: string): Reply {
  const details = [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason, domain: 'a2a-protocol.org' }];
  return { status: code, json: { error: { code, status, message: reason, details } } };
}

/** At each route key, an agent that has no tasks, over both JSON-RPC and HTTP+JSON. Its card is an ordinary route. */
export function a2aServer(servers: Record<string, A2aSettings>, site: Site): void {
  for (const [key, settings] of Object.entries(servers)) {
    const { versions = ['1.0'], tenant } = settings;
    site.handle(`POST ${key}`, (request) => answerRpc(request, settings));
    for (const version of versions) {
      const prefix = version === '0.3' ? '/v1' : tenant ? `/${tenant}` : '';
      site.handle(`GET ${key}${prefix}/tasks/*`, (request) =>
        versionOf(request) === version
          ? restError(404, 'NOT_FOUND', 'TASK_NOT_FOUND')
          : restError(400, 'FAILED_PRECONDITION', 'VERSION_NOT_SUPPORTED'),
      );
    }
  }
}
