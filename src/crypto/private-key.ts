import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { UsageError, unlessThrown } from '../base/errors.js';

const PKCS8 = { format: 'pem', type: 'pkcs8' } as const;

/** A new Ed25519 private key, as PKCS #8 PEM. With a passphrase it is encrypted, as `openssl genpkey -aes256` does. */
export function generateKey({ passphrase }: { passphrase?: string } = {}): string {
  if (passphrase === '') throw new UsageError('the passphrase is empty');
  const encryption = passphrase !== undefined && { cipher: 'aes-256-cbc', passphrase };
  return generateKeyPairSync('ed25519')
    .privateKey.export({ ...PKCS8, ...encryption })
    .toString();
}

/** The second form is OpenSSL's older one, which a TLS key may have. */
export function isEncrypted(pem: string): boolean {
  return /-----BEGIN ENCRYPTED PRIVATE KEY-----|^Proc-Type: 4,ENCRYPTED/m.test(pem);
}

/** `name` is what messages call the key. */
export function readPrivateKey(pem: string, passphrase: string | undefined, name: string): KeyObject {
  if (isEncrypted(pem) && passphrase === undefined) throw new UsageError(`${name} is encrypted; give its passphrase`);
  const key = unlessThrown(() => createPrivateKey({ key: pem, passphrase }));
  if (key) return key;
  if (isEncrypted(pem)) throw new UsageError(`cannot decrypt ${name}: the passphrase is wrong, or the key is damaged`);
  const isPublic = /^(?:-----BEGIN (?:PUBLIC KEY|CERTIFICATE)-----|did:key:)/m.test(pem);
  const otherwise = pem.includes('BEGIN OPENSSH')
    ? "is in OpenSSH's format, not PKCS #8"
    : 'is not a whole PEM private key';
  const cause = isPublic ? 'holds only a public key' : otherwise;
  throw new UsageError(`${name} ${cause}; \`assay keygen\` writes the kind that is needed`);
}

export function decrypted(pem: string, passphrase: string, name: string): string {
  return readPrivateKey(pem, passphrase, name).export(PKCS8).toString();
}
