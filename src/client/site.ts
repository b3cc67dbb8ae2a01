import { remember } from '../base/values.js';
import type { Subject } from '../engine/facts.js';
import { faultsIn } from '../engine/judge.js';
import { matchesAny } from '../engine/selection.js';
import type { Suite } from '../model/check.js';
import { fault } from '../model/problems.js';
import type { Link } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Mesh } from '../protocols/kit/mesh.js';
import type { DeclaredEndpoint, Entry, Protocol, Reading } from '../protocols/kit/protocol.js';
import type { Publication } from '../protocols/kit/read.js';
import type { TargetReading } from '../protocols/kit/reader.js';
import { type DiscoveredAgent, type Missed, missedAt } from './agents.js';
import { voidEntries } from './vetting.js';

export type Endpoint = Omit<DeclaredEndpoint, 'declaredBy'>;

export interface Listed {
  agent: DiscoveredAgent;
  endpoints: Endpoint[];
}

/** Where one profile of a site leads on to. */
export interface Onward extends Pick<Reading, 'findLinks'> {
  registry?: { url: string; mesh: Mesh };
  links: Link[];
}

/** All that a client keeps of one domain or URL. */
export interface Site {
  /** When the reading began, by `performance.now()`. */
  readAt: number;
  listed: Listed[];
  /** Documents and proofs that could not be read. */
  unread: Missed[];
  /** Entries that lost their place or their tier. */
  refused: Missed[];
  /** The first thing that could not be seen, and may hide entries or tiers. Such a site is not cached. */
  unseen?: Missed;
  onward: Onward[];
  /** The domains whose documents this host serves. */
  serves: string[];
}

/** A signature cannot show that it has not been revoked since. */
function agentOf({ agent, revocationUnseen }: Entry): Entry['agent'] {
  if (!revocationUnseen) return agent;
  const { key, provenUntil, withoutBadge, ...unproven } = agent;
  return { ...unproven, provenTier: 'self-declared' };
}

function add(site: Site, protocol: Protocol, publication: Publication, source: string, suite: Suite, now: number) {
  const { domain, anchored, entries, fetched = [], links = [], findLinks } = publication;
  const voided = voidEntries(protocol, publication, suite, now);
  const endpoints = new Map<Subject, Endpoint[]>();
  for (const { declaredBy, ...endpoint } of publication.endpoints ?? [])
    remember(endpoints, declaredBy, () => []).push(endpoint);

  for (const entry of entries) {
    const { subject, agent, revocationUnseen } = entry;
    const loss = voided.get(entry) ?? (agent.provenTier === 'self-declared' ? undefined : revocationUnseen);
    if (loss) site.refused.push(missedAt(subject.label, loss, agent.name));
    if (voided.has(entry)) continue;
    site.listed.push({
      agent: { profile: protocol.id, ...agentOf(entry), domain, anchored, source, published: subject.value },
      endpoints: endpoints.get(subject) ?? [],
    });
  }
  const { mesh } = protocol;
  const served = fetched.find(({ document }) => document);
  site.onward.push({
    links,
    findLinks,
    registry: mesh && served && { url: new URL(mesh.path, served.url).href, mesh },
  });
}

/** What kept a publication's entries from being read: DNS, a document, or a part of one. */
function troublesOf({ answers = [], fetched = [], unread = [] }: Publication) {
  return [
    ...answers.map(({ subject, usable, dnssec }) => ({
      url: subject.label,
      problem: usable
        ? subject.unseen
        : fault(dnssec?.reason ?? 'address-bogus', `DNSSEC is broken: ${dnssec?.message}`),
    })),
    ...fetched,
    ...unread,
  ].flatMap(({ url, problem }) => (problem ? { url, problem } : []));
}

/** What could not be seen of the proofs that entries lack, such as a root key. With no auditor, no badge is lacking. */
function unseenProofs(
  protocol: Protocol,
  { entries, facts }: Publication,
  { checks }: Suite,
  { now, run }: TargetReading['context'],
) {
  const wanting = entries.filter(
    ({ agent }) => overclaims(agent) && (agent.provenTier === 'self-declared' || run.auditors.length > 0),
  );
  const collections = new Set(wanting.flatMap(({ shortfall }) => shortfall?.reportedIn ?? []));
  const doubts = checks
    .filter(({ id, each }) => collections.has(each) && matchesAny(id, [protocol.id]))
    .flatMap((check) => faultsIn(check, protocol, facts, now, 'inconclusive'))
    .map(([{ label }, problem]) => [problem.message, { url: label, problem }] as const);
  return [...new Map(doubts).values()];
}

export function siteFrom({ context, found }: TargetReading, suite: Suite, readAt: number): Site {
  const { target, now } = context;
  const site: Site = { readAt, listed: [], unread: [], refused: [], onward: [], serves: [] };
  for (const one of found) {
    if (one.status === 'absent') {
      if (one.absence.serves) site.serves.push(one.absence.serves);
      continue;
    }
    if (one.status === 'present') add(site, one.protocol, one.publication, target.name, suite, now);
    const troubles =
      one.status === 'present'
        ? [...troublesOf(one.publication), ...unseenProofs(one.protocol, one.publication, suite, context)]
        : [{ ...one, url: one.place }];
    for (const { url, problem } of troubles) {
      site.unread.push(missedAt(url, problem));
      if (problem.outcome === 'inconclusive') site.unseen ??= site.unread.at(-1);
    }
  }
  return site;
}
