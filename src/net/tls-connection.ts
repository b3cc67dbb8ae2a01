import { once } from 'node:events';
import { connect, isIP, isIPv6, type Socket } from 'node:net';
import tls, { type DetailedPeerCertificate, type SecureContext, type TLSSocket } from 'node:tls';
import { codeOf, isOutOfFiles, messageOf } from '../base/errors.js';
import { NetworkFailure } from '../model/exchange.js';
import { nonPublicKind } from './address-guard.js';
import { formatHostPort, type HostPort } from './options.js';
import { type HttpProxy, openTunnel, proxyFailure, withProxyHint } from './proxy.js';
import { describeRejection, type Rejection } from './rejections.js';
import type { TrustStores } from './trust-stores.js';

export interface Handshake {
  socket: Socket & Partial<Pick<TLSSocket, 'alpnProtocol'>>;
  certificates: Buffer[];
  /** Set when the certificate is not acceptable. The socket is then already closed. */
  rejection?: Rejection;
  /** Set when the chain rests on roots that only this machine has. */
  trustedBy?: string;
}

export interface Dial {
  host: string;
  /** Vetted by the caller; no second look-up can change it. */
  address: HostPort;
  protocol: 'http/1.1' | 'h2';
  /** Only a dev server may have no TLS or, on this machine, a certificate of its own making. See `ignoresDates`. */
  tls: 'verified' | 'any-on-loopback' | 'any-dates' | 'none';
  roots: SecureContext;
  trustStores: TrustStores;
  proxy?: HttpProxy;
  /** Milliseconds. */
  timeout: number;
  stopped: AbortSignal;
}

/** The server ended the handshake because it does not speak the protocol that was offered. */
export class ProtocolRefused extends NetworkFailure {}

/** This machine has no route to the IPv6 internet, or no IPv6 at all. */
export class NoIpv6Route extends NetworkFailure {}

export function describeSocketError(error: unknown, place: string): NetworkFailure {
  if (error instanceof NetworkFailure) return error;
  const code = codeOf(error);
  if (isOutOfFiles(error)) {
    return new NetworkFailure(
      'out-of-files',
      `cannot reach ${place}: this machine is out of file descriptors (${code})`,
    );
  }
  if (code === 'ECONNREFUSED') return new NetworkFailure('connection-refused', `${place} refused the connection`);
  if (/^(ECONNRESET|EPIPE|ERR_HTTP2_\w+|UND_ERR_(SOCKET|INFO|RES_CONTENT_LENGTH_MISMATCH))$/.test(code)) {
    return new NetworkFailure('connection-lost', `${place} closed the connection before the reply was complete`);
  }
  return new NetworkFailure('network-error', `cannot reach ${place}: ${code || messageOf(error)}`);
}

const placeOf = ({ host, address }: Dial): string => `${host} (${formatHostPort(address)})`;

function describeHandshakeError(error: unknown, dial: Dial): NetworkFailure {
  const { host, address, proxy } = dial;
  const [code, place] = [codeOf(error), placeOf(dial)];
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) {
    if (proxy) return proxyFailure(proxy, `gave something other than TLS from ${place}, perhaps a page of its own`);
    return new NetworkFailure('tls-handshake', `${place} does not speak TLS; it may be serving plain HTTP`);
  }
  if (code.endsWith('NO_APPLICATION_PROTOCOL')) {
    return new ProtocolRefused('tls-handshake', `${place} agrees to neither HTTP/1.1 nor HTTP/2 in the TLS handshake`);
  }
  if (isIPv6(address.host) && /^(?:ENETUNREACH|EADDRNOTAVAIL|EAFNOSUPPORT)$/.test(code)) {
    return new NoIpv6Route('network-error', `cannot reach ${place}: this machine has no IPv6 route (${code})`);
  }
  if (!code.startsWith('ERR_SSL_')) {
    const failure = describeSocketError(error, proxy ? `${place}, or the proxy ${proxy.origin},` : place);
    return proxy ? failure : withProxyHint(failure);
  }
  const alert = code.slice('ERR_SSL_'.length).toLowerCase().replaceAll('_', ' ');
  const causes = `have no certificate for ${host}, demand a client certificate, or offer nothing newer than TLS 1.1`;
  return new NetworkFailure('tls-handshake', `${place} refused the TLS handshake (${alert}); it may ${causes}`);
}

function chainOf(leaf: DetailedPeerCertificate): DetailedPeerCertificate[] {
  const chain = new Set<DetailedPeerCertificate>();
  for (let link = leaf; link?.raw && !chain.has(link); link = link.issuerCertificate) chain.add(link);
  return [...chain];
}

/** Makes a socket the one that the deadline, or the end of the run, destroys. */
type TrackSocket = <S extends Socket>(socket: S) => S;

async function startTls(
  host: string,
  options: tls.ConnectionOptions,
  watch: TrackSocket,
  leniency: Dial['tls'] = 'verified',
): Promise<Handshake> {
  /** Reading a chain out of OpenSSL is slow, and Node has already done so for one that it trusts. */
  let trusted: DetailedPeerCertificate | undefined;
  const socket = tls.connect({
    ...options,
    servername: isIP(host) ? undefined : host,
    checkServerIdentity(_, certificate) {
      trusted = certificate as DetailedPeerCertificate;
      return tls.checkServerIdentity(host, certificate);
    },
    // Rejected below, before a byte is sent, so that a bad chain can still be recorded. NODE_TLS_REJECT_UNAUTHORIZED
    // has no bearing on `authorized`.
    rejectUnauthorized: false,
  });
  await once(watch(socket), 'secureConnect');
  const chain = chainOf(trusted ?? socket.getPeerCertificate(true));
  const certificates = chain.map(({ raw }) => raw);
  const fault = String(socket.authorizationError);
  const isExcused =
    (leniency === 'any-on-loopback' && nonPublicKind(socket.remoteAddress ?? '::') === 'loopback') ||
    (leniency === 'any-dates' && /^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)$/.test(fault));
  if (socket.authorized || isExcused) return { socket, certificates };
  socket.destroy();
  return { socket, certificates, rejection: describeRejection(fault, host, chain) };
}

/** The proxy is the auditor's own choice, so the system looks up its name, and the address guard does not apply. */
async function reachProxy(proxy: HttpProxy, stores: TrustStores, watch: TrackSocket): Promise<Socket> {
  const { host, port } = proxy;
  if (!proxy.isTls) return watch(connect({ host, port }));
  const withRoots = (secureContext: SecureContext): Promise<Handshake> =>
    startTls(host, { host, port, secureContext }, watch);
  const first = await withRoots(stores.declared);
  const { socket, rejection } = first.rejection?.lacksRoot ? await withRoots(stores.machine) : first;
  if (rejection) throw rejection.failure;
  return socket;
}

async function tunnelThrough(proxy: HttpProxy, dial: Dial, watch: TrackSocket): Promise<Socket> {
  try {
    const socket = await reachProxy(proxy, dial.trustStores, watch);
    await openTunnel(proxy, socket, dial.address);
    return socket;
  } catch (error) {
    if (codeOf(error) === 'proxy-failed' || isOutOfFiles(error) || dial.stopped.aborted) throw error;
    const why = error instanceof NetworkFailure ? error.message : codeOf(error) || messageOf(error);
    throw proxyFailure(proxy, `opened no tunnel to ${placeOf(dial)}: ${why}`);
  }
}

export async function shakeHands(dial: Dial): Promise<Handshake> {
  const { host, address, protocol, roots, proxy, timeout, stopped } = dial;
  let current: Socket | undefined;
  let tunnel: Socket | undefined;
  const watch: TrackSocket = (socket) => {
    current = socket;
    // The listener stays, as an error that nobody hears ends the process.
    return socket.setNoDelay(true).on('error', () => {});
  };
  const timer = setTimeout(() => {
    const stage = current?.connecting ? 'accept the connection' : 'finish the TLS handshake';
    const late = proxy && !tunnel ? 'it did not answer' : `${placeOf(dial)} did not ${stage}`;
    current?.destroy(new NetworkFailure('timeout', `${late} in time (--timeout)`));
  }, timeout);
  const abandon = (): void => void current?.destroy(stopped.reason);
  stopped.addEventListener('abort', abandon);
  try {
    if (dial.tls === 'none') {
      const socket = watch(connect(address));
      await once(socket, 'connect');
      return { socket, certificates: [] };
    }
    tunnel = proxy && (await tunnelThrough(proxy, dial, watch));
    const way = tunnel ? { socket: tunnel } : address;
    return await startTls(host, { ...way, secureContext: roots, ALPNProtocols: [protocol] }, watch, dial.tls);
  } catch (error) {
    current?.destroy();
    throw stopped.aborted ? stopped.reason : describeHandshakeError(error, dial);
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abandon);
  }
}
