import { isIP, isIPv6 } from 'node:net';
import { UsageError } from '../base/errors.js';
import { normaliseDomain } from '../base/names.js';

export interface NetworkOptions {
  /** `HOST:PORT` of each DNS resolver. Default: the system's. */
  resolver?: string[];
  /** PEM certificates to trust beside Node's own roots. */
  ca?: string;
  /** The URL of an HTTP proxy, through which every request is tunnelled. Credentials in it are never recorded. */
  proxy?: string;
  /** `HOST1:PORT1:HOST2:PORT2` rules, as curl's. */
  connectTo?: string[];
  /** `Name: value` lines, sent only to the audited domain's hosts and never recorded. */
  header?: string[];
  /** Bearer tokens by name, for requests that name one. Sent and kept like `header`. */
  credentials?: Record<string, string>;
  /** A URL or e-mail address for the User-Agent, at which site owners can reach whoever runs this. */
  contact?: string;
  allowPrivate?: boolean;
  /** Seconds for one whole request. Default 10. */
  timeout?: number;
  /** Requests a second to one host. Default 10 in an audit and 2 in a crawl; 0 lifts the limit. */
  rate?: number;
  /** Requests a second to one address. Default 20. */
  ipRate?: number;
  /** Questions a second to one resolver. Default 500. */
  dnsRate?: number;
}

export const NETWORK_DEFAULTS = { timeout: 10, rate: 10, ipRate: 20, dnsRate: 500 };

export interface HostPort {
  host: string;
  port: number;
}

export interface ConnectRule {
  from: Partial<HostPort>;
  to: Partial<HostPort>;
}

const HOST = String.raw`(\[[^\]]+\]|[^:[\]]*)`;

function readHostPort(flag: string, host?: string, port?: string): Partial<HostPort> {
  const bare = host?.replace(/^\[|\]$/g, '');
  const name = bare && (isIP(bare) ? bare : normaliseDomain(bare));
  if (bare && !name) throw new UsageError(`${flag}: "${host}" is not a host name or address`);
  if (port && !(+port >= 1 && +port <= 65535)) throw new UsageError(`${flag}: ${port} is not a port`);
  return { host: name || undefined, port: port ? +port : undefined };
}

export function parseHostPort(flag: string, text: string, defaultPort: number): HostPort {
  if (isIPv6(text)) return { host: text, port: defaultPort };
  const match = new RegExp(`^${HOST}(?::(\\d+))?$`).exec(text);
  const { host, port = defaultPort } = readHostPort(flag, match?.[1], match?.[2]);
  if (!host) throw new UsageError(`${flag} takes HOST:PORT, not "${text}"`);
  return { host, port };
}

export function formatHostPort({ host, port }: HostPort): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function parseConnectRule(text: string): ConnectRule {
  const match = new RegExp(`^${HOST}:(\\d*):${HOST}:(\\d*)$`).exec(text);
  if (!match) throw new UsageError(`--connect-to takes HOST1:PORT1:HOST2:PORT2 (any may be empty), not "${text}"`);
  const flag = '--connect-to';
  return { from: readHostPort(flag, match[1], match[2]), to: readHostPort(flag, match[3], match[4]) };
}

/** The first matching rule wins. An empty part matches anything, or keeps what the URL said. */
export function applyConnectRules(rules: ConnectRule[], { host, port }: HostPort): HostPort {
  const rule = rules.find(({ from }) => (from.host ?? host) === host && (from.port ?? port) === port);
  return { host: rule?.to.host ?? host, port: rule?.to.port ?? port };
}

export function parseContact(text: string): string {
  // It stands in a comment of the User-Agent, which brackets would end.
  if (/^[!-~]+$/.test(text.trim()) && !/[()\\]/.test(text)) return text.trim();
  throw new UsageError('--contact takes a URL or an e-mail address, in ASCII with no spaces or brackets');
}

export function parseCredentials(tokens: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(tokens).map(([name, text]) => {
      const token = text.trim().replace(/^Bearer\s+/i, '');
      if (!/^[!-~]+$/.test(token)) throw new UsageError(`${name} must hold one token, in ASCII with no spaces`);
      return [name, token];
    }),
  );
}

const MANAGED_HEADERS = ['connection', 'content-length', 'expect', 'keep-alive', 'transfer-encoding', 'upgrade'];

/** As in curl, `Name:` removes a header of ours (undefined here) and `Name;` sends it empty. */
export function parseHeaders(lines: string[]): Map<string, string | undefined> {
  const headers = new Map<string, string | undefined>();
  for (const line of lines) {
    const match = /^([\w!#$%&'*+.^`|~-]+)(?:;|:[ \t]*([\t -~]*))$/.exec(line.trim());
    // The line is not repeated in the message, since it may be a credential.
    if (!match) throw new UsageError('--header takes "Name: value" in ASCII, on one line');
    const name = (match[1] as string).toLowerCase();
    if (MANAGED_HEADERS.includes(name)) throw new UsageError(`--header cannot set ${name}`);
    const value = match[2] === undefined ? '' : match[2] || undefined;
    const earlier = headers.get(name);
    headers.set(name, earlier && value ? `${earlier}${name === 'cookie' ? ';' : ','} ${value}` : value);
  }
  return headers;
}
