import { quote } from '../../base/secrets.js';
import type { Target } from '../../base/target.js';
import type { Subject } from '../../engine/facts.js';
import { type DnssecStatus, worstOf } from '../../model/dnssec.js';
import { PREVIEW, unshown } from '../../model/preview.js';
import { withoutAmbiguousProofs } from './ambiguity.js';
import { examineBadgesByConvention } from './badges/examine.js';
import { certificateExpiries, certificatesOf } from './certificates.js';
import type { DnsAnswer } from './dns.js';
import { mergeFacts } from './facts.js';
import { documentUrl, holdsRecord } from './locators.js';
import { detect, type Presence } from './presence.js';
import type { Collecting, Entry, Protocol, Reading } from './protocol.js';
import { isAtOwnPath, isFromOtherSite } from './published.js';

/** A reading with the steps done that all protocols share. Only now can its entries' tiers be relied on. */
export interface Publication extends Reading {
  /** The domain that answers for the entries. */
  domain: string;
  anchored: boolean;
  dnssec?: DnssecStatus;
  notes: string[];
}

/** A record of the domain vouches for what it leads to. A protocol with none has the domain's own paths. */
function isAnchored({ records, paths }: Protocol, reading: Reading, target: Target): boolean {
  const { answers = [], fetched = [], backing } = reading;
  const domain = backing?.domain ?? target.host;
  if (records.length === 0) {
    return fetched.length > 0 && fetched.every((one) => isAtOwnPath(one, paths, domain));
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

/** The checks of an answer itself are those of DNSSEC. Its records keep the subject that they were found in. */
function shownSubject({ subject, dnssec }: DnsAnswer): Subject {
  return dnssec?.reason === PREVIEW ? { ...subject, unseen: unshown('dnssec') } : subject;
}

async function readPublication(protocol: Protocol, context: Collecting): Promise<Publication> {
  const { target, given } = context;
  const reading = await protocol.read(context);
  const { backing, answers = [], ignored = [], fetched = [], expiries = [], ownDids } = reading;
  const domain = backing?.domain ?? target.host;
  const anchored = !given && (reading.anchored ?? isAnchored(protocol, reading, target));

  const listed = anchored ? reading.entries : barredFromBadges(protocol, reading.entries);
  const badges = protocol.showsBadges
    ? await examineBadgesByConvention(context, { profile: protocol.id, domain, ownDids }, listed)
    : undefined;
  const { entries, notes: ambiguities } = withoutAmbiguousProofs(badges?.entries ?? listed);

  const certificates = certificatesOf(fetched, given !== undefined);
  const url = target.url && protocol.paths[0] && documentUrl(target, protocol.paths[0]);
  const unseen = backing?.domain ? undefined : backing?.problem;
  const statuses = answers.flatMap(({ dnssec }) => dnssec ?? []);
  const foreign = given || protocol.records.length > 0 ? [] : fetched.filter((one) => isFromOtherSite(one, domain));
  const shared = {
    anchors: { subjects: url ? [{ label: url, value: { url, domain: backing?.domain }, unseen }] : [] },
    answers: { subjects: answers.map(shownSubject) },
    certificates,
  };
  return {
    ...reading,
    domain,
    anchored,
    dnssec: statuses.length > 0 ? worstOf(statuses) : undefined,
    entries,
    expiries: [...certificateExpiries(certificates), ...expiries, ...(badges?.expiries ?? [])],
    notes: [
      ...ignored.map(({ label, text }) => `${label}: ignored ${quote(text)}`),
      ...fetched.flatMap(({ redirects, comparison }) => [
        ...redirects.map(({ from, status, to }) => `${from} redirects (${status}) to ${to}`),
        ...(comparison?.notes ?? []),
      ]),
      ...foreign.map(({ url }) => `${url} is served by another site, so it is not verified as that of ${domain}`),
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
