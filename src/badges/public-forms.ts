import { UsageError } from '../base/errors.js';
import { prettyJson } from '../base/files.js';
import { normaliseDomain } from '../base/names.js';
import { didDocument, didKeyOf, locateDidWeb } from '../crypto/did.js';
import { type Signer, signingAs } from '../crypto/signer.js';
import { PREFIX } from '../protocols/duadp/read/srv.js';

export const PUBLIC_FORMS = ['did', 'pem', 'tlsa', 'did.json'] as const;
export type PublicForm = (typeof PUBLIC_FORMS)[number];

/** The data of a TLSA record that holds a whole public key. */
export function tlsaOf({ key }: Pick<Signer, 'key'>): string {
  return `3 1 0 ${key.object.export({ format: 'der', type: 'spki' }).toString('hex')}`;
}

/** A key's public half, as the text to publish. `did.json` is for the signer's did:web, or else for the domain's. */
export function publicForm(signer: Signer, form: PublicForm, domain?: string): string {
  const { key } = signer;
  if (form === 'did') return `${didKeyOf(key)}\n`;
  if (form === 'pem') return key.object.export({ format: 'pem', type: 'spki' }).toString();
  const name = domain === undefined ? undefined : normaliseDomain(domain);
  if (domain !== undefined && !name) throw new UsageError(`--domain takes a domain name, not "${domain}"`);
  if (form === 'tlsa') return `${PREFIX}${name ? `.${name}.` : ''} IN TLSA ${tlsaOf(signer)}\n`;
  if (!locateDidWeb(signer.did) && !name) throw new UsageError('a did.json needs --domain, or --did with a did:web');
  const { did, method } = locateDidWeb(signer.did) ? signer : signingAs(signer, `did:web:${name}`);
  return prettyJson(didDocument(did, key, method));
}
