import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import tls, { type DetailedPeerCertificate, type SecureContext, type TLSSocket } from 'node:tls';
import { codeOf, messageOf, UsageError } from '../errors.js';
import { formatTime } from '../time.js';
import { formatHostPort, type HostPort } from './options.js';
import { NetworkFailure } from './transport.js';

/** Built once for a run: one for each connection would cost five times the handshake. */
export function createTrustStore(extraPem: string | undefined): SecureContext {
  if (extraPem === undefined) return tls.createSecureContext();
  return tls.createSecureContext({ ca: [...tls.rootCertificates, extraPem] });
}

export function requireCertificates(pem: string): void {
  try {
    new X509Certificate(pem);
  } catch {
    throw new UsageError('--ca: the file holds no PEM certificate');
  }
}

export interface Handshake {
  socket: TLSSocket;
  certificates: Buffer[];
  /** Set when the certificate is not acceptable. The socket is then already closed. */
  rejection?: NetworkFailure;
}

export function describeSocketError(error: unknown, place: string): NetworkFailure {
  if (error instanceof NetworkFailure) return error;
  const code = codeOf(error);
  if (code === 'ECONNREFUSED') return new NetworkFailure('connection-refused', `${place} refused the connection`);
  if (/^(ECONNRESET|EPIPE|UND_ERR_(SOCKET|RES_CONTENT_LENGTH_MISMATCH))$/.test(code)) {
    return new NetworkFailure('connection-lost', `${place} closed the connection before the reply was complete`);
  }
  return new NetworkFailure('network-error', `cannot reach ${place}: ${code || messageOf(error)}`);
}

function describeHandshakeError(error: unknown, host: string, place: string): NetworkFailure {
  const code = codeOf(error);
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/.test(code)) {
    return new NetworkFailure('tls-handshake', `${place} does not speak TLS; it may be serving plain HTTP`);
  }
  if (!code.startsWith('ERR_SSL_')) return describeSocketError(error, place);
  const alert = code.slice('ERR_SSL_'.length).toLowerCase().replaceAll('_', ' ');
  const causes = `have no certificate for ${host}, demand a client certificate, or offer nothing newer than TLS 1.1`;
  return new NetworkFailure('tls-handshake', `${place} refused the TLS handshake (${alert}); it may ${causes}`);
}

function describeRejection(code: string, host: string, leaf: DetailedPeerCertificate): NetworkFailure {
  const subject = `the certificate of ${host}`;
  switch (code) {
    case 'CERT_HAS_EXPIRED': {
      const end = Date.parse(leaf.valid_to);
      const what =
        end < Date.now() ? `${subject} expired on ${formatTime(end)}` : `an issuer of ${subject} has expired`;
      return new NetworkFailure('certificate-expired', what);
    }
    case 'CERT_NOT_YET_VALID':
      return new NetworkFailure('certificate-untrusted', `${subject} is not valid before ${leaf.valid_from}`);
    case 'ERR_TLS_CERT_ALTNAME_INVALID': {
      const names = (leaf.subjectaltname ?? 'no names').replaceAll('DNS:', '').slice(0, 200);
      return new NetworkFailure('certificate-name-mismatch', `${host} presents a certificate for ${names}`);
    }
    case 'UNABLE_TO_VERIFY_LEAF_SIGNATURE':
      return new NetworkFailure(
        'certificate-chain-incomplete',
        `${subject} comes without its issuer: serve the full chain, or give --ca for a private CA`,
      );
    case 'DEPTH_ZERO_SELF_SIGNED_CERT':
      return new NetworkFailure('certificate-untrusted', `${subject} is self-signed; for staging, give --ca`);
    default:
      return new NetworkFailure('certificate-untrusted', `${subject} is not trusted (${code}); for staging, give --ca`);
  }
}

function chainOf(leaf: DetailedPeerCertificate): Buffer[] {
  const chain = new Set<DetailedPeerCertificate>();
  for (let link = leaf; link?.raw && !chain.has(link); link = link.issuerCertificate) chain.add(link);
  return [...chain].map(({ raw }) => raw);
}

/** Dials exactly this address, which the caller has vetted; no second look-up can change it. */
export function shakeHands(
  host: string,
  address: HostPort,
  secureContext: SecureContext,
  timeout: number,
  stopped: AbortSignal,
): Promise<Handshake> {
  const place = `${host} (${formatHostPort(address)})`;
  return new Promise((resolve, reject) => {
    /** Reading a chain out of OpenSSL is slow, and Node has already done so for one that it trusts. */
    let trusted: DetailedPeerCertificate | undefined;
    const socket = tls.connect({
      ...address,
      servername: isIP(host) ? undefined : host,
      checkServerIdentity(_, certificate) {
        trusted = certificate as DetailedPeerCertificate;
        return tls.checkServerIdentity(host, certificate);
      },
      secureContext,
      ALPNProtocols: ['http/1.1'],
      // Rejected below, before a byte is sent, so that a bad chain can still be recorded.
      rejectUnauthorized: false,
    });
    const timer = setTimeout(() => {
      const stage = socket.connecting ? 'accept the connection' : 'finish the TLS handshake';
      socket.destroy(new NetworkFailure('timeout', `${place} did not ${stage} in time (--timeout)`));
    }, timeout);
    const abandon = (): void => void socket.destroy(stopped.reason);
    const settle = (): void => {
      clearTimeout(timer);
      stopped.removeEventListener('abort', abandon);
    };
    stopped.addEventListener('abort', abandon);
    socket.setNoDelay(true);
    socket.on('error', (error) => {
      settle();
      reject(describeHandshakeError(error, host, place));
    });
    socket.once('secureConnect', () => {
      settle();
      const leaf = trusted ?? socket.getPeerCertificate(true);
      const certificates = chainOf(leaf);
      if (socket.authorized) return resolve({ socket, certificates });
      const rejection = describeRejection(String(socket.authorizationError), host, leaf);
      socket.destroy();
      resolve({ socket, certificates, rejection });
    });
  });
}
