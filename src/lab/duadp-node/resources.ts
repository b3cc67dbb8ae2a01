import { generateKeyPairSync, type KeyObject, sign } from 'node:crypto';
import { base58 } from '@scure/base';
import { canonicalJson } from '../../base/canonical.js';
import { DAY, formatTime } from '../../base/time.js';
import { type JsonObject, sha256, textAt } from '../../base/values.js';
import { changeRoute } from '../routes.js';
import type { RouteChange } from '../scenario.js';
import type { LabNode } from './node.js';

export const KINDS = { skills: 'Skill', agents: 'Agent', tools: 'Tool' } as const;
export type ListType = keyof typeof KINDS;
export const LIST_TYPES = Object.keys(KINDS) as ListType[];

export type Resource = JsonObject & { metadata: JsonObject & { name: string } };

type Changes = Pick<RouteChange, 'set' | 'remove'>;

/** `set` and `remove` are applied before the resource is signed. */
export interface Edit extends Changes {
  /** Applied after it is signed. */
  afterSigning?: Changes;
  /** Whose key signs it, and is its `identity.did`. Default: a did:web of its own. `none` leaves it unsigned. */
  signer?: 'own' | 'node' | 'key' | 'none';
  /** The signature is by the key that the resource states, which its DID document does not have. */
  unpublishedKey?: boolean;
  /** As the prose has it: only `signature` is left out. */
  coversHash?: boolean;
  /** As the Python and Go SDKs write keys. */
  legacyKey?: boolean;
  algorithm?: 'Ed25519' | 'ES256';
  /** Changes to its DID document, or false for none. */
  did?: RouteChange | false;
  /** Its TXT record, or false for none. */
  txt?: string | false;
}

/** The lab signs and writes keys by itself, so that a slip in the checks' own code cannot cancel out. */
export interface Identity {
  did: string;
  privateKey: KeyObject;
  multibase: string;
  /** The members of its verification method that give the key. */
  material: JsonObject;
}

export function newIdentity(did: string | undefined, { algorithm, legacyKey }: Edit = {}): Identity {
  const { privateKey, publicKey } =
    algorithm === 'ES256' ? generateKeyPairSync('ec', { namedCurve: 'P-256' }) : generateKeyPairSync('ed25519');
  const jwk = publicKey.export({ format: 'jwk' });
  const x = Buffer.from(jwk.x as string, 'base64url');
  const prefix = jwk.y ? [0x80, 0x24, 2 + ((Buffer.from(jwk.y, 'base64url').at(-1) ?? 0) & 1)] : [0xed, 0x01];
  const multibase = `z${legacyKey ? jwk.x : base58.encode(Buffer.concat([Buffer.from(prefix), x]))}`;
  const material = jwk.y
    ? { type: 'JsonWebKey2020', publicKeyJwk: jwk }
    : { type: 'Ed25519VerificationKey2020', publicKeyMultibase: multibase };
  return { did: did ?? `did:key:${multibase}`, privateKey, multibase, material };
}

export function didDocumentOf({ did, material }: Identity, services: JsonObject, controller?: string): JsonObject {
  return {
    '@context': ['https://www.w3.org/ns/did/v1', 'https://w3id.org/security/suites/ed25519-2020/v1'],
    id: did,
    controller,
    verificationMethod: [{ id: `${did}#key-1`, controller: did, ...material }],
    authentication: [`${did}#key-1`],
    assertionMethod: [`${did}#key-1`],
    service: Object.entries(services).map(([type, serviceEndpoint]) => ({
      id: `${did}#${type}`,
      type,
      serviceEndpoint,
    })),
  };
}

function soundResource(domain: string, type: ListType, name: string, identity: Identity, tier: string): Resource {
  const gaid = `agent://${domain}/${type}/${name}`;
  const [created, expires] = [-30, 300].map((days) => formatTime(Date.now() + days * DAY));
  const topic = name.split('-')[0] as string;
  return {
    apiVersion: 'ossa/v0.5',
    kind: KINDS[type],
    metadata: {
      name,
      version: '1.0.0',
      description: `Demonstrates ${name} & <nothing else>.`,
      uri: gaid,
      category: `${topic}-work`,
      tags: [topic, 'demo'],
      trust_tier: tier,
      created,
    },
    identity: {
      did: identity.did,
      gaid,
      dns: { record: `_duadp-${KINDS[type].toLowerCase()}.${name}.${domain}` },
      keys: {
        signing: {
          id: `${identity.did}#key-1`,
          type: identity.material.type,
          public_key_multibase: identity.multibase,
        },
      },
      service_account: { id: `${name}@${domain}`, type: 'bot', scopes: ['read:skills'] },
      provenance: { creator: `did:web:${domain}`, publisher: `did:web:${domain}`, created, published: created },
      lifecycle: { status: 'active', expires },
      compliance: {
        safety: { human_oversight: 'optional', max_autonomy_level: 'supervised' },
        data_handling: { pii_access: false },
      },
      reputation: { trust_tier: tier },
    },
    spec: { capabilities: [`${topic}-handling`], ...(type === 'tools' && { protocol: 'function' }) },
  };
}

function changed(resource: Resource, { set, remove }: Changes = {}): Resource {
  return changeRoute({ json: resource }, { set, remove }).json as Resource;
}

function signed(
  resource: Resource,
  { did, privateKey }: Identity,
  { algorithm = 'Ed25519', coversHash }: Edit,
): Resource {
  const hashed = { ...resource, content_hash: sha256(canonicalJson(resource) as string) };
  const input = Buffer.from(canonicalJson(coversHash ? hashed : resource) as string);
  const value = sign(algorithm === 'ES256' ? 'sha256' : null, input, { key: privateKey, dsaEncoding: 'ieee-p1363' });
  const signature = { algorithm, value: value.toString('base64url'), signer: did, timestamp: formatTime(Date.now()) };
  return { ...hashed, signature };
}

const TIERS = { own: 'verified-signature', node: 'verified-signature', key: 'signed', none: 'community' };

/** Makes a resource, and publishes its DID document and TXT record. */
export function makeResource(node: LabNode, type: ListType, name: string, edit: Edit = {}): Resource {
  const { domain } = node.site;
  const { signer = 'own' } = edit;
  const ownDid = `did:web:${domain}:${type}:${name}`;
  const published = signer === 'node' ? node.identity : newIdentity(signer === 'key' ? undefined : ownDid, edit);
  const identity = edit.unpublishedKey ? newIdentity(published.did) : published;
  const resource = changed(soundResource(domain, type, name, identity, TIERS[signer]), edit);

  if (identity.did === ownDid && edit.did !== false) {
    const endpoint = textAt(resource, 'identity', 'operational', 'endpoint');
    const services = {
      DuadpResource: `https://${domain}/api/v1/${type}/${name}`,
      ...(endpoint && { AgentInvocation: endpoint }),
    };
    const json = didDocumentOf(published, services, node.id);
    node.didDocuments.set(`/${type}/${name}/did.json`, changeRoute({ json }, edit.did ?? {}));
  }
  if (edit.txt !== false) {
    const text = edit.txt ?? `v=duadp1 kind=${KINDS[type]} did=${identity.did}`;
    node.site.setRecords(`_duadp-${KINDS[type].toLowerCase()}.${name} TXT`, JSON.stringify(text));
  }
  node.signers.set(name, ({ signature: _, content_hash: __, ...rest }) => signed(rest, identity, edit));
  return changed(signer === 'none' ? resource : signed(resource, identity, edit), edit.afterSigning);
}
