import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { prettyJson } from '../../base/files.js';
import { type JsonObject, sha256, textAt } from '../../base/values.js';
import { didKeyOf } from '../../crypto/did.js';
import { methodOf, sealOf } from '../../crypto/proof.js';
import { type Signer, signingAs } from '../../crypto/signer.js';
import { readJsonFile } from '../../engine/read-report.js';
import { revocationsIn } from '../../protocols/kit/badges/bitstring.js';
import type { Badge } from '../../protocols/kit/badges/credential.js';
import { requireOwn } from '../own-documents.js';
import { StatusList } from '../status-list.js';
import { isSetIn, type Ledger, noteRevocations } from './ledger.js';
import { FIRST_LIST, pathAt, urlIn } from './paths.js';
import type { StagedFiles } from './staged-files.js';

interface OpenList {
  list: StatusList;
  signer: Signer;
  file: string;
  isChanged: boolean;
}

function hasRevocationsOf(list: unknown, other: unknown): boolean {
  const [bits, others] = [revocationsIn(list), revocationsIn(other)];
  const isSameList = textAt(list, 'id') === textAt(other, 'id');
  return isSameList && !!others?.every((byte, at) => (byte & ~(bits?.[at] ?? 0)) === 0);
}

/** The status lists of a site that its key can sign: one for each issuer, and any that came with earlier badges. */
export class StatusLists {
  private readonly byUrl = new Map<string, OpenList>();
  /** By URL: the lists of other issuers that this run has taken in. */
  private readonly copies = new Map<string, unknown>();

  constructor(
    private readonly ledger: Ledger,
    private readonly files: StagedFiles,
    private readonly signer: Signer,
    private readonly earlierKeys: string[],
  ) {
    for (const { file, issuer } of ledger.lists) if (this.signerFor(issuer)) this.add(this.stored(file), file);
    this.reconcile();
  }

  /** What either a list or the ledger has revoked stays revoked, as when an older copy of one was put back. */
  reconcile(): void {
    noteRevocations(this.ledger, (place) => !!this.byUrl.get(place.statusListCredential)?.list.isRevoked(place));
    for (const { badge, revocation } of this.ledger.records) this.record(badge, !!revocation);
  }

  private stored(file: string): unknown {
    return readJsonFile(join(this.files.folder, file));
  }

  private signerFor(issuer = ''): Signer | undefined {
    if (issuer === this.signer.did) return this.signer;
    return issuer === didKeyOf(this.signer.key) ? signingAs(this.signer, issuer) : undefined;
  }

  private open(list: StatusList, signer: Signer, file: string, isChanged: boolean): OpenList {
    const open = { list, signer, file, isChanged };
    this.byUrl.set(list.url, open);
    const { lists } = this.ledger;
    if (!lists.some(({ url }) => url === list.url)) lists.push({ url: list.url, file, issuer: signer.did });
    return open;
  }

  /** Takes a signed list in. One that the site has already gains its places and revocations. */
  add(value: unknown, from?: string): void {
    const signer = this.signerFor(textAt(value, 'issuer')) ?? this.signer;
    const list = StatusList.read(value, signer, this.earlierKeys);
    const file = from ?? this.fileFor(list.url);
    if (!from && !this.byUrl.has(list.url) && this.files.has(file)) this.add(this.stored(file), file);
    const held = this.byUrl.get(list.url);
    if (held && held.signer.did !== signer.did) {
      throw new UsageError(`the site's list at ${list.url} belongs to ${held.signer.did}, not to ${signer.did}`);
    }
    if (held) {
      held.list.merge(list);
      held.isChanged = true;
    } else this.open(list, signer, file, !from || methodOf(sealOf(Object(value))) !== signer.method);
  }

  /** The site cannot sign the list of another issuer, but it can serve the copy that has every revocation. */
  async takeIn(value: JsonObject): Promise<void> {
    const [url, issuer = ''] = [textAt(value, 'id'), textAt(value, 'issuer')];
    if (!url || !revocationsIn(value) || this.signerFor(issuer)) return this.add(value);
    requireOwn('the status list', sealOf(value), this.signer, this.earlierKeys);
    const file = this.fileFor(url);
    const held = this.ledger.lists.find((list) => list.url === url);
    if (held && held.issuer !== issuer)
      throw new UsageError(`the site's list at ${url} belongs to ${held.issuer}, not to ${issuer}`);
    if (!held) this.ledger.lists.push({ url, file, issuer });
    const served = this.copies.get(url) ?? (this.files.has(file) ? this.stored(file) : value);
    const fullest = [value, served].find((one) => hasRevocationsOf(one, value) && hasRevocationsOf(one, served));
    if (!fullest) {
      throw new UsageError(
        `${join(this.files.folder, file)} would be replaced by a list that lacks some of what it holds; revoke those badges on that list too`,
      );
    }
    const bits = revocationsIn(fullest);
    noteRevocations(this.ledger, (place) => place.statusListCredential === url && isSetIn(bits, place));
    this.copies.set(url, fullest);
    await this.files.write(file, prettyJson(fullest));
  }

  private fileFor(url: string): string {
    return pathAt(this.ledger, url) ?? `lists/${sha256(url).slice(0, 16)}.json`;
  }

  /** Whether the site has the list at a URL. It takes one in that is in the folder already. */
  finds(url: string): boolean {
    const file = pathAt(this.ledger, url);
    const isKnown = (): boolean => this.ledger.lists.some((list) => list.url === url);
    if (!isKnown() && file && this.files.has(file)) this.add(this.stored(file), file);
    return isKnown();
  }

  /** The list that new badges go on. A list has one issuer, so a new issuer starts another. */
  private own(): OpenList {
    for (let count = 1; ; count++) {
      const file = count === 1 ? FIRST_LIST : `status-${count}.json`;
      const url = urlIn(this.ledger, file);
      if (!this.byUrl.has(url) && !this.files.has(file))
        return this.open(StatusList.create(url), this.signer, file, true);
      const isOurs = this.byUrl.has(url) || textAt(this.stored(file), 'issuer') === this.signer.did;
      const open = isOurs && this.finds(url) ? this.byUrl.get(url) : undefined;
      if (open?.signer.did === this.signer.did) return open;
    }
  }

  /** The options with which `issueBadges` adds to the site's list. What it gives back goes to `add`. */
  forIssuing(): { statusUrl: string; statusList: unknown } {
    const { list } = this.own();
    return { statusUrl: list.url, statusList: list.sign(this.signer, Date.now()) };
  }

  /** Makes a badge's list agree with the ledger. False when this key cannot sign that list. */
  record({ credentialStatus }: Badge, isRevoked: boolean): boolean {
    const open = this.byUrl.get(credentialStatus.statusListCredential);
    if (open?.list.record(credentialStatus, isRevoked)) open.isChanged = true;
    return !!open;
  }

  /** Its agent may have earlier badges that were never taken in. */
  revokeEarlier(badge: Badge): void {
    this.byUrl.get(badge.credentialStatus.statusListCredential)?.list.revokeEarlier(badge);
  }

  /** Says which of them must be served outside the site. */
  async write(): Promise<string[]> {
    const changed = [...this.byUrl.values()].filter(({ isChanged }) => isChanged);
    for (const { list, signer, file } of changed)
      await this.files.write(file, prettyJson(list.sign(signer, Date.now())));
    const written = [...changed.map(({ list }) => list.url), ...this.copies.keys()];
    return this.ledger.lists
      .filter(({ url, file }) => written.includes(url) && pathAt(this.ledger, url) !== file)
      .map(({ url, file }) => `${url} is outside the site: serve ${join(this.files.folder, file)} there`);
  }
}
