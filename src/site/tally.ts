import { maskSecrets } from '../base/secrets.js';
import { DAY } from '../base/time.js';
import { compareText, countUp, distinct, remember } from '../base/values.js';
import type { Expiry } from '../model/report.js';
import { TIERS } from '../model/tiers.js';
import { restsOnRecord } from '../protocols/index.js';
import { clipped } from '../render/shown.js';
import type { AuditDetails, Cap, CrawlSummary } from '../store/model.js';
import { capsMet } from '../store/model.js';
import { isPublished } from '../store/publishers.js';
import type { CheckRow } from '../store/reader.js';
import { type SitePublisher, titleOf } from './publisher.js';
import {
  DNSSEC_STATES,
  type EcosystemSummary,
  EXPIRY_KINDS,
  GROUPS,
  HORIZONS,
  type Horizon,
  type ProtocolFigures,
  PUBLISHER_VERDICTS,
  type PublisherVerdict,
  type Ranking,
  sum,
  tableOf,
  zeros,
} from './summary.js';

const LAST_DAY: Record<Horizon, number> = { expired: 0, week: 7, month: 30, quarter: 90, later: Infinity };
const MOST = { ranked: 50, nameCharacters: 80 };

/** Ranks by publishers, so that one of them cannot fill the top with a thousand entries. */
class Ranker {
  private readonly counts = new Map<string, Ranking['top'][number]>();

  /** One publisher's values: a list for each of its entries. */
  add(entries: string[][]): void {
    const names = entries.flatMap((values) => distinct(values.map((value) => maskSecrets(value).toLowerCase())));
    const countOf = (name: string) => remember(this.counts, name, () => ({ name, publishers: 0, entries: 0 }));
    for (const name of names) countOf(name).entries++;
    for (const name of distinct(names)) countOf(name).publishers++;
  }

  ranking(): Ranking {
    const top = [...this.counts.values()]
      .sort((a, b) => b.publishers - a.publishers || b.entries - a.entries || compareText(a.name, b.name))
      .slice(0, MOST.ranked)
      .map((row) => ({ ...row, name: clipped(row.name, MOST.nameCharacters) }));
    return { distinct: this.counts.size, top };
  }
}

export interface NearExpiry extends Expiry {
  publisher: string;
}

type Tallied = 'protocols' | 'failures' | 'tiers' | 'expiries' | 'types' | 'capabilities' | 'caps';

/** Counts over publishers, one at a time. */
export class Tally {
  /** Each publisher's next expiry, if it is within a month. */
  readonly nearExpiries: NearExpiry[] = [];
  /** The protocols that entries speak, for the search's menu. */
  readonly spoken = new Ranker();
  private readonly from: string;
  private readonly protocols: ProtocolFigures[];
  private readonly failing = new Map<string, number>();
  private readonly tiers = tableOf(TIERS, () => zeros(TIERS));
  private readonly expiries = tableOf(EXPIRY_KINDS, () => zeros(HORIZONS));
  private readonly types = new Ranker();
  private readonly capabilities = new Ranker();
  private readonly caps = zeros<Cap>(['depth', 'max-peers', 'max-hosts']);
  private publishers = 0;

  constructor({ settings: { run }, startedAt }: CrawlSummary) {
    this.from = run.at ?? startedAt;
    this.protocols = run.profiles.map((id) => ({
      id,
      title: titleOf(id),
      publishers: zeros(GROUPS),
      verdicts: zeros(PUBLISHER_VERDICTS),
      dnssec: zeros(DNSSEC_STATES),
    }));
  }

  add({ name, group, failed }: SitePublisher, { profiles, agents, links, expiries }: AuditDetails): void {
    this.publishers++;
    for (const { id, verdict, anchored, dnssec = 'undecided' } of profiles.filter(isPublished)) {
      const figures = this.protocols.find((protocol) => protocol.id === id) as ProtocolFigures;
      figures.publishers[group]++;
      figures.verdicts[verdict as PublisherVerdict]++;
      figures.dnssec[restsOnRecord(id, anchored) || dnssec === 'bogus' ? dnssec : 'none']++;
    }
    for (const check of failed) countUp(this.failing, check);
    for (const { claimedTier, provenTier } of agents) this.tiers[claimedTier][provenTier]++;
    this.types.add(agents.map(({ type }) => [type]));
    this.capabilities.add(agents.map(({ capabilities }) => capabilities));
    this.spoken.add(agents.map(({ protocols }) => protocols));
    for (const cap of capsMet({ profiles, links })) this.caps[cap]++;
    this.addExpiries(name, expiries);
  }

  /** Two profiles on one host report the same certificate, which counts once. */
  private addExpiries(publisher: string, expiries: Expiry[]): void {
    const unique = new Map(
      expiries.map(({ kind, subject, at }) => [`${kind} ${at} ${subject}`, { kind, subject, at }]),
    );
    const daysLeft = ({ at }: Expiry): number => (Date.parse(at) - Date.parse(this.from)) / DAY;
    const sorted = [...unique.values()].sort((a, b) => daysLeft(a) - daysLeft(b));
    for (const expiry of sorted) {
      this.expiries[expiry.kind][HORIZONS.find((horizon) => daysLeft(expiry) <= LAST_DAY[horizon]) ?? 'later']++;
    }
    const next = sorted.find((expiry) => daysLeft(expiry) > 0);
    if (next && daysLeft(next) <= LAST_DAY.month) this.nearExpiries.push({ ...next, publisher });
  }

  figures(checks: CheckRow[]): Pick<EcosystemSummary, Tallied> {
    const failures = checks.flatMap(({ id, title, level, profile }) => {
      const publishers = this.failing.get(id);
      const own = this.protocols.find((protocol) => protocol.id === profile);
      return publishers ? { check: id, title, level, publishers, of: own ? sum(own.publishers) : this.publishers } : [];
    });
    return {
      protocols: this.protocols,
      failures: failures.sort((a, b) => b.publishers - a.publishers || compareText(a.check, b.check)),
      tiers: this.tiers,
      expiries: { from: this.from, kinds: this.expiries },
      types: this.types.ranking(),
      capabilities: this.capabilities.ranking(),
      caps: this.caps,
    };
  }
}
