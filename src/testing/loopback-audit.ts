import type { IncomingMessage, RequestListener } from 'node:http';
import { createServer, type ServerOptions } from 'node:https';
import { onTestFinished } from 'vitest';
import { type AuditHooks, Network } from '../net/network.js';
import type { NetworkOptions } from '../net/options.js';
import type { Politeness } from '../net/pacer.js';
import { Recorder } from '../observe/evidence/recorder.js';
import { Replayer } from '../observe/evidence/replayer.js';
import { Observer } from '../observe/observer.js';
import { stoppedAfterUse } from './lifetime.js';
import { issueCertificate } from './servers/certificates.js';
import { type DnsScript, listen, replyTo, startScriptedDns } from './servers/scripted.js';

export const authority = await issueCertificate();
export const siteCertificate = await issueCertificate({
  names: ['example.test', '*.example.test', 'other.test', '127.0.0.1'],
  issuer: authority,
});

export const everyNameIsLoopback: DnsScript = (query) =>
  replyTo(query, { answers: query.type === 'A' ? [{ name: query.name, type: 'A', data: '127.0.0.1' }] : [] });

export const ok: RequestListener = (_, response) => response.end('{}');

/** An HTTPS server for `example.test`, the hosts under it, and `other.test`. */
export async function serveSite(handler: RequestListener, tls: ServerOptions = {}, host?: string) {
  const requests: IncomingMessage[] = [];
  const server = createServer({ cert: siteCertificate.cert, key: siteCertificate.key, ...tls }, (request, response) => {
    requests.push(request);
    handler(request, response);
  });
  const listening = stoppedAfterUse(await listen(server, host));
  const url = (path = '/', name = 'example.test'): string => `https://${name}:${listening.port}${path}`;
  return { ...listening, requests, url };
}

/** A replay of what was recorded, after a trip through JSON as in a report. */
export function replayOf(recorder: Recorder, trustAnchors?: string[]): Observer {
  return new Observer(new Replayer(JSON.parse(JSON.stringify(recorder.evidence())), recorder.observedAt), trustAnchors);
}

type Setup = NetworkOptions & { dns?: DnsScript; hooks?: AuditHooks; politeness?: Politeness };

/** The live path of one audit of `example.test`, with a resolver of its own. It is closed when the test ends. */
export async function openAudit({ dns = everyNameIsLoopback, hooks, politeness, ...options }: Setup = {}) {
  const resolver = stoppedAfterUse(await startScriptedDns(dns));
  const lifted = { allowPrivate: true, rate: 0, ipRate: 0, dnsRate: 0, timeout: 40 };
  const network = new Network({ resolver: [resolver.address], ca: authority.cert, ...lifted, ...options }, politeness);
  const transport = network.open('example.test', hooks);
  onTestFinished(async () => {
    await transport.close();
    network.close();
  });
  const recorder = new Recorder(transport);
  return { observer: new Observer(recorder), recorder, network, transport, queries: resolver.queries };
}

/** A site, and an open audit that can reach it. */
export async function auditSite(handler: RequestListener, setup?: Setup, tls?: ServerOptions) {
  return { site: await serveSite(handler, tls), ...(await openAudit(setup)) };
}
