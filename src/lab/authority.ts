// @peculiar/x509 throws on import without this.
import 'reflect-metadata';
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { DAY } from '../base/time.js';
import { remember } from '../base/values.js';
import type { TlsFault } from './scenario.js';

const P_256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** First and last day, counted from now. */
type Validity = [number, number];

const SOUND: Validity = [-1, 365];
const FAULTY: Partial<Record<TlsFault, Validity>> = {
  expired: [-90, -2],
  expiring: [-80, 10],
  'not-yet-valid': [2, 90],
};

/** In PEM. `cert` is the chain, leaf first. */
export interface Credentials {
  cert: string;
  key: string;
}

interface Issued {
  certificate: x509.X509Certificate;
  keys: webcrypto.CryptoKeyPair;
}

/** Self-signed when there is no issuer. */
async function issue(name: string, days: Validity, extensions: x509.Extension[], issuer?: Issued): Promise<Issued> {
  const keys = await webcrypto.subtle.generateKey(P_256, true, ['sign', 'verify']);
  const subject = `CN=${name}`;
  const certificate = await x509.X509CertificateGenerator.create({
    serialNumber: `01${randomBytes(15).toString('hex')}`,
    subject,
    issuer: issuer?.certificate.subject ?? subject,
    notBefore: new Date(Date.now() + days[0] * DAY),
    notAfter: new Date(Date.now() + days[1] * DAY),
    signingAlgorithm: P_256,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    extensions: [
      ...extensions,
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      await x509.AuthorityKeyIdentifierExtension.create((issuer?.keys ?? keys).publicKey),
    ],
  });
  return { certificate, keys };
}

const pemOf = ({ certificate }: Issued): string => `${certificate.toString('pem')}\n`;

/** A root and an intermediate, so that a chain can be left incomplete. The keys never leave memory. */
export class Authority {
  private readonly leaves = new Map<string, Promise<Credentials>>();

  private constructor(
    readonly rootPem: string,
    private readonly intermediate: Issued,
  ) {}

  static async create(): Promise<Authority> {
    const extensions = [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ];
    const root = await issue('assay lab root', [-100, 3650], extensions);
    return new Authority(pemOf(root), await issue('assay lab issuer', [-100, 3650], extensions, root));
  }

  /** Made on first use, and the same from then on. */
  certificateFor(host: string, fault?: TlsFault): Promise<Credentials> {
    return remember(this.leaves, `${host} ${fault}`, async () => {
      const name = fault === 'wrong-name' ? 'wrong-name.invalid' : host;
      const extensions = [
        new x509.SubjectAlternativeNameExtension([{ type: isIP(name) ? 'ip' : 'dns', value: name }]),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      ];
      const issuer = fault === 'self-signed' ? undefined : this.intermediate;
      // A common name holds 64 characters; clients read the alternative name.
      const leaf = await issue(name.slice(0, 64), (fault && FAULTY[fault]) ?? SOUND, extensions, issuer);
      return {
        cert: pemOf(leaf) + (issuer && fault !== 'incomplete-chain' ? pemOf(issuer) : ''),
        key: KeyObject.from(leaf.keys.privateKey).export({ format: 'pem', type: 'pkcs8' }).toString(),
      };
    });
  }
}
