import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import { Agent, fetch as undiciFetch } from 'undici';
import { LIMITS } from '../base/limits.js';
import { hostOf } from '../base/names.js';
import { type AskDns, stoppedFailure } from '../model/exchange.js';
import { firstAddresses, vettedAddresses } from './addresses.js';
import type { SharedSettings } from './audit-transport.js';
import { type Dial, shakeHands } from './tls-connection.js';

/** How to look up an origin that is about to be dialled. It rejects to forbid that. */
export type ResolverFor = (origin: URL) => Promise<AskDns>;

export interface GuardedFetcher {
  /** A `fetch` that adds `headers` to its requests to `origin`, and to no others. */
  fetchWith(origin: string, headers: Record<string, string>): typeof fetch;
  close(): Promise<void>;
}

async function dial(
  origin: URL,
  settings: SharedSettings,
  ask: ResolverFor,
  stopped: AbortSignal,
  typedOrigin?: string,
): Promise<Socket> {
  const { trustStores, proxy, politeness, timeout } = settings;
  const tls = origin.protocol === 'https:' ? 'verified' : 'none';
  if (tls === 'none' && origin.origin !== typedOrigin)
    throw new Error(`${origin.origin} is plain HTTP, which is not followed`);
  if (tls === 'none' && proxy) throw new Error(`${origin.origin} is plain HTTP, which cannot go through --proxy`);
  // A rule for every port is meant for servers that speak TLS.
  const connectRules = settings.connectRules.filter(({ from }) => tls !== 'none' || from.port !== undefined);
  const addresses = await vettedAddresses(origin, { ...settings, connectRules }, await ask(origin));
  let firstError: unknown;
  for (const address of firstAddresses(addresses, LIMITS.addressesTried)) {
    try {
      await politeness.beforeConnecting(address.host);
      stopped.throwIfAborted();
      const way = {
        host: hostOf(origin),
        address,
        protocol: 'http/1.1',
        trustStores,
        proxy,
        timeout,
        stopped,
      } as const;
      const withRoots = (roots: Dial['roots']) => shakeHands({ ...way, roots, tls });
      const first = await withRoots(trustStores.declared);
      const { socket, rejection } = first.rejection?.lacksRoot ? await withRoots(trustStores.machine) : first;
      if (rejection) throw rejection.failure;
      return socket;
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}

/** "fetch failed" would hide that the guard refused the address. */
function withCause(error: unknown): never {
  const cause = error instanceof TypeError && error.cause;
  throw cause instanceof Error ? new TypeError(cause.message, { cause }) : error;
}

/**
 * Fetches for other people's code, and for downloads. Every socket, for a redirect too, is dialled as an audit's is.
 * Only an origin that the user typed may speak plain HTTP.
 */
export function guardedFetcher(
  settings: SharedSettings,
  resolverFor: ResolverFor,
  typedOrigin?: string,
): GuardedFetcher {
  const stopped = new AbortController();
  setMaxListeners(Number.POSITIVE_INFINITY, stopped.signal);
  const agent = new Agent({
    // An event stream may be silent for as long as it likes.
    bodyTimeout: 0,
    connect: ({ protocol, host }, done) =>
      void dial(new URL(`${protocol}//${host}`), settings, resolverFor, stopped.signal, typedOrigin).then(
        (socket) => done(null, socket),
        (error) => done(error, null),
      ),
  });
  return {
    fetchWith(origin, own) {
      // Beneath `fetch`, which would carry any header but Authorization along a redirect to another origin.
      const dispatcher = agent.compose((dispatch) => (request, handler) => {
        const headers = new Headers(request.headers as Record<string, string>);
        headers.set('user-agent', settings.defaultHeaders['user-agent'] ?? '');
        if (new URL(request.origin ?? '').origin === origin)
          for (const [name, value] of Object.entries(own)) headers.set(name, value);
        return dispatch({ ...request, headers: Object.fromEntries(headers) }, handler);
      });
      const send = (url: string | URL, init?: object) => undiciFetch(url, { ...init, dispatcher }).catch(withCause);
      return send as unknown as typeof fetch;
    },
    close() {
      stopped.abort(stoppedFailure());
      return agent.destroy();
    },
  };
}
