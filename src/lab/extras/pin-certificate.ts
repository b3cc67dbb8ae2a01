import { X509Certificate } from 'node:crypto';
import { sha256 } from '../../base/values.js';
import type { Site } from '../site.js';

/** Publishes a TLSA record (DANE-EE, public key, SHA-256) for the certificate that a host presents. */
export async function pinCertificate(options: { host?: string; port?: number }, site: Site): Promise<void> {
  const { host = '@', port = 443 } = options;
  const { publicKey } = new X509Certificate((await site.certificate(host)).cert);
  const digest = sha256(publicKey.export({ format: 'der', type: 'spki' }));
  site.setRecords(`_${port}._tcp${host === '@' ? '' : `.${host}`} TLSA`, `3 1 1 ${digest}`);
}
