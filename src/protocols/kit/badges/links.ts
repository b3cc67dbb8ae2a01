import { LIMITS } from '../../../base/limits.js';
import { spellingOf } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { isObject, type JsonObject, listAt, member, textAt } from '../../../base/values.js';
import type { Staged, Subject } from '../../../engine/facts.js';
import { parseJson } from '../../../model/document.js';
import { about, fault, type Problem, pastLimit } from '../../../model/problems.js';
import type { Fetcher } from '../../../observe/did.js';
import type { Fetched } from '../../../observe/fetch.js';
import { subjectAt } from '../documents.js';
import { BADGE_TYPE, isCredential, looksLikeBadge } from './credential.js';

export interface LinkFact extends Staged {
  via: 'trust_badge' | 'badges';
}

/** A place where an entry says that a badge is. */
export interface BadgeLink {
  subject: Subject<LinkFact>;
  problem?: Problem;
  credential?: Subject<JsonObject>;
  /** Its URL, when it is one of `Run.pendingBadges`. */
  pending?: string;
}

/** What an entry's `trust_badge` leads to. */
export interface TrustBadge extends BadgeLink {
  fetched?: Fetched;
  /** The `trust` object of the document there. */
  trust?: Subject;
  /** It serves a credential, though perhaps none of ours. */
  servesCredential?: boolean;
}

const FOREIGN = fault('not-a-badge', `it is not an ${BADGE_TYPE} credential`);
const NO_CREDENTIAL = fault('no-credential', 'it has no "credential" and no "evidence" URL');

type Found = Omit<BadgeLink, 'subject'>;

function linkAt(place: Subject, via: LinkFact['via'], found: Found, evidence?: string[]): BadgeLink {
  const value = { via, stages: { readable: found.problem ?? null } };
  return { ...found, subject: { ...place, value, evidence } };
}

function servedAt({ url, evidence, document }: Fetched, parent: Subject): Subject | undefined {
  return document && { label: url, value: document.value, parent, evidence, source: { document, pointer: '' } };
}

function badgeIn(served: Subject | undefined, { url, problem }: Pick<Fetched, 'url' | 'problem'>): Found {
  return looksLikeBadge(served?.value)
    ? { credential: served as Subject<JsonObject> }
    : { problem: about(url, problem ?? FOREIGN), ...(problem?.reason === 'badge-pending' && { pending: url }) };
}

export async function followTrustBadge(entry: Subject, fetcher: Fetcher): Promise<TrustBadge | undefined> {
  const place = subjectAt(entry, 'trust_badge');
  if (place.value === undefined || place.value === null) return undefined;
  if (typeof place.value !== 'string') {
    return linkAt(place, 'trust_badge', { problem: fault('not-a-web-url', `${quote(place.value)} is not a URL`) });
  }
  const fetched = await fetcher.fetchJson(place.value, { maxBytes: LIMITS.badgeBytes });
  const served = servedAt(fetched, entry);
  const servesCredential = isCredential(served?.value);
  // The whitepaper does not say what is served there, so any other JSON resolves too.
  const found = served && !servesCredential ? {} : badgeIn(served, fetched);
  const trust = served && member(served.value, 'trust') !== undefined ? subjectAt(served, 'trust') : undefined;
  return { ...linkAt(place, 'trust_badge', found, fetched.evidence), fetched, trust, servesCredential };
}

/** An `evidence` URL usually serves a whole report, which must not be copied into ours. Only a badge is kept. */
async function keepBadge(body: Buffer): Promise<unknown> {
  return looksLikeBadge(parseJson(body).document?.value) ? { badge: body.toString() } : {};
}

async function followEvidence(url: string, item: Subject, fetcher: Fetcher): Promise<BadgeLink> {
  const options = { maxBytes: LIMITS.badgeBytes, label: 'badge evidence', summarise: keepBadge };
  const fetched = await fetcher.fetchJson(url, options);
  const text = textAt(fetched.document?.value, 'badge');
  const document = text === undefined ? undefined : parseJson(Buffer.from(text)).document;
  const problem = fetched.response?.oversized ? undefined : fetched.problem;
  return linkAt(
    item,
    'badges',
    badgeIn(servedAt({ ...fetched, document }, item), { url: fetched.url, problem }),
    fetched.evidence,
  );
}

async function followCredential(item: Subject, fetcher: Fetcher): Promise<BadgeLink> {
  const named = subjectAt(item, 'credential');
  if (typeof named.value !== 'string') {
    const embedded = isObject(named.value) ? named : item;
    return linkAt(item, 'badges', badgeIn(embedded, { url: 'the embedded credential' }));
  }
  const fetched = await fetcher.fetchJson(named.value, { maxBytes: LIMITS.badgeBytes });
  return linkAt(item, 'badges', badgeIn(servedAt(fetched, item), fetched), fetched.evidence);
}

/** Where each item of `badges` leads. `found` are the links that the entry has already given. */
export async function followBadges(items: Subject[], found: BadgeLink[], fetcher: Fetcher): Promise<BadgeLink[]> {
  const links: BadgeLink[] = [];
  const read = items.slice(0, LIMITS.badgesPerEntry);
  const holdsCredential = ({ value }: Subject): boolean => isCredential(value) || !!member(value, 'credential');
  for (const item of read.filter(holdsCredential)) links.push(await followCredential(item, fetcher));

  const reports = [...found, ...links].map(({ credential }) =>
    spellingOf(textAt(credential?.value, 'evidence', 0, 'id') ?? ''),
  );
  for (const item of read.filter((one) => !holdsCredential(one))) {
    const url = textAt(item.value, 'evidence');
    if (url === undefined) links.push(linkAt(item, 'badges', { problem: NO_CREDENTIAL }));
    else if (reports.includes(spellingOf(url))) links.push(linkAt(item, 'badges', {}));
    else links.push(await followEvidence(url, item, fetcher));
  }
  const unread = items[read.length];
  return unread ? [...links, linkAt(unread, 'badges', { problem: pastLimit('badgesPerEntry', 'the list') })] : links;
}

/** The items of `badges` in a trust object, and one more than is read, if there is one. */
export function badgeItems(trust: Subject | undefined): Subject[] {
  const items = listAt(trust?.value, 'badges').slice(0, LIMITS.badgesPerEntry + 1);
  return trust ? items.map((_, index) => subjectAt(trust, 'badges', index)) : [];
}
