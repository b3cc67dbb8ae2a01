import { UsageError } from '../../base/errors.js';
import { parseUrl, parseWebUrl } from '../../base/names.js';
import type { Failure, HttpOutcome, HttpResponse } from '../../model/exchange.js';
import type { OpenChannel } from '../../net/audit-transport.js';
import { HttpChannel, type PendingRequest } from '../../net/http-channel.js';

function serverOf(from: string): URL {
  const url = parseWebUrl(from);
  if (!url) throw new UsageError('--from takes a folder, or an http:// or https:// URL');
  if (url.username || url.password) throw new UsageError('--from cannot hold credentials; use --header');
  if (url.search || url.pathname.includes('/.well-known')) {
    throw new UsageError(`--from takes the URL at which the root of the site is served, such as ${url.origin}`);
  }
  return url;
}

/** That it cannot be reached says nothing about the site that it stands in for. */
function ownTrouble({ peer, failure }: HttpOutcome, from: string): Failure | undefined {
  const isCutOff = peer
    ? /^(?:certificate-|bad-http)/.test(failure?.code ?? '')
    : failure && failure.code !== 'limit-exceeded';
  return isCutOff ? { code: 'source-unreadable', message: `no reply from ${from}: ${failure?.message}` } : failure;
}

/**
 * Passes requests to a dev server as a reverse proxy would. `Host` is the server's own, since many refuse any other,
 * and the public origin goes in `X-Forwarded-*`.
 */
export function devServerSource(from: string): OpenChannel {
  const server = serverOf(from);
  const base = server.origin + server.pathname.replace(/\/$/, '');

  return (origin, settings, admit) => {
    const channel = new HttpChannel(server, { ...settings, proxy: undefined, connectRules: [], isNamed: true }, admit);
    const inward = (pending: PendingRequest): PendingRequest => {
      const { request } = pending;
      const { pathname, search } = new URL(request.url);
      const headers = { 'x-forwarded-host': origin.host, 'x-forwarded-proto': 'https', ...request.headers };
      return { ...pending, request: { ...request, url: base + pathname + search, headers } };
    };
    const withPublicLocation = (response: HttpResponse, asked: string): HttpResponse => {
      // Header values arrive as Latin-1, and servers put raw UTF-8 in Location.
      const { location } = response.headers;
      const to = location && parseUrl(Buffer.from(location, 'latin1').toString(), asked)?.href;
      if (!to?.startsWith(`${base}/`)) return response;
      return { ...response, headers: { ...response.headers, location: origin.origin + to.slice(base.length) } };
    };
    return {
      async send(pending) {
        const sent = inward(pending);
        const outcome = await channel.send(sent);
        const { peer, response } = outcome;
        if (response) return { peer, response: withPublicLocation(response, sent.request.url) };
        return { peer, failure: ownTrouble(outcome, from) };
      },
      resume: (pending) => channel.resume(pending),
      close: () => channel.close(),
    };
  };
}
