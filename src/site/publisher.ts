import type { Link } from '../model/report.js';
import { TIERS, type Tier } from '../model/tiers.js';
import { protocolOf } from '../protocols/index.js';
import type { AuditDetails, ProfileResult } from '../store/model.js';
import { isPublished } from '../store/publishers.js';
import type { TargetRow } from '../store/reader.js';
import { groupOf } from './population.js';
import type { PublisherVerdict, SourceGroup } from './summary.js';

/** The little that is kept in memory of each publisher. */
export interface SitePublisher {
  /** Its row in `targets`. */
  id: number;
  name: string;
  group: SourceGroup;
  verdict: PublisherVerdict;
  profiles: Pick<ProfileResult, 'id' | 'verdict'>[];
  entries: number;
  /** The highest that any of its entries proved. */
  tier?: Tier;
  /** By target, and without any to itself. A target that is named as a peer and as a subdomain counts as a peer. */
  links: Map<string, Link['kind']>;
  /** Its list of links was cut short, or nothing shows that its document could be read. */
  mayHaveMoreLinks: boolean;
  failed: string[];
}

export function titleOf(profile: string): string {
  return protocolOf(profile)?.title ?? profile;
}

export function publisherFrom({ id, name, source, verdict }: TargetRow, details: AuditDetails): SitePublisher {
  const { profiles, agents, problems } = details;
  const links: SitePublisher['links'] = new Map();
  for (const { target, kind } of details.links) {
    if (kind !== 'served' && target !== name && links.get(target) !== 'peer') links.set(target, kind);
  }
  return {
    id,
    name,
    group: groupOf(source),
    verdict: verdict as PublisherVerdict,
    profiles: profiles.filter(isPublished).map(({ id, verdict }) => ({ id, verdict })),
    entries: agents.length,
    tier: TIERS.findLast((tier) => agents.some(({ provenTier }) => provenTier === tier)),
    links,
    mayHaveMoreLinks:
      profiles.some(({ omittedLinks }) => omittedLinks > 0) || (verdict !== 'pass' && agents.length + links.size === 0),
    failed: problems.filter(({ outcome }) => outcome === 'fail').map(({ check }) => check),
  };
}
