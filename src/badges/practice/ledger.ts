import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError, unlessThrown } from '../../base/errors.js';
import { isObject, member } from '../../base/values.js';
import { keyInDid } from '../../crypto/did.js';
import { isSignedBy, type Seal, sealOf } from '../../crypto/proof.js';
import { readJsonFile } from '../../engine/read-report.js';
import { bitAt, revocationsIn } from '../../protocols/kit/badges/bitstring.js';
import { type Badge, newerFormat } from '../../protocols/kit/badges/credential.js';

export const LEDGER_FILE = 'ledger.json';
export const LEDGER_FORMAT = 1;

export interface Revocation {
  /** Not set when it was made on the status list alone. */
  at?: string;
  reason?: string;
  /** The auditor chose it, so no run gives the agent another badge until its domain is named. */
  byHand: boolean;
  /** Its status list is that of an issuer whose key is no longer in use, so the list cannot say so. */
  unlisted?: true;
}

/** The flags that a client was certified with, and that its renewals keep. */
export interface Terms {
  profile?: string[];
  require?: string[];
  days?: number;
}

export interface BadgeRecord {
  badge: Badge;
  /** Its file name, then those that its agent had before a change of name, which the client may still link to. */
  names: string[];
  /** The path of its audit's page, if the site has one. */
  auditPage?: string;
  terms?: Terms;
  revocation?: Revocation;
}

export interface LedgerKey {
  /** The verification method that its proofs name. */
  method: string;
  didKey: string;
  retired?: true;
}

/** What a site has issued. Its pages, pictures and badge files all follow from this. */
export interface Ledger {
  format: typeof LEDGER_FORMAT;
  kind: 'ledger';
  /** Where the folder is served, with a final slash. */
  url: string;
  issuer: string;
  staging: boolean;
  /** `logo` is a data URL. */
  auditor: { name?: string; logo?: string };
  /** The one in use comes last. */
  keys: LedgerKey[];
  lists: { url: string; file: string; issuer: string }[];
  /** In order of issue. */
  records: BadgeRecord[];
}

/** A revocation may have been made with `badge revoke --status`, which knows of no ledger. */
export function noteRevocations({ records }: Ledger, isRevoked: (place: Badge['credentialStatus']) => boolean): void {
  for (const record of records) if (isRevoked(record.badge.credentialStatus)) record.revocation ??= { byHand: true };
}

export const isSetIn = (bits: Buffer | undefined, { statusListIndex }: Badge['credentialStatus']): boolean =>
  !!bits && !!bitAt(bits, Number(statusListIndex));

function revocationsAt(path: string): Buffer {
  const bits = existsSync(path) && revocationsIn(readJsonFile(path));
  if (bits) return bits;
  throw new UsageError(`${path} is missing or is no status list, and a new one would undo its revocations; restore it`);
}

export interface StoredLedger {
  ledger: Ledger;
  seal: Seal;
}

/** The ledger is known to be intact. Whether its key is the right one is for the caller to say. */
export function readLedger(folder: string): StoredLedger | undefined {
  const file = join(folder, LEDGER_FILE);
  if (!existsSync(file)) return undefined;
  const value = readJsonFile(file);
  if (!isObject(value) || member(value, 'kind') !== 'ledger') {
    throw new UsageError(`${file} was not written by assay certify; move it away, or choose another folder`);
  }
  const newer = newerFormat(value, LEDGER_FORMAT);
  if (newer) throw new UsageError(`${file}: ${newer.message}`);
  const { proof: _, ...unsigned } = value;
  const [ledger, seal] = [unsigned as unknown as Ledger, sealOf(value)];
  const key = unlessThrown(() => keyInDid(ledger.keys.at(-1)?.didKey ?? '', file));
  if (!key || !isSignedBy(seal, key)) throw new UsageError(`${file} was edited or damaged; restore it from a backup`);
  const lists = new Map(ledger.lists.map(({ url, file: list }) => [url, revocationsAt(join(folder, list))]));
  noteRevocations(ledger, (place) => isSetIn(lists.get(place.statusListCredential), place));
  return { ledger, seal };
}

export function noLedger(folder: string): UsageError {
  return new UsageError(
    `${folder} has no ${LEDGER_FILE}; \`assay certify\` starts a site when it is given a domain and --url`,
  );
}
