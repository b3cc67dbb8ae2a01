import { eligibilityOf } from '../../audit/replay/eligibility.js';
import { prettyJson } from '../../base/files.js';
import { distinct, type JsonObject } from '../../base/values.js';
import { digestOf } from '../../crypto/proof.js';
import type { Suite } from '../../model/check.js';
import type { Report } from '../../model/report.js';
import { BADGE_TYPE } from '../../protocols/kit/badges/credential.js';
import { type BadgeObstacle, obstaclesTo } from '../../protocols/kit/badges/summary.js';
import { issueBadges } from '../issue.js';
import { showsBadges } from '../shown.js';
import { signReport } from '../sign.js';
import type { BadgeRecord, Terms } from './ledger.js';
import { folderOf, freeName, reportStemOf, stemsOf, urlIn } from './paths.js';
import type { Practice } from './practice.js';
import { type Due, dueOf, endsSoon, groundsAgainst, type Holder, hasChanged, matchRecords } from './review.js';
import { type BadgeName, currentOf, nameOf, statusOf } from './standing.js';

export interface Change extends BadgeName {
  action: Due['action'] | 'revoked';
  why?: string;
}

/** What a client must add, once, for a badge to count. */
export interface Lines extends BadgeName {
  /** The document to add them to, when it is not the entry. */
  document?: string;
  /** Members to merge in. */
  add: JsonObject;
}

export interface ClientNews {
  changes: Change[];
  /** What stands in the way of a badge, or counts against one. */
  problems: string[];
  /** Badges that end within 30 days, and were not renewed. */
  ending: (BadgeName & { why?: string })[];
  lines: Lines[];
}

export interface Visit {
  report: Report;
  suite: Suite;
  terms: Terms;
  isNamed: boolean;
  revokeFailed?: boolean;
  /** The page of an audit. */
  render(report: Report): string;
}

const labelOf = (name: string, profile: string): string => `${name} (${profile})`;
const entryKeyOf = ({ profile, entryDigest }: { profile: string; entryDigest: string }): string =>
  `${profile} ${entryDigest}`;

/** One client after its audit: what is to be issued and revoked, and what the auditor should hear. */
export class Client {
  readonly news: ClientNews = { changes: [], problems: [], ending: [], lines: [] };
  readonly holders: Holder[];
  readonly obstacles: BadgeObstacle[];
  private readonly unmatched: BadgeRecord[];
  private readonly houseRules?: string[];
  private readonly now = Date.now();

  /** `records` are those of this client. */
  constructor(
    private readonly practice: Practice,
    private readonly records: BadgeRecord[],
    private readonly visit: Visit,
  ) {
    const { report, suite } = visit;
    const { obstacles, candidates, policy } = eligibilityOf(report, suite);
    this.houseRules = policy?.houseRules;
    this.obstacles = obstaclesTo(practice.ledger.staging, obstacles);
    this.holders = candidates
      .flatMap((candidate, index) => (report.agents[index] ? { agent: report.agents[index], candidate } : []))
      .filter(({ candidate }) => candidate.subject.domain === report.target);
    this.unmatched = matchRecords(this.holders, currentOf(records));
  }

  async review(): Promise<void> {
    await this.issue();
    for (const holder of this.holders) this.watch(holder.record, holder);
    for (const record of this.unmatched) this.watch(record);
  }

  /** Whether an entry has a badge that counts. */
  isCovered(holder: Holder): boolean {
    return !!holder.record && statusOf(holder.record, this.now) === 'valid' && !hasChanged(holder);
  }

  /** The URLs at which an entry's own badge is served. */
  urlsOf({ record }: Holder): string[] {
    return record ? stemsOf(record).map((stem) => urlIn(this.practice.ledger, `${stem}.json`)) : [];
  }

  private due(): Map<string, [Holder, Due]> {
    const { isNamed, report } = this.visit;
    const occasion = {
      now: this.now,
      issuer: this.practice.ledger.issuer,
      isNamed,
      houseRules: this.houseRules,
    };
    const due = new Map<string, [Holder, Due]>();
    for (const holder of this.obstacles.length > 0 ? [] : this.holders) {
      const key = entryKeyOf(holder.candidate.subject);
      const why = holder.candidate.obstacle === undefined && !due.has(key) && dueOf(holder, occasion);
      if (why) due.set(key, [holder, why]);
    }
    // The suite is a folder of the auditor's, which the site cannot keep.
    const held = currentOf(this.records).flatMap(({ badge }) => badge.evidence[0].houseRules ?? []);
    const lacking = distinct(held).filter((id) => !report.run.customChecks.added.includes(id));
    if (isNamed || lacking.length === 0) return due;
    this.news.problems.push(
      `nothing is renewed without the house rules ${lacking.join(', ')}: give their --suite, or name the domain to drop them`,
    );
    return new Map();
  }

  private namesFor({ agent, candidate, record }: Holder): string[] {
    if (record?.badge.credentialSubject.name === agent.name) return record.names;
    const folder = folderOf(candidate.subject);
    const others = currentOf(this.records).filter(
      (one) => one !== record && folderOf(one.badge.credentialSubject) === folder,
    );
    return distinct([freeName(agent.name, others), ...(record?.names ?? [])]);
  }

  private async issue(): Promise<void> {
    const due = this.due();
    if (due.size === 0) return;
    const { ledger, signer, lists, files, warnings } = this.practice;
    const { report, terms, render } = this.visit;
    const digest = digestOf(report);
    if (!digest) throw new Error('the report holds a value that cannot be signed');
    const signed = signReport(report, signer);
    const stem = reportStemOf(report.target, report.run.observedAt, digest);
    const options = { signer, reportUrl: urlIn(ledger, `${stem}.json`), staging: ledger.staging, days: terms.days };
    const issuance = await issueBadges(signed, { ...options, ...lists.forIssuing() }, ({ subject }) =>
      due.has(entryKeyOf(subject)),
    );
    if (!issuance.statusList) {
      this.news.problems.push(...issuance.refusals);
      return;
    }
    await files.write(`${stem}.json`, prettyJson(signed));
    await files.write(`${stem}.html`, render(report));
    lists.add(issuance.statusList);
    warnings.push(...issuance.warnings);
    const badges = new Map(issuance.badges.map(({ badge }) => [entryKeyOf(badge.credentialSubject), badge]));
    for (const [key, [holder, why]] of due) {
      const badge = badges.get(key);
      if (!badge) continue;
      holder.record = { badge, names: this.namesFor(holder), auditPage: `${stem}.html`, terms };
      this.records.push(holder.record);
      ledger.records.push(holder.record);
      this.news.changes.push({ ...why, ...nameOf(holder.record, ledger) });
    }
  }

  private watch(record: BadgeRecord | undefined, holder?: Holder): void {
    const { news, practice, visit } = this;
    const obstacle = holder?.candidate.obstacle;
    // An entry that never had a badge is no news to a run that only watches.
    if (holder && obstacle && (visit.isNamed || (record && !record.revocation?.byHand))) {
      news.problems.push(`${labelOf(holder.agent.name, holder.agent.profile)} earns no badge: ${obstacle}`);
    }
    if (!record || record.revocation) return;
    const name = nameOf(record, practice.ledger);
    const label = labelOf(name.agent, name.profile);
    if (statusOf(record, this.now) === 'expired') {
      if (holder) news.problems.push(`${label}: its badge expired on ${name.validUntil.slice(0, 10)}`);
      return;
    }
    // What only this machine sees must not cost anyone a real badge.
    const isSeenAsBadgeWas = practice.ledger.staging || visit.report.run.staging.length === 0;
    const why = isSeenAsBadgeWas ? groundsAgainst(record, holder, visit.report, this.obstacles) : undefined;
    if (why && visit.revokeFailed) {
      practice.revoke(record, { reason: why, byHand: false }, this.records);
      news.changes.push({ action: 'revoked', why, ...name });
      return;
    }
    if (why) news.problems.push(`${label}: ${why}; its badge stands, and --revoke-failed would revoke it`);
    else if (holder && hasChanged(holder)) news.problems.push(`${label} has changed, so its badge no longer counts`);
    if (endsSoon(record, this.now)) {
      const isCapped = holder?.candidate.until === Date.parse(name.validUntil);
      news.ending.push({ ...name, ...(isCapped && { why: "the client's own signature ends then" }) });
    }
    if (holder && !why && !hasChanged(holder)) this.askForLink(holder, name);
  }

  private askForLink(holder: Holder, name: BadgeName): void {
    // Nothing would follow the link in an entry of any other protocol.
    if (!showsBadges(name.profile)) return;
    const { pending = [], trustDocument: document } = holder.agent.badgeLinks ?? {};
    if (this.urlsOf(holder).some((url) => pending.includes(url))) return;
    // Its `trust_badge` already leads to its attestation, which it must go on doing.
    const item = { type: BADGE_TYPE, issuer: this.practice.ledger.issuer, credential: name.url };
    const add = document
      ? { trust: { level: 'audited', badges: [item] } }
      : { trust_badge: name.url, trust: { level: 'audited' } };
    this.news.lines.push({ ...name, ...(document && { document }), add });
  }
}
