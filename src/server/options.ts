import { isIP } from 'node:net';
import { createSecureContext } from 'node:tls';
import { messageOf, UsageError } from '../base/errors.js';
import { parseHttpsUrl, parseWebUrl } from '../base/names.js';
import { quote } from '../base/secrets.js';
import { distinct } from '../base/values.js';
import { type HostPort, type NetworkOptions, parseHostPort } from '../net/options.js';
import type { RegistryOptions } from './checks/registry.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** What the registry's own requests go by. Nothing here can turn on a write, a canary or a burst. */
export type Outbound = Omit<RegistryOptions, 'onEvent'> & Pick<NetworkOptions, 'header'>;

export interface ServeOptions extends Outbound {
  /** `HOST:PORT`, or a port on loopback. Port 0 takes any that is free. */
  listen: string;
  /** The origin at which visitors reach it. Default: where it listens. */
  url?: string;
  /** In PEM. */
  tlsCert?: string;
  tlsKey?: string;
  peer?: string[];
  /** Addresses or ranges of the proxies whose `X-Forwarded-For` names the visitor. */
  trustProxy?: string[];
  /** Addresses of visitors that have no limits. */
  exempt?: string[];
  logLevel: (typeof LOG_LEVELS)[number];
}

const PORT = 8080;

export const SERVE_DEFAULTS = { db: 'registry.db', listen: `127.0.0.1:${PORT}`, logLevel: 'info' } as const;

function listenAddress(text: string): HostPort {
  const whole = text.trim().replace(/^:?(\d+)$/, '127.0.0.1:$1');
  return parseHostPort('--listen', whole.replace(/:0$/, ''), whole.endsWith(':0') ? 0 : PORT);
}

function publicOrigin(text: string): string {
  const url = parseWebUrl(text.trim());
  if (url && url.href === `${url.origin}/`) return url.origin;
  throw new UsageError(`--url takes an origin with no path, such as https://registry.example.com, not ${quote(text)}`);
}

/** A peer may be given by its origin, or by the URL of its document. */
function peerOrigins(texts: string[] = []): string[] {
  const origins = texts.map((text) => {
    const url = parseHttpsUrl(text.trim());
    if (url && !url.username && !url.password && /^\/(?:\.well-known\/[\w-]+\.json)?$/.test(url.pathname + url.search))
      return url.origin;
    throw new UsageError(`--peer takes an HTTPS origin, such as https://registry.example.org, not ${quote(text)}`);
  });
  return distinct(origins);
}

function exemptAddresses(texts: string[] = []): string[] {
  const stray = texts.find((text) => !isIP(text));
  if (stray !== undefined) throw new UsageError(`--exempt takes an IP address, not ${quote(stray)}`);
  return texts;
}

function tlsOf(cert?: string, key?: string): { cert: string; key: string } | null {
  if (cert === undefined && key === undefined) return null;
  if (!cert || !key) throw new UsageError('--tls-cert and --tls-key go together, and each names a PEM file');
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw new UsageError(`--tls-cert and --tls-key are not a PEM certificate and its key: ${messageOf(error)}`);
  }
  return { cert, key };
}

export interface Settings extends Pick<ServeOptions, 'trustProxy' | 'logLevel'> {
  listen: HostPort;
  origin?: string;
  https: ReturnType<typeof tlsOf>;
  peers: string[];
  exempt: string[];
  outbound: Outbound;
}

export function settingsFrom(options: ServeOptions): Settings {
  const { listen, url, tlsCert, tlsKey, peer, trustProxy, exempt, logLevel, ...outbound } = options;
  return {
    ...{ trustProxy, logLevel, outbound },
    listen: listenAddress(listen),
    origin: url === undefined ? undefined : publicOrigin(url),
    https: tlsOf(tlsCert, tlsKey),
    peers: peerOrigins(peer),
    exempt: exemptAddresses(exempt),
  };
}
