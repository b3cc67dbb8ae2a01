import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError, unlessThrown } from '../../base/errors.js';
import { prettyJson } from '../../base/files.js';
import { compareText, distinct, isObject, type JsonObject, member } from '../../base/values.js';
import { didKeyOf, didOf, locateDidWeb } from '../../crypto/did.js';
import { digestOf, isSignedBy, methodOf, sealOf } from '../../crypto/proof.js';
import { readJsonFile, reportFault } from '../../engine/read-report.js';
import type { Report } from '../../model/report.js';
import { STATUS_LIST_TYPE } from '../../protocols/kit/badges/bitstring.js';
import { agentOf, type Badge, badgeFault, hasType, looksLikeBadge } from '../../protocols/kit/badges/credential.js';
import { SUPERSEDED } from '../folder.js';
import { requireOwn } from '../own-documents.js';
import { chosenProfilesOf } from '../verification.js';
import type { BadgeRecord, Terms } from './ledger.js';
import { folderOf, freeName, pathAt, reportStemOf } from './paths.js';
import type { Practice, SiteOptions } from './practice.js';
import { statusOf } from './standing.js';

type Found<T> = { file: string; value: T };

/** What `sign` and `badge issue` wrote. */
export interface EarlierWork {
  badges: Found<Badge>[];
  lists: Found<JsonObject>[];
  reports: Found<Report>[];
}

function jsonFilesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => join(folder, name));
}

/** Sorts files by what they hold. A folder stands for its JSON files, and a badge brings along those that it superseded. */
export function readEarlierWork(paths: string[]): EarlierWork {
  const work: EarlierWork = { badges: [], lists: [], reports: [] };
  const read = (file: string, isNamed: boolean): void => {
    const value = readJsonFile(file);
    const flaw = looksLikeBadge(value) && badgeFault(value);
    if (flaw) throw new UsageError(`${file}: ${flaw.message}`);
    if (looksLikeBadge(value)) work.badges.push({ file, value: value as unknown as Badge });
    else if (hasType(value, STATUS_LIST_TYPE)) work.lists.push({ file, value });
    else if (isObject(value) && member(value, 'proof') && !reportFault(value)) {
      work.reports.push({ file, value: value as unknown as Report });
    } else if (isNamed) throw new UsageError(`${file} is not a badge, a status list or a signed report`);
  };
  for (const path of paths) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) read(path, true);
    else for (const file of jsonFilesIn(path)) read(file, false);
  }
  const agents = new Set(work.badges.map(({ value }) => agentOf(value)));
  if (agents.size === 0) throw new UsageError('there is no badge among those files');
  for (const home of distinct(work.badges.map(({ file }) => dirname(file)))) {
    for (const file of jsonFilesIn(join(home, SUPERSEDED))) read(file, false);
  }
  // Of two from one second, the superseded one is the earlier.
  const rank = ({ file }: Found<Badge>): number => Number(basename(dirname(file)) !== SUPERSEDED);
  work.badges = work.badges.filter(({ value }) => agents.has(agentOf(value))).sort((a, b) => rank(a) - rank(b));
  return work;
}

/** How the latest of the badges was issued. */
export function issuerOf({ badges }: EarlierWork, { signer, did }: SiteOptions): Pick<SiteOptions, 'did' | 'staging'> {
  const latest = badges.map(({ value }) => value).reduce((a, b) => (b.validFrom < a.validFrom ? a : b));
  const seal = sealOf({ ...latest });
  const name = isSignedBy(seal, signer.key) ? methodOf(seal) : latest.issuer;
  return { did: did ?? (locateDidWeb(latest.issuer) && name), staging: latest.staging };
}

/** An earlier key must stay in the site's did.json, or what it signed would stop verifying. */
function keepKeyOf({ file, value }: Found<Badge>, { ledger, signer, ownKeys }: Practice): void {
  const seal = sealOf({ ...value });
  const method = methodOf(seal);
  const didKey = didKeyOf(requireOwn(file, seal, signer, ownKeys));
  if (ledger.keys.some((key) => key.retired && key.didKey === didKey)) {
    throw new UsageError(`${file} was signed with a key that the site has retired`);
  }
  const known = ledger.keys.find((key) => key.method === method);
  if (known && known.didKey !== didKey) {
    throw new UsageError(
      `${file} can no longer be verified: ${method} now names another key than the one that signed it`,
    );
  }
  if (!known && didOf(method) === ledger.issuer) ledger.keys.unshift({ method, didKey });
}

/** As far as a badge alone shows them. */
function termsOf({ evidence: [{ required }] }: Badge): Terms | undefined {
  return required && { require: [...required.passed, ...required.notApplicable] };
}

/** Gives a report a page, and a place if its URL is in the site. */
async function takeReport(
  { file, value }: Found<Report>,
  { ledger, files, signer, ownKeys }: Practice,
  render: (report: Report) => string,
): Promise<void> {
  const seal = sealOf({ ...value });
  requireOwn(file, seal, signer, ownKeys);
  const { digest } = seal;
  const records = ledger.records.filter(({ badge }) => badge.evidence[0].digest === digest);
  for (const record of records) {
    const { credentialSubject, evidence } = record.badge;
    const path = pathAt(ledger, evidence[0].id);
    if (path && !files.has(path)) await files.write(path, prettyJson(value));
    if (record.auditPage) continue;
    record.auditPage = `${reportStemOf(credentialSubject.domain, evidence[0].observedAt, evidence[0].digest)}.html`;
    record.terms = { profile: value.run.namedProfiles ?? chosenProfilesOf(value.run), require: value.run.required };
  }
  const page = records[0]?.auditPage;
  if (page && !files.has(page)) await files.write(page, render(value));
}

/** A badge verifies only while its own report is served at the URL that it names. */
function warnOfMissingReports(added: BadgeRecord[], { reports }: EarlierWork, practice: Practice): void {
  const { ledger, files, warnings } = practice;
  const given = reports.map(({ value }) => digestOf(value));
  const live = added.filter((record) => statusOf(record, Date.now()) === 'valid');
  const reportsNamed = new Map(live.map(({ badge }) => badge.evidence[0]).map((one) => [one.id + one.digest, one]));
  for (const { id, digest } of reportsNamed.values()) {
    const path = pathAt(ledger, id);
    if (!path) continue;
    const place = join(files.folder, path);
    const served = files.has(path) ? [unlessThrown(() => digestOf(Object(readJsonFile(place))))] : given;
    if (!served.includes(digest))
      warnings.push(`a badge will not verify until its own signed report is saved as ${place}`);
  }
}

/** Enters badges that `badge issue` made in the ledger, unchanged, and gives those that it did not have. */
export async function takeIn(
  practice: Practice,
  work: EarlierWork,
  render: (report: Report) => string,
): Promise<BadgeRecord[]> {
  const { ledger, lists } = practice;
  const known = new Set(ledger.records.map(({ badge }) => badge.id));
  const added: BadgeRecord[] = [];
  for (const { file, value: badge } of work.badges) {
    if (known.has(badge.id)) continue;
    known.add(badge.id);
    keepKeyOf({ file, value: badge }, practice);
    if (badge.staging !== ledger.staging) {
      throw new UsageError(`${file} is ${badge.staging ? 'a' : 'no'} staging badge, unlike the others of the site`);
    }
    const folder = folderOf(badge.credentialSubject);
    const neighbours = [...ledger.records, ...added].filter((one) => folderOf(one.badge.credentialSubject) === folder);
    const same = neighbours.find((one) => agentOf(one.badge) === agentOf(badge));
    added.push({
      badge,
      names: same?.names ?? [freeName(badge.credentialSubject.name, neighbours)],
      terms: termsOf(badge),
    });
  }
  ledger.records = [...added, ...ledger.records].sort((a, b) => compareText(a.badge.validFrom, b.badge.validFrom));
  for (const { value } of work.lists) await lists.takeIn(value);
  for (const { badge } of added) {
    const url = badge.credentialStatus.statusListCredential;
    if (!lists.finds(url)) throw new UsageError(`name the status list too: the file that you serve at ${url}`);
  }
  lists.reconcile();
  for (const report of work.reports) await takeReport(report, practice, render);
  warnOfMissingReports(added, work, practice);
  return added;
}
