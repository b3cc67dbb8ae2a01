import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { explainFileError, prettyJson } from '../../base/files.js';
import { formatTime } from '../../base/time.js';
import { distinct } from '../../base/values.js';
import { didKeyOf, keyInDid } from '../../crypto/did.js';
import { digestOf, isSignedBy, sealOf, signDocument } from '../../crypto/proof.js';
import type { Signer } from '../../crypto/signer.js';
import { badgeImage } from '../image.js';
import { contentOf, whileLocked } from '../status-file.js';
import { keysWith, signerAt, writeDidDocument } from './keys.js';
import {
  type BadgeRecord,
  LEDGER_FILE,
  LEDGER_FORMAT,
  type Ledger,
  noLedger,
  type Revocation,
  readLedger,
  type StoredLedger,
} from './ledger.js';
import { archivePathOf, FIRST_LIST, INDEX_PAGE, siteUrlOf, stemsOf } from './paths.js';
import { StagedFiles } from './staged-files.js';
import { currentOf, statusOf } from './standing.js';
import { StatusLists } from './status-lists.js';

export interface SiteOptions {
  /** The folder. */
  site: string;
  signer: Signer;
  /** Where the folder is served. A site that exists knows. */
  url?: string;
  /** The did:web to issue as. Default: the site's issuer, or the signer's DID for a new site. */
  did?: string;
  staging?: boolean;
  /** The did:key of a key that the site was signed with before. What it signed stays valid. */
  earlierKey?: string[];
  /** The did:key of a key that must count no more. What it signed is revoked. */
  retireKey?: string[];
  /** What pages call the auditor, and its logo as a data URL. An empty one removes what the site had. */
  name?: string;
  logo?: string;
}

/** The pages that go with a ledger, by path. */
export type Pages = (ledger: Ledger, now: number) => Iterable<[path: string, text: string]>;

function newLedger({ site, url, staging = false }: SiteOptions): Ledger {
  if (url === undefined) throw noLedger(site);
  if (existsSync(join(site, INDEX_PAGE))) {
    throw new UsageError(
      `${join(site, INDEX_PAGE)} would be replaced; move it away, or give --site a folder of its own`,
    );
  }
  const empty = { auditor: {}, keys: [], lists: [], records: [] };
  return { format: LEDGER_FORMAT, kind: 'ledger', url: siteUrlOf(url), issuer: '', staging, ...empty };
}

function requireSameSite({ ledger, seal }: StoredLedger, options: SiteOptions, vouched: string[]): void {
  const { site, url, staging, signer } = options;
  if (url !== undefined && siteUrlOf(url) !== ledger.url) {
    throw new UsageError(
      `${site} is the site at ${ledger.url}, and its badges name that URL; it cannot move to ${url}`,
    );
  }
  if (staging && !ledger.staging) throw new UsageError(`${site} holds real badges; give --staging a folder of its own`);
  if ([signer.key, ...vouched.map((did) => keyInDid(did, '--earlier-key'))].some((key) => isSignedBy(seal, key)))
    return;
  throw new UsageError(
    `${site} was signed with another key, ${ledger.keys.at(-1)?.didKey}. If that one was yours and you are changing keys, give it as --earlier-key`,
  );
}

/** An auditor's site, open for changes. Nothing in the folder changes before `save`. */
export class Practice {
  readonly ledger: Ledger;
  readonly signer: Signer;
  readonly lists: StatusLists;
  /** The did:key of each key whose signature is the auditor's own. */
  readonly ownKeys: string[];
  /** What the auditor should know. */
  readonly warnings: string[] = [];
  private readonly storedDigest?: string;
  private readonly asOpened: string;
  private readonly watched: string[];

  constructor(
    readonly files: StagedFiles,
    options: SiteOptions,
  ) {
    const retiring = (options.retireKey ?? []).map((did) => didKeyOf(keyInDid(did, '--retire-key')));
    const vouched = [...(options.earlierKey ?? []), ...retiring];
    const stored = readLedger(options.site);
    if (stored) requireSameSite(stored, options, vouched);
    const ledger = stored?.ledger ?? newLedger(options);
    this.ledger = ledger;
    this.storedDigest = stored?.seal.digest;
    this.watched = [LEDGER_FILE, FIRST_LIST, ...ledger.lists.map(({ file }) => file)];
    this.asOpened = this.snapshot();

    this.signer = signerAt(ledger.keys, options.signer, options.did);
    this.ownKeys = distinct([...vouched, ...ledger.keys.flatMap(({ didKey, retired }) => (retired ? [] : didKey))]);
    if (stored && ledger.issuer !== this.signer.did) {
      this.warnings.push(
        `the issuer is now ${this.signer.did}: whoever gave --auditor ${ledger.issuer} must change it`,
      );
    }
    ledger.issuer = this.signer.did;
    ledger.keys = keysWith(ledger.keys, this.signer, retiring);
    const { name = ledger.auditor.name, logo = ledger.auditor.logo } = options;
    ledger.auditor = { ...(name?.trim() && { name: name.trim() }), ...(logo && { logo }) };
    this.lists = new StatusLists(ledger, files, this.signer, this.ownKeys);
    for (const didKey of retiring) this.revokeSignedBy(didKey);
  }

  private snapshot(): string {
    return this.watched.map((file) => contentOf(join(this.files.folder, file))).join();
  }

  private revokeSignedBy(didKey: string): void {
    const key = keyInDid(didKey, '--retire-key');
    const live = this.ledger.records.filter((record) => statusOf(record, Date.now()) === 'valid');
    for (const record of live.filter(({ badge }) => isSignedBy(sealOf({ ...badge }), key))) {
      this.mark(record, { reason: 'the key that signed it was retired', byHand: false });
    }
  }

  private mark(record: BadgeRecord, cause: Pick<Revocation, 'reason' | 'byHand'>): void {
    const { revocation: earlier, badge } = record;
    const isListed = this.lists.record(badge, true);
    record.revocation = {
      ...(earlier ?? { at: formatTime(Date.now()), ...(!isListed && { unlisted: true }) }),
      ...(cause.reason && { reason: cause.reason }),
      byHand: cause.byHand,
    };
    const warning = `the list of ${badge.issuer} cannot be signed with this key. Its revoked badges leave the site, but copies verify until they expire`;
    if (!isListed && !this.warnings.includes(warning)) this.warnings.push(warning);
  }

  /** Revokes an agent's current badge, and those of its earlier ones that would still verify. */
  revoke(current: BadgeRecord, cause: Pick<Revocation, 'reason' | 'byHand'>, among = this.ledger.records): void {
    const stems = stemsOf(current);
    for (const record of among.filter((one) => stems.includes(stemsOf(one)[0]))) {
      if (record === current || statusOf(record, Date.now()) === 'valid') this.mark(record, cause);
    }
    this.lists.revokeEarlier(current.badge);
  }

  private async writeBadges(now: number): Promise<void> {
    const { ledger, files } = this;
    const current = new Set(currentOf(ledger.records));
    for (const record of ledger.records) {
      const { badge, revocation } = record;
      const stems = current.has(record) ? stemsOf(record) : [];
      for (const path of stems.length > 0 ? stems.map((stem) => `${stem}.json`) : [archivePathOf(badge)]) {
        if (revocation?.unlisted) files.remove(path);
        else await files.write(path, prettyJson(badge));
      }
      const look = { status: statusOf(record, now), issuerName: ledger.auditor.name };
      for (const stem of stems) await files.write(`${stem}.svg`, badgeImage(badge, look));
    }
  }

  /** What a file rests on goes into place before it: reports, keys, lists, the ledger, and then all that follows from it. */
  async save(pages: Pages): Promise<void> {
    const { ledger, files, warnings } = this;
    const now = Date.now();
    warnings.push(...(await writeDidDocument(ledger, files)), ...(await this.lists.write()));
    if (digestOf(ledger) !== this.storedDigest)
      await files.write(LEDGER_FILE, prettyJson(signDocument(ledger, this.signer)));
    await this.writeBadges(now);
    for (const [path, text] of pages(ledger, now)) await files.write(path, text);
    // A run that stood still for too long has lost its lock.
    if (this.snapshot() !== this.asOpened) throw files.overtaken();
    files.commit();
  }
}

/** Opens a site for one run at a time. The lock is that of its status list, which `badge issue` and `revoke` take too. */
export function withPractice<T>(options: SiteOptions, work: (practice: Practice) => Promise<T>): Promise<T> {
  return whileLocked(join(options.site, FIRST_LIST), 'refuse', async () => {
    const files = new StagedFiles(options.site);
    try {
      return await work(new Practice(files, options));
    } catch (error) {
      throw explainFileError(error);
    } finally {
      files.discard();
    }
  });
}
