import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { TOOL } from '../base/package.js';
import { MODERN_VERSION } from '../protocols/endpoints/mcp/probe/channels.js';
import type { Connecting } from './connect.js';

/** The statuses by which a server of the older transport answers a POST to its stream, as MCP lists them. */
const NOT_STREAMABLE = [400, 404, 405];

async function over(transport: Transport, signal: AbortSignal, mode: 'legacy' | 'auto' = 'legacy'): Promise<Client> {
  signal.throwIfAborted();
  const client = new Client(TOOL, { versionNegotiation: { mode } });
  const abandon = (): void => void transport.close();
  signal.addEventListener('abort', abandon);
  try {
    await client.connect(transport, { signal });
    return client;
  } catch (error) {
    abandon();
    throw error;
  } finally {
    signal.removeEventListener('abort', abandon);
  }
}

/**
 * It opens with `initialize`, as the probes do. The SDK's own negotiation opens with `server/discover`, which takes some
 * servers down (CVE-2025-53366), so that waits for a refusal that names the revision which has it.
 */
export function connectMcp({ endpoint, fetch, signal }: Connecting): Promise<Client> {
  const url = new URL(endpoint.url);
  const streamable = (): Transport => new StreamableHTTPClientTransport(url, { fetch });
  const overSse = (): Promise<Client> => over(new SSEClientTransport(url, { fetch }), signal);
  if (endpoint.transport === 'sse') return overSse();
  return over(streamable(), signal).catch((error) => {
    if (JSON.stringify(error?.data ?? '').includes(MODERN_VERSION)) return over(streamable(), signal, 'auto');
    if (endpoint.transport !== undefined || !NOT_STREAMABLE.includes(error?.status)) throw error;
    return overSse().catch(() => Promise.reject(error));
  });
}
