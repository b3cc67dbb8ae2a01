import { X509Certificate } from 'node:crypto';
import tls, { type SecureContext } from 'node:tls';
import { UsageError, unlessThrown } from '../base/errors.js';

/**
 * The roots that a chain may rest on, in two stores. Node does not tell which root it verified a chain against, and the
 * chain that it shows is partly the server's word. So OpenSSL is asked twice, and the first answer is without the
 * roots that only this machine has.
 *
 * Each is built once for a run: one for each connection would cost five times the handshake.
 */
export class TrustStores {
  private declaredStore?: SecureContext;
  private machineStore?: SecureContext;

  constructor(private readonly ca?: string) {
    if (ca !== undefined && !unlessThrown(() => new X509Certificate(ca))) {
      throw new UsageError('--ca: the file holds no PEM certificate');
    }
  }

  /** The public roots that ship with Node, and `--ca`. */
  get declared(): SecureContext {
    this.declaredStore ??= tls.createSecureContext({ ca: [...tls.rootCertificates, ...(this.ca ? [this.ca] : [])] });
    return this.declaredStore;
  }

  /** Whatever Node trusts here: NODE_EXTRA_CA_CERTS, --use-openssl-ca with SSL_CERT_FILE, --use-system-ca. */
  get machine(): SecureContext {
    this.machineStore ??= tls.createSecureContext();
    return this.machineStore;
  }
}

/** What a report calls the roots that only this machine has. */
export function machineRootsName(): string {
  return process.env.NODE_EXTRA_CA_CERTS ? 'NODE_EXTRA_CA_CERTS' : 'system roots';
}
