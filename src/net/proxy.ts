import { request } from 'node:http';
import type { Socket } from 'node:net';
import { unescape as percentDecoded } from 'node:querystring';
import { UsageError } from '../base/errors.js';
import { hostOf, parseUrl } from '../base/names.js';
import { NetworkFailure } from '../model/exchange.js';
import { formatHostPort, type HostPort } from './options.js';

export interface HttpProxy extends HostPort {
  /** Its URL without the credentials: all that a report or a message may show. */
  origin: string;
  isTls: boolean;
  authorization?: string;
}

/** As in curl, a proxy with no scheme speaks plain HTTP. */
export function parseProxy(text: string): HttpProxy {
  const url = parseUrl(text.includes('://') ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname + url.search + url.hash !== '/') {
    // The text is not repeated, since it may hold a password.
    throw new UsageError(
      '--proxy takes http://[USER:PASSWORD@]HOST:PORT or https://…, with USER and PASSWORD %-encoded',
    );
  }
  const isTls = url.protocol === 'https:';
  const login = percentDecoded(`${url.username}:${url.password}`);
  return {
    host: hostOf(url),
    port: Number(url.port || (isTls ? 443 : 80)),
    origin: url.origin,
    isTls,
    authorization: login === ':' ? undefined : `Basic ${Buffer.from(login).toString('base64')}`,
  };
}

export function proxyFailure({ origin }: HttpProxy, what: string): NetworkFailure {
  return new NetworkFailure('proxy-failed', `the proxy ${origin} ${what}`);
}

/** Turns a connection to the proxy into one to `address`. The proxy is given no name, which it could look up anew. */
export function openTunnel(proxy: HttpProxy, socket: Socket, address: HostPort): Promise<void> {
  const path = formatHostPort(address);
  const headers = { host: path, ...(proxy.authorization && { 'proxy-authorization': proxy.authorization }) };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('error', reject)
      .on('connect', ({ statusCode = 0 }, _, rest) => {
        if (statusCode >= 200 && statusCode < 300) return void resolve(socket.unshift(rest));
        // Its own words are left out: an error page may repeat the credentials.
        const advice = statusCode === 407 ? '; give --proxy a user and password that it accepts' : '';
        reject(proxyFailure(proxy, `answers ${statusCode} when asked for a tunnel to ${path}${advice}`));
      })
      .end();
  });
}

/** For a connection that failed with no `--proxy`. The variable is never obeyed: it would change a run unseen. */
export function withProxyHint(failure: NetworkFailure): NetworkFailure {
  const variable = ['HTTPS_PROXY', 'https_proxy'].find((name) => process.env[name]);
  if (!variable || failure.code === 'tls-handshake') return failure;
  const hint = `${variable} is set, but only --proxy sends requests through a proxy`;
  return new NetworkFailure(failure.code, `${failure.message}; ${hint}`);
}
