import { UsageError } from '../base/errors.js';
import { prettyJson } from '../base/files.js';
import { normaliseDomain } from '../base/names.js';
import { didDocumentOf, didKeyOf, locateDidWeb } from '../crypto/did.js';
import { type Signer, signingAs } from '../crypto/signer.js';
import { PREFIX } from '../protocols/duadp/read/srv.js';

export const PUBLIC_FORMS = ['did', 'pem', 'tlsa', 'did.json'] as const;
export type PublicForm = (typeof PUBLIC_FORMS)[number];

/** The data of a TLSA record that holds a whole public key. */
export function tlsaOf({ key }: Pick<Signer, 'key'>): string {
  return `3 1 0 ${key.object.export({ format: 'der', type: 'spki' }).toString('hex')}`;
}

/** All that is published of a key. */
export type PublicHalf = Pick<Signer, 'key' | 'did' | 'method'>;

function didJsonOf(keys: PublicHalf[], domain?: string): string {
  const did = keys.map((one) => one.did).find(locateDidWeb) ?? (domain && `did:web:${domain}`);
  if (!did) throw new UsageError('a did.json needs --domain, or --did with a did:web');
  const named = keys.map((one) => (one.did === did ? one : signingAs(one, did)));
  if (new Set(named.map(({ method }) => method)).size === named.length) return prettyJson(didDocumentOf(did, named));
  throw new UsageError('two keys cannot share one #fragment; without it, each is named after itself');
}

/** The public half of one key or several, as the text to publish. `did.json` is for their did:web, or else the domain's. */
export function publicForm(signer: PublicHalf | PublicHalf[], form: PublicForm, domain?: string): string {
  const keys = [...new Map([signer].flat().map((one) => [one.key.multikey, one])).values()];
  const each = (text: (one: PublicHalf) => string): string => keys.map(text).join('');
  if (form === 'did') return each(({ key }) => `${didKeyOf(key)}\n`);
  if (form === 'pem') return each(({ key }) => key.object.export({ format: 'pem', type: 'spki' }).toString());
  const name = domain === undefined ? undefined : normaliseDomain(domain);
  if (domain !== undefined && !name) throw new UsageError(`--domain takes a domain name, not "${domain}"`);
  if (form === 'tlsa') return each((one) => `${PREFIX}${name ? `.${name}.` : ''} IN TLSA ${tlsaOf(one)}\n`);
  return didJsonOf(keys, name);
}
