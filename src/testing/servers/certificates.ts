import 'reflect-metadata';
import { KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { DAY } from '../../base/time.js';

const P256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export interface Issued {
  cert: string;
  key: string;
  subject: string;
  signingKey: webcrypto.CryptoKey;
}

export interface Wanted {
  /** Host names and addresses. With none, the certificate is a CA's. */
  names?: string[];
  /** Default: self-signed. */
  issuer?: Issued;
  /** The start and end of validity, in days from now. */
  days?: [number, number];
}

let issued = 0;

/** Any certificate, sound or faulty, with no system package. */
export async function issueCertificate({ names, issuer, days = [-1, 30] }: Wanted = {}): Promise<Issued> {
  const keys = await webcrypto.subtle.generateKey(P256, true, ['sign', 'verify']);
  const subject = `CN=Test ${++issued}`;
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subject ?? subject,
    notBefore: new Date(Date.now() + days[0] * DAY),
    notAfter: new Date(Date.now() + days[1] * DAY),
    signingAlgorithm: P256,
    publicKey: keys.publicKey,
    signingKey: issuer?.signingKey ?? keys.privateKey,
    extensions: [
      names
        ? new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })))
        : new x509.BasicConstraintsExtension(true, undefined, true),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: `${certificate.toString('pem')}\n`, key, subject, signingKey: keys.privateKey };
}
