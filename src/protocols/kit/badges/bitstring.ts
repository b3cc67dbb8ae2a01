import { gunzipSync, gzipSync } from 'node:zlib';
import { unlessThrown } from '../../../base/errors.js';
import { LIMITS } from '../../../base/limits.js';
import { member } from '../../../base/values.js';
import { hasType } from './credential.js';

export const STATUS_LIST_TYPE = 'BitstringStatusListCredential';

/** The least that Bitstring Status List 1.0 allows: 131,072 entries. */
export const LIST_BYTES = 16 * 1024;

export const encodeBits = (bits: Buffer): string => `u${gzipSync(bits).toString('base64url')}`;

export function decodeBits(text: unknown, maxBytes = LIMITS.statusListBytes, least = LIST_BYTES): Buffer | undefined {
  if (typeof text !== 'string' || !/^u[\w-]+$/.test(text)) return undefined;
  const bits = unlessThrown(() => gunzipSync(Buffer.from(text.slice(1), 'base64url'), { maxOutputLength: maxBytes }));
  return bits && bits.length >= least ? bits : undefined;
}

/** Index 0 is the leftmost bit. Undefined past the end. */
export function bitAt(bits: Buffer, index: number): boolean | undefined {
  const byte = bits[Math.floor(index / 8)];
  return byte === undefined ? undefined : (byte & (0x80 >> (index % 8))) !== 0;
}

export function setBit(bits: Buffer, index: number): void {
  const at = Math.floor(index / 8);
  bits.writeUInt8(bits.readUInt8(at) | (0x80 >> (index % 8)), at);
}

/** The bits of a revocation list, or undefined when the value is not one. The signature is not looked at. */
export function revocationsIn(list: unknown, maxBytes?: number): Buffer | undefined {
  const subject = member(list, 'credentialSubject');
  const isForRevocation = [member(subject, 'statusPurpose')].flat().includes('revocation');
  return hasType(list, STATUS_LIST_TYPE) && isForRevocation
    ? decodeBits(member(subject, 'encodedList'), maxBytes)
    : undefined;
}
