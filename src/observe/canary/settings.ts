import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { UsageError, unlessThrown } from '../../base/errors.js';
import { hostOf, parseHttpsUrl } from '../../base/names.js';
import { formatTime } from '../../base/time.js';
import type { Run } from '../../model/report.js';
import { parseHostPort } from '../../net/options.js';

export interface CanaryOptions {
  /** The HTTPS origin at which the audited node reaches the canary peer. Its owner must list it as a peer. */
  canary?: string;
  /** The canary's certificate chain and private key, in PEM. Without them it speaks plain HTTP, behind a proxy. */
  canaryCert?: string;
  canaryKey?: string;
  /** `HOST:PORT` to listen on. Default: the URL's port, on every interface unless its host is a loopback one. */
  canaryListen?: string;
  /** How often a forwarded query is sent back before the loop counts as endless. Default 32. */
  canaryRounds?: number;
  /** Seconds to wait for a reply while the canary keeps silent. */
  canaryWait?: number;
}

export interface CanarySettings {
  run: NonNullable<Run['canary']>;
  listen: { host?: string; port: number };
  tls?: { cert: string; key: string };
}

export const DEFAULT_ROUNDS = 32;
/** Each round holds two connections open. */
export const MOST_ROUNDS = 256;

function originOf(text: string): URL {
  const url = parseHttpsUrl(text.trim());
  if (!url || url.username || url.password) {
    throw new UsageError('--canary takes an HTTPS URL with no credentials, such as https://canary.example.com');
  }
  if (url.search || !/^\/(?:\.well-known\/[\w-]+\.json)?$/.test(url.pathname)) {
    throw new UsageError(`--canary takes an origin, since a peer's paths are fixed: use ${url.origin}`);
  }
  url.hostname = url.hostname.replace(/\.$/, '');
  return url;
}

/** `host` is not given behind a proxy, where the certificate is for the proxy's eyes alone. */
function requireUsable(cert: string, key: string, host?: string): void {
  const leaf = unlessThrown(() => new X509Certificate(cert));
  if (!leaf) throw new UsageError('--canary-cert holds no PEM certificate');
  const secret = unlessThrown(() => createPrivateKey(key));
  if (!secret) throw new UsageError('--canary-key holds no PEM private key without a passphrase');
  if (!leaf.checkPrivateKey(secret)) throw new UsageError('--canary-key is not the key of the first --canary-cert');
  const end = Date.parse(leaf.validTo);
  if (end < Date.now()) throw new UsageError(`--canary-cert expired on ${formatTime(end)}`);
  if (host !== undefined && !(isIP(host) ? leaf.checkIP(host) : leaf.checkHost(host))) {
    throw new UsageError(`--canary-cert is not for ${host}, but for ${leaf.subjectAltName ?? leaf.subject}`);
  }
}

function listenAddress(url: URL, given: string | undefined): CanarySettings['listen'] {
  const port = Number(url.port || 443);
  if (given !== undefined) {
    // A bare port serves a proxy on the same machine.
    return parseHostPort('--canary-listen', given.replace(/^:?(\d+)$/, '127.0.0.1:$1'), port);
  }
  const host = hostOf(url);
  return /^(?:localhost|127(?:\.\d+){3}|::1)$/.test(host) ? { host, port } : { port };
}

export function canarySettings(options: CanaryOptions): CanarySettings | undefined {
  const { canary, canaryCert: cert, canaryKey: key, canaryListen, canaryRounds, canaryWait: wait } = options;
  if (canary === undefined) {
    const dependent = { cert, key, listen: canaryListen, rounds: canaryRounds, wait };
    const stray = Object.entries(dependent).find(([, value]) => value !== undefined);
    if (stray) throw new UsageError(`--canary-${stray[0]} needs --canary URL`);
    return undefined;
  }
  const url = originOf(canary);
  const rounds = canaryRounds ?? DEFAULT_ROUNDS;
  if (!Number.isInteger(rounds) || rounds < 1 || rounds > MOST_ROUNDS) {
    throw new UsageError(`--canary-rounds takes a whole number from 1 to ${MOST_ROUNDS}`);
  }
  if (wait !== undefined && !(wait > 0 && wait <= 600)) throw new UsageError('--canary-wait takes up to 600 seconds');
  const settings = {
    run: { url: url.origin, rounds, ...(wait !== undefined && { wait }) },
    listen: listenAddress(url, canaryListen),
  };
  if (cert !== undefined && key !== undefined) {
    requireUsable(cert, key, canaryListen === undefined ? hostOf(url) : undefined);
    return { ...settings, tls: { cert, key } };
  }
  if (cert !== undefined || key !== undefined) throw new UsageError('--canary-cert and --canary-key go together');
  if (canaryListen !== undefined) return settings;
  throw new UsageError('--canary needs --canary-cert and --canary-key, or --canary-listen behind an HTTPS proxy');
}
