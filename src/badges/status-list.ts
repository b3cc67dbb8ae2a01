import { randomInt } from 'node:crypto';
import { UsageError } from '../base/errors.js';
import { formatTime } from '../base/time.js';
import { isObject, type JsonObject, member, sha256, textAt } from '../base/values.js';
import { didOf } from '../crypto/did.js';
import { methodOf, type Signed, sealOf, signDocument } from '../crypto/proof.js';
import type { Signer } from '../crypto/signer.js';
import {
  bitAt,
  decodeBits,
  encodeBits,
  LIST_BYTES,
  revocationsIn,
  STATUS_LIST_TYPE,
  setBit,
} from '../protocols/kit/badges/bitstring.js';
import { agentOf, type Badge, CREDENTIAL_CONTEXT } from '../protocols/kit/badges/credential.js';
import { requireOwn } from './own-documents.js';

/** A badge that has not yet ended: a digest of its agent, its place, and its end in milliseconds. */
type Holder = [agent: string, index: number, until: number];

const holderName = (badge: Pick<Badge, 'credentialSubject'>): string => sha256(agentOf(badge)).slice(0, 16);

/** An auditor's own list. It also records which places are taken, and by whom, so that the one file is all the state there is. */
export class StatusList {
  private constructor(
    readonly url: string,
    private readonly revoked: Buffer,
    private readonly assigned: Buffer,
    /** In order of issue. */
    private readonly holders: Holder[] = [],
  ) {}

  static create(url: string): StatusList {
    return new StatusList(url, Buffer.alloc(LIST_BYTES), Buffer.alloc(LIST_BYTES));
  }

  /** Signing an edited list again would make the edit ours, so it must be intact. */
  static read(list: unknown, signer: Signer, earlierKeys?: string[]): StatusList {
    const [url, revoked] = [textAt(list, 'id'), revocationsIn(list)];
    const assigned = decodeBits(member(list, 'credentialSubject', 'assignedList'));
    if (!isObject(list) || !url || !revoked || assigned?.length !== revoked.length) {
      throw new UsageError('the status list is not one that `assay badge issue` wrote');
    }
    const seal = sealOf(list);
    if (list.issuer !== signer.did || didOf(methodOf(seal)) !== signer.did) {
      throw new UsageError(`the status list belongs to ${textAt(list, 'issuer')}, not to ${signer.did}`);
    }
    requireOwn('the status list', seal, signer, earlierKeys);
    const holders = decodeBits(member(list, 'credentialSubject', 'holderList'), undefined, 0);
    return new StatusList(url, revoked, assigned, holders && JSON.parse(holders.toString()));
  }

  /** Places are drawn at random, as the specification advises. */
  assign(badge: Pick<Badge, 'credentialSubject' | 'validUntil'>): Badge['credentialStatus'] {
    const size = this.assigned.length * 8;
    const start = randomInt(size);
    for (let step = 0; step < size; step++) {
      const index = (start + step) % size;
      if (bitAt(this.assigned, index)) continue;
      setBit(this.assigned, index);
      this.holders.push([holderName(badge), index, Date.parse(badge.validUntil)]);
      return {
        id: `${this.url}#${index}`,
        type: 'BitstringStatusListEntry',
        statusPurpose: 'revocation',
        statusListIndex: String(index),
        statusListCredential: this.url,
      };
    }
    throw new UsageError('the status list is full; start another, with a new --status-url and --status');
  }

  private indexOf({ statusListCredential, statusListIndex }: Badge['credentialStatus']): number {
    if (statusListCredential !== this.url) {
      throw new UsageError(`the badge is on the list at ${statusListCredential}, and this is the list at ${this.url}`);
    }
    const index = Number(statusListIndex);
    if (bitAt(this.revoked, index) === undefined) throw new UsageError(`the status list has no place ${index}`);
    return index;
  }

  isRevoked(place: Badge['credentialStatus']): boolean {
    return !!bitAt(this.revoked, this.indexOf(place));
  }

  /** Marks a place as taken, and perhaps as revoked. It says whether that changed the list. */
  record(place: Badge['credentialStatus'], isRevoked: boolean): boolean {
    const index = this.indexOf(place);
    const lacking = [this.assigned, ...(isRevoked ? [this.revoked] : [])].filter((bits) => !bitAt(bits, index));
    for (const bits of lacking) setBit(bits, index);
    return lacking.length > 0;
  }

  /** Takes on the places and revocations of another copy of this list. */
  merge(other: StatusList): void {
    for (const [own, theirs] of [
      [this.revoked, other.revoked],
      [this.assigned, other.assigned],
    ] as const) {
      own.set(own.map((byte, at) => byte | (theirs[at] ?? 0)));
    }
    const held = new Set(this.holders.map(([, index]) => index));
    for (const holder of other.holders) if (!held.has(holder[1])) this.holders.push(holder);
  }

  /** Revokes the badges that the same agent was given before this one. */
  revokeEarlier(badge: Badge): void {
    const name = holderName(badge);
    const places = this.holders.flatMap(([agent, index]) => (agent === name ? index : []));
    const position = places.indexOf(Number(badge.credentialStatus.statusListIndex));
    for (const index of places.slice(0, Math.max(position, 0))) setBit(this.revoked, index);
  }

  sign(signer: Signer, now: number): Signed<JsonObject> {
    const credentialSubject = {
      id: `${this.url}#list`,
      type: 'BitstringStatusList',
      statusPurpose: 'revocation',
      encodedList: encodeBits(this.revoked),
      assignedList: encodeBits(this.assigned),
      holderList: encodeBits(Buffer.from(JSON.stringify(this.liveHolders(now)))),
    };
    const head = { '@context': CREDENTIAL_CONTEXT, id: this.url, type: ['VerifiableCredential', STATUS_LIST_TYPE] };
    return signDocument({ ...head, issuer: signer.did, validFrom: formatTime(now), credentialSubject }, signer, now);
  }

  /** A badge that has ended is kept while an earlier one of its agent lasts, since revoking it must reach that one. */
  private liveHolders(now: number): Holder[] {
    const live = new Set<string>();
    return this.holders.filter(([agent, , until]) => (until > now ? live.add(agent) : live).has(agent));
  }
}
