import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { prettyJson } from '../../base/files.js';
import { isObject, type JsonObject, listAt, textAt } from '../../base/values.js';
import {
  didDocumentOf,
  didKeyOf,
  didOf,
  keyInDid,
  locateDidWeb,
  RELATIONSHIPS,
  resolutionOf,
} from '../../crypto/did.js';
import { type Signer, signingAs } from '../../crypto/signer.js';
import { readJsonFile } from '../../engine/read-report.js';
import type { Ledger, LedgerKey } from './ledger.js';
import { pathAt } from './paths.js';
import type { StagedFiles } from './staged-files.js';

/** The key under the name that the site signs with. A did:key ends with its key, and a did:web outlasts it. */
export function signerAt(keys: LedgerKey[], signer: Signer, did?: string): Signer {
  const last = keys.at(-1);
  const issuer = did ?? (last && locateDidWeb(didOf(last.method)) ? didOf(last.method) : signer.did);
  const known = keys.findLast(({ didKey, method }) => didKey === didKeyOf(signer.key) && didOf(method) === issuer);
  return known || issuer !== signer.did ? signingAs(signer, known?.method ?? issuer) : signer;
}

/** The site's keys once `signer` is the one in use, and those in `retiring` count no more. */
export function keysWith(keys: LedgerKey[], signer: Signer, retiring: string[]): LedgerKey[] {
  const own = { method: signer.method, didKey: didKeyOf(signer.key) };
  const stray = retiring.find((didKey) => !keys.some((key) => key.didKey === didKey));
  if (stray) throw new UsageError(`--retire-key: this site has never signed with ${stray}`);
  const marked = keys.map((key): LedgerKey => (retiring.includes(key.didKey) ? { ...key, retired: true } : key));
  if (marked.some(({ didKey, retired }) => retired && didKey === own.didKey)) {
    throw new UsageError('a retired key cannot sign; give --key a new one, from `assay keygen`');
  }
  if (marked.some(({ method, didKey }) => method === own.method && didKey !== own.didKey)) {
    throw new UsageError(`${own.method} names an earlier key; give --did another #fragment, or none`);
  }
  return [...marked.filter(({ method }) => method !== own.method), own];
}

/** An auditor's own document keeps all else that it holds, such as services and keys for other uses. */
function amended(document: JsonObject, issuer: string, keys: LedgerKey[]): JsonObject {
  const { methods } = resolutionOf(issuer, document);
  const retired = keys.filter((key) => key.retired).map(({ didKey }) => didKey);
  const gone = Object.values(methods)
    .flat()
    .flatMap(({ id, key }) => (key && retired.includes(didKeyOf(key)) ? id : []));
  const live = keys.filter((key) => !key.retired && didOf(key.method) === issuer);
  const missing = live.flatMap(({ method, didKey }) => {
    const listed = methods.assertionMethod.find(({ id }) => id === method);
    if (!listed) return { method, key: keyInDid(didKey, 'the ledger') };
    if (listed.key && didKeyOf(listed.key) === didKey) return [];
    throw new UsageError(`the site's did.json has another key as ${method}; give --did another #fragment, or none`);
  });
  // The newest comes first, since a verifier reads only so many.
  const added = didDocumentOf(issuer, missing.toReversed());
  const dropped = [...gone, ...missing.map(({ method }) => method)];
  const stays = (item: unknown): boolean =>
    !dropped.includes((textAt(item, 'id') ?? String(item)).replace(/^(?=#)/, issuer));
  const lists = RELATIONSHIPS.map((name) => [name, [...listAt(added, name), ...listAt(document, name).filter(stays)]]);
  return dropped.length > 0 ? { ...added, ...document, ...Object.fromEntries(lists) } : document;
}

/** Writes the document of a did:web issuer. When it changes and its URL is outside the site, it says so. */
export async function writeDidDocument(ledger: Ledger, files: StagedFiles): Promise<string[]> {
  const url = locateDidWeb(ledger.issuer)?.url;
  if (!url) return [];
  const served = pathAt(ledger, url);
  const path = served ?? 'did.json';
  const place = join(files.folder, path);
  const before = files.has(path) ? readJsonFile(place) : { id: ledger.issuer };
  if (!isObject(before) || before.id !== ledger.issuer) {
    throw new UsageError(`${place} is not the document of ${ledger.issuer}; move it away, or give another --did`);
  }
  const document = amended(before, ledger.issuer, ledger.keys);
  if (document === before) return [];
  await files.write(path, prettyJson(document));
  return served ? [] : [`${url} is outside the site: serve ${place} there, or its new badges cannot be verified`];
}
