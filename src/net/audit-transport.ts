import { describeLimit, LIMITS, type LimitName } from '../base/limits.js';
import { hostOf, isAtOrUnder } from '../base/names.js';
import { remember } from '../base/values.js';
import {
  type AskDns,
  type HttpOutcome,
  type HttpRequest,
  NetworkFailure,
  NO_STREAM,
  stoppedFailure,
  type Transport,
} from '../model/exchange.js';
import type { ConnectionPool } from './connection-pool.js';
import type { DnsClient } from './dns-client.js';
import { type ChannelSettings, HttpChannel, type PendingRequest } from './http-channel.js';
import type { Politeness } from './pacer.js';
import { redact } from './redaction.js';

/** What every audit of a run shares. */
export interface SharedSettings extends ChannelSettings {
  dns: DnsClient;
  defaultHeaders: Record<string, string>;
  /** From `--header`. An undefined value removes a default. */
  ownHeaders: Map<string, string | undefined>;
  credentials: Map<string, string>;
  secrets: string[];
}

type Channel = Pick<HttpChannel, 'send' | 'resume' | 'close'>;

/** `admit` throws when the audit may send no more. */
export type OpenChannel = (origin: URL, settings: ChannelSettings, admit: (request: HttpRequest) => void) => Channel;

const openLive: OpenChannel = (...given) => new HttpChannel(...given);

export interface AuditHooks {
  /** What answers for an origin in place of its server, if anything does. */
  channelFor?(origin: URL): OpenChannel | undefined;
  /** In place of the network's, for this audit. */
  politeness?: Politeness;
  dns?: AskDns;
  /** Where it finds connections that are open already, and leaves its own when it closes. */
  pool?: ConnectionPool;
  /** Once it aborts, requests under way are finished, and only those that clean up are begun. */
  stop?: AbortSignal;
  /**
   * Stands between the audit and each HTTP request, every redirect included. It may wait before it calls `send`,
   * refuse by returning a `failure`, look at the reply (Retry-After), or first `send` a request of its own
   * (robots.txt), which does not come back here. Only what it returns is recorded, and no deadline runs while it waits.
   */
  intercept?(request: HttpRequest, send: (request: HttpRequest) => Promise<HttpOutcome>): Promise<HttpOutcome>;
}

function overLimit(name: LimitName): NetworkFailure {
  return new NetworkFailure('limit-exceeded', `not asked: this audit reached ${describeLimit(name)}`);
}

function withheld(message: string): HttpOutcome {
  return { failure: { code: 'credential-withheld', message: `not asked: ${message}` } };
}

/** The connections and budgets of one audit. */
export function openTransport(settings: SharedSettings, ownDomain: string | undefined, hooks: AuditHooks): Transport {
  const byOrigin = new Map<string, Channel>();
  const held = new Map<string, Channel>();
  const channels = new Set<Channel>();
  const deadline = performance.now() + LIMITS.auditSeconds * 1000;
  const used = { questions: 0, requests: 0, bytes: 0 };
  let closed = false;

  const admit = (request: HttpRequest): void => {
    if (closed) throw stoppedFailure();
    if (request.cleansUp) return;
    if (hooks.stop?.aborted) throw stoppedFailure();
    if (performance.now() > deadline) throw overLimit('auditSeconds');
    if (used.bytes > LIMITS.auditBytes) throw overLimit('auditBytes');
    if (++used.requests > LIMITS.auditRequests) throw overLimit('auditRequests');
  };

  const newChannel = (url: URL): Channel => {
    const open = hooks.channelFor?.(url) ?? openLive;
    const channel = open(
      url,
      { ...settings, pool: hooks.pool, politeness: hooks.politeness ?? settings.politeness },
      admit,
    );
    channels.add(channel);
    return channel;
  };

  const route = async (url: URL, pending: PendingRequest): Promise<HttpOutcome> => {
    const { hold, resume, ownConnection, address = '' } = pending.request;
    if (resume !== undefined) return held.get(resume)?.resume(pending) ?? { failure: NO_STREAM };
    if (hold === undefined && !ownConnection) {
      return remember(byOrigin, `${url.origin} ${address}`, () => newChannel(url)).send(pending);
    }
    const channel = newChannel(url);
    if (hold === undefined) return channel.send(pending).finally(() => channel.close());
    held.get(hold)?.close();
    held.set(hold, channel);
    return channel.send(pending);
  };

  const send = async (request: HttpRequest, ask: AskDns, stopwatch = { elapsed: 0 }): Promise<HttpOutcome> => {
    const url = new URL(request.url);
    const isOwn = ownDomain !== undefined && isAtOrUnder(hostOf(url), ownDomain);
    const headers = new Map([...Object.entries(settings.defaultHeaders), ...(isOwn ? settings.ownHeaders : [])]);
    for (const [name, value] of Object.entries(request.headers ?? {})) headers.set(name.toLowerCase(), value);
    if (request.credential !== undefined) {
      const token = settings.credentials.get(request.credential);
      if (token === undefined) return withheld(`${request.credential} is not set`);
      if (!isOwn) return withheld(`${request.credential} goes only to the audited domain, not to ${url.hostname}`);
      headers.set('authorization', `Bearer ${token}`);
    }
    const fields = [...headers].filter((field): field is [string, string] => field[1] !== undefined);
    const outcome = await route(url, { request: { ...request, headers: Object.fromEntries(fields) }, ask, stopwatch });
    if (!outcome.response) return outcome;
    // A body that was given up on has cost its cap. One with a larger cap of its own must not end the audit.
    const { oversized, body } = outcome.response;
    used.bytes += Math.min(oversized ? (request.maxBytes ?? LIMITS.bodyBytes) : body.length, LIMITS.bodyBytes);
    return { ...outcome, response: redact(outcome.response, settings.secrets) };
  };

  return {
    async dns(question) {
      if (performance.now() > deadline) return { failure: overLimit('auditSeconds').failure };
      if (++used.questions > LIMITS.auditQuestions) return { failure: overLimit('auditQuestions').failure };
      return hooks.dns ? hooks.dns(question) : settings.dns.ask(question);
    },
    http(request, ask, stopwatch) {
      if (!hooks.intercept || request.resume !== undefined) return send(request, ask, stopwatch);
      return hooks.intercept(request, (next) => send(next, ask, next === request ? stopwatch : undefined));
    },
    async close() {
      closed = true;
      for (const channel of channels) channel.close();
    },
  };
}
