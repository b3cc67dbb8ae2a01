import { compareText, remember } from '../base/values.js';
import { LEVELS, type Result, type Suite } from '../model/check.js';
import type { Agent, Expiry, UnprovenClaim } from '../model/report.js';
import { overclaims } from '../model/tiers.js';
import type { Entry } from '../protocols/kit/protocol.js';
import type { Examined } from './examine.js';

/** What a profile's part of a report says under one entry's name. */
interface Mentions {
  /** How many entries have the name. */
  bearers: number;
  /** The strictest first, each with the collection that its check examines. */
  findings: (NonNullable<UnprovenClaim['finding']> & { each?: string })[];
  expiries: Expiry[];
}

function mentionsIn(entries: Entry[], expiries: Expiry[], rows: Result[], { checks }: Suite): Map<string, Mentions> {
  const mentions = new Map<string, Mentions>();
  for (const { agent } of entries)
    remember(mentions, agent.name, () => ({ bearers: 0, findings: [], expiries: [] })).bearers++;
  for (const expiry of expiries) if (expiry.kind !== 'certificate') mentions.get(expiry.subject)?.expiries.push(expiry);
  for (const { check, findings } of rows.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level))) {
    const { each } = checks.find(({ id }) => id === check) ?? {};
    for (const [index, { entries: names = [] }] of findings.entries()) {
      for (const name of names) mentions.get(name)?.findings.push({ check, index, each });
    }
  }
  return mentions;
}

function unprovenClaim({ agent, shortfall }: Entry, mentions?: Mentions): UnprovenClaim {
  const message = shortfall?.message ?? agent.badgeObstacle ?? 'it shows no proof';
  // What is said of a name that two entries share may be about the other.
  if (mentions?.bearers !== 1) return { message };
  const found = mentions.findings.find(({ each = '' }) => shortfall?.reportedIn.includes(each));
  const [first] = mentions.expiries.toSorted((a, b) => compareText(a.at, b.at));
  return {
    message,
    finding: found && { check: found.check, index: found.index },
    expiry: first && { kind: first.kind, at: first.at },
  };
}

/** A profile's entries as the report lists them. `shown` are the rows that the report shows. */
export function agentsOf({ protocol, publication }: Examined, shown: Result[], suite: Suite): Agent[] {
  const { entries = [], expiries = [] } = publication ?? {};
  const rows = shown.filter(({ profile, outcome }) => profile === protocol.id && outcome !== 'skipped');
  let mentions: Map<string, Mentions> | undefined;
  return entries.map((entry) => {
    const agent = { profile: protocol.id, ...entry.agent };
    if (!overclaims(agent)) return agent;
    mentions ??= mentionsIn(entries, expiries, rows, suite);
    return { ...agent, unproven: unprovenClaim(entry, mentions.get(agent.name)) };
  });
}
