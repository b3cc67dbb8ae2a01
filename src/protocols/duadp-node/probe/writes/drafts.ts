import { createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { formatTime } from '../../../../base/time.js';
import { type JsonObject, sha256 } from '../../../../base/values.js';
import { didKeyOf } from '../../../../crypto/did.js';
import type { PublicKey } from '../../../../crypto/ed25519.js';
import { readKeyObject } from '../../../../crypto/key-formats.js';
import type { Io } from '../../../../model/evidence.js';
import { KINDS, type ListName } from '../../node.js';
import { signedPart } from '../../signing-input.js';

export type Draft = JsonObject & { metadata: JsonObject & { name: string }; identity: JsonObject };

/** What precedes the seed in the PKCS #8 form of an Ed25519 key (RFC 8410, section 10.3). */
const PKCS8_HEADER = '302e020100300506032b657004220420';

const DESCRIPTION = 'A conformance probe by agent-assay. It does nothing, and may be deleted.';

/** Writes the resources that the write checks publish. Names and key come from the audit's nonces, so they replay. */
export class Drafts {
  private readonly privateKey;
  private readonly publicKey: PublicKey;

  constructor(
    private readonly io: Io,
    private readonly namespace: string,
    private readonly type: ListName,
    private readonly nodeUrl: string,
  ) {
    const der = Buffer.from(PKCS8_HEADER + sha256(io.nonce('key of the write checks')), 'hex');
    this.privateKey = createPrivateKey({ key: der, format: 'der', type: 'pkcs8' });
    this.publicKey = readKeyObject(createPublicKey(this.privateKey)).key as PublicKey;
  }

  /** A node may never let a deleted name return, so each is new. */
  named(purpose: string, name = `assay-probe-${this.io.nonce(`${purpose} at ${this.nodeUrl}`)}`): Draft {
    const [did, now] = [didKeyOf(this.publicKey), formatTime(this.io.observedAt)];
    const { multikey } = this.publicKey;
    return {
      apiVersion: 'ossa/v0.4',
      kind: KINDS[this.type],
      metadata: { name, version: '1.0.0', description: DESCRIPTION },
      identity: {
        did,
        gaid: `agent://${this.namespace}/${this.type}/${name}`,
        keys: {
          signing: { id: `${did}#${multikey}`, type: 'Ed25519VerificationKey2020', public_key_multibase: multikey },
        },
        service_account: { id: name, type: 'bot', scopes: [] },
        provenance: { publisher: did, created: now, published: now },
        lifecycle: { status: 'active' },
      },
      spec: this.type === 'agents' ? { role: DESCRIPTION } : { description: DESCRIPTION },
    };
  }

  signed(draft: Draft): Draft {
    const value = sign(null, Buffer.from(signedPart(draft) as string), this.privateKey).toString('base64url');
    const timestamp = formatTime(this.io.observedAt);
    return { ...draft, signature: { algorithm: 'Ed25519', value, signer: didKeyOf(this.publicKey), timestamp } };
  }
}

export function withMetadata(draft: Draft, metadata: JsonObject): Draft {
  return { ...draft, metadata: { ...draft.metadata, ...metadata } };
}
