import { quote } from '../../base/secrets.js';
import type { Target } from '../../base/target.js';
import type { DnssecStatus } from '../../model/dnssec.js';
import { withoutAmbiguousProofs } from './ambiguity.js';
import { anchorOf } from './anchoring.js';
import { examineBadgesByConvention } from './badges/examine.js';
import { certificateExpiries, certificatesOf } from './certificates.js';
import { overallDnssec } from './dns.js';
import { redirectNotes } from './documents.js';
import { mergeFacts } from './facts.js';
import { documentUrl, holdsRecord } from './locators.js';
import { detect, type Presence } from './presence.js';
import type { Collecting, Entry, Protocol, Reading } from './protocol.js';

/** A reading with the steps done that all protocols share. Only now can its entries' tiers be relied on. */
export type Publication = Reading &
  Required<Pick<Reading, 'anchored' | 'fetched' | 'endpoints' | 'links' | 'expiries' | 'notes'>> & {
    /** The domain that answers for the entries. */
    domain: string;
    dnssec?: DnssecStatus;
  };

/** A record of the domain vouches for what it leads to. A protocol with none has the domain's own paths. */
function isAnchored({ records, paths }: Protocol, reading: Reading, target: Target): boolean {
  const { answers = [], fetched = [], backing } = reading;
  const domain = backing?.domain ?? target.host;
  if (records.length === 0) {
    return (
      fetched.length > 0 && fetched.every(({ url }) => paths.some(({ path }) => url === `https://${domain}${path}`))
    );
  }
  // That its host has a record does not show that the record leads to a URL.
  if (target.url && !backing?.domain) return false;
  return answers.some(({ lookup, usable }) =>
    records.some(
      (record) => usable && lookup.question.name === `${record.prefix}.${domain}` && holdsRecord(record, lookup),
    ),
  );
}

function barredFromBadges({ records }: Protocol, entries: Entry[]): Entry[] {
  if (records.some(({ isOptional }) => isOptional)) return entries;
  const cause = records.length > 0 ? 'no DNS record leads to it' : "it is not at the domain's well-known path";
  const obstacle = `${cause}, so it is not verified`;
  return entries.map((entry) => ({
    ...entry,
    agent: { ...entry.agent, badgeObstacle: entry.agent.badgeObstacle ?? obstacle },
  }));
}

async function readPublication(protocol: Protocol, context: Collecting): Promise<Publication> {
  const { target, given } = context;
  const reading = await protocol.read(context);
  const { backing, answers = [], ignored = [], fetched = [], endpoints = [], links = [], ownDids } = reading;
  const domain = backing?.domain ?? target.host;
  const anchored = !given && (reading.anchored ?? isAnchored(protocol, reading, target));

  const listed = anchored ? reading.entries : barredFromBadges(protocol, reading.entries);
  const badges = protocol.showsBadges
    ? await examineBadgesByConvention(context, { profile: protocol.id, domain, ownDids }, listed)
    : undefined;
  const { entries, notes: ambiguities } = withoutAmbiguousProofs(badges?.entries ?? listed);

  const certificates = certificatesOf(fetched, given !== undefined);
  const url = target.url && protocol.paths[0] && documentUrl(target, protocol.paths[0]);
  const shared = {
    anchors: anchorOf(url, backing ?? {}),
    answers: { subjects: answers.map(({ subject }) => subject) },
    certificates,
  };
  return {
    ...reading,
    domain,
    anchored,
    dnssec: overallDnssec(answers),
    fetched,
    entries,
    endpoints,
    links,
    expiries: [...certificateExpiries(certificates), ...(reading.expiries ?? []), ...(badges?.expiries ?? [])],
    notes: [
      ...ignored.map(({ label, text }) => `${label}: ignored ${quote(text)}`),
      ...redirectNotes(fetched),
      ...ambiguities,
      ...(reading.notes ?? []),
    ],
    facts: mergeFacts([shared, reading.facts, badges?.facts]),
  };
}

export type Located = Exclude<Presence, { status: 'present' }> | { status: 'present'; publication: Publication };

/** Looks for a protocol at a target, and reads what is published by it. `among` are all that were asked for. */
export async function locateAndRead(protocol: Protocol, among: Protocol[], context: Collecting): Promise<Located> {
  const { target, observer, run, given } = context;
  const presence = given ? undefined : await detect(protocol, target, observer, { among, named: run.namedProfiles });
  if (presence && presence.status !== 'present') return presence;
  return { status: 'present', publication: await readPublication(protocol, context) };
}
