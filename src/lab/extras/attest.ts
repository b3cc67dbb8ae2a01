import { publicForm, tlsaOf } from '../../badges/public-forms.js';
import { UsageError } from '../../base/errors.js';
import { DAY } from '../../base/time.js';
import type { JsonObject } from '../../base/values.js';
import { createSigner, generateKey, type Signer } from '../../crypto/signer.js';
import { signAttestation } from '../../protocols/duadp/signed-text.js';
import type { RouteChange } from '../scenario.js';
import type { Site } from '../site.js';

export const REGISTRY = 'agents/.well-known/ossa-agents.json';

export interface AttestOptions {
  /** The route of the registry. */
  document?: string;
  /** Names of the agents to sign. Default: all. */
  agents?: string[];
  /** Where the root key goes: `pem`, `certificate`, `dnskey`, `tlsa`, `did`, `private-pem` or `nowhere`. */
  publish?: string;
  /** For the forms that are PEM: its route. It follows what the route already serves. */
  at?: string;
  /** For `certificate`: days from now until it expires. */
  certificateDays?: number;
  /** Days from now. Defaults: -1 and 365. */
  issued?: number;
  expires?: number;
  /** The domain to sign for, and the issuer to name. */
  signFor?: string;
  issuer?: string;
  /** False leaves out `format`. */
  declare?: boolean;
  /** True puts `trust` in a `trust_badge` document, not in the entry. */
  apart?: boolean;
  /** A change to the registry, made after signing. */
  afterwards?: RouteChange;
}

/** The key that each site's agents were attested with. */
export const rootKeys = new WeakMap<Site, Signer>();

async function certificateOf(pem: string, signer: Signer, days: number): Promise<string> {
  await import('reflect-metadata');
  const { PemConverter, X509CertificateGenerator } = await import('@peculiar/x509');
  const spki = signer.key.object.export({ format: 'der', type: 'spki' });
  const keys = {
    privateKey: await crypto.subtle.importKey('pkcs8', PemConverter.decodeFirst(pem), 'Ed25519', false, ['sign']),
    publicKey: await crypto.subtle.importKey('spki', spki, 'Ed25519', true, ['verify']),
  };
  const dates = { notBefore: new Date(Date.now() - 400 * DAY), notAfter: new Date(Date.now() + days * DAY) };
  return (await X509CertificateGenerator.createSelfSigned({ name: 'CN=Root', keys, ...dates })).toString('pem');
}

async function publishKey(site: Site, pem: string, signer: Signer, options: AttestOptions): Promise<void> {
  const { publish = 'pem', at = '/.well-known/ossa-root.pem', certificateDays = 400 } = options;
  const append = (text: string): void => site.setRoute(at, { body: `${site.route(at)?.body ?? ''}${text}` });
  if (publish === 'pem') append(publicForm(signer, 'pem'));
  else if (publish === 'private-pem') append(pem + publicForm(signer, 'pem'));
  else if (publish === 'certificate') append(await certificateOf(pem, signer, certificateDays));
  else if (publish === 'tlsa') site.setRecords('_ossa-agent._tcp TLSA', tlsaOf(signer));
  else if (publish === 'dnskey') site.setRecords('@ DNSKEY', `256 3 15 ${signer.key.bytes.toString('base64')}`);
  else if (publish === 'did')
    site.setRoute('/.well-known/did.json', { body: publicForm(signer, 'did.json', site.domain) });
  else if (publish !== 'nowhere') throw new UsageError(`"publish" cannot be ${publish}`);
}

/** Makes a root key, publishes it, and attests the agents of a DUADP registry with it. */
export async function attest(options: AttestOptions, site: Site): Promise<void> {
  const { document = REGISTRY, agents, issued = -1, expires = 365, declare = true } = options;
  const pem = generateKey();
  const signer = createSigner(pem);
  rootKeys.set(site, signer);
  await publishKey(site, pem, signer, options);

  const terms = {
    domain: options.signFor ?? site.domain,
    issuer: options.issuer?.replace('{key}', signer.did) ?? `did:web:${site.domain}`,
    issuedAt: Date.now() + issued * DAY,
    expiresAt: Date.now() + expires * DAY,
  };
  for (const agent of site.json<{ agents: JsonObject[] }>(document).agents) {
    if (agents && !agents.includes(String(agent.name))) continue;
    const attestation = { ...signAttestation(agent, terms, signer), ...(!declare && { format: undefined }) };
    const trust = JSON.parse(JSON.stringify({ level: 'org-verified', identity: agent.did, attestation }));
    const apart = `/badges/${agent.name}.json`;
    if (options.apart) site.setRoute(apart, { json: { trust } });
    Object.assign(agent, options.apart ? { trust_badge: site.url(apart) } : { trust });
  }
  if (options.afterwards) site.setRoute(document, options.afterwards);
}
