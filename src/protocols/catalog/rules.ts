import { isSameSite } from '../../base/registrable.js';
import { quote } from '../../base/secrets.js';
import { member, remember, textAt } from '../../base/values.js';
import type { PredicateContext, Ruling, Subject } from '../../engine/facts.js';
import { about, fault } from '../../model/problems.js';
import type { Fetched } from '../../observe/fetch.js';
import { nameOf, publisherOf, speaksFor } from './identifiers.js';

const URN = /^urn:air:[a-z\d.-]+(?::[\w.-]+)+$/i;

export function airUrn(entry: unknown): Ruling {
  const identifier = textAt(entry, 'identifier');
  if (identifier === undefined) return undefined;
  const corrected = identifier.trim().replace(/^urn:air?:/i, 'urn:air:');
  const isCorrectable = URN.test(corrected) && !!publisherOf(corrected)?.includes('.');
  if (isCorrectable && corrected === identifier) return null;
  const expected = isCorrectable ? quote(corrected) : 'urn:air:<domain>:<namespace>:<name>';
  const details = { pointer: '/identifier', found: quote(identifier), expected };
  return fault('bad-format', `"identifier" is not ${expected}`, details);
}

/** Any other `@id` may be an IRI that leads to the same resource, which cannot be told. */
export function sameNodeId(entry: unknown): Ruling {
  const [id, identifier] = [textAt(entry, '@id'), textAt(entry, 'identifier')];
  if (!id || !identifier || !publisherOf(id)) return undefined;
  const details = { pointer: '/@id', found: quote(id), expected: quote(identifier) };
  return id === identifier ? null : fault('mismatch', '"@id" names another resource than "identifier"', details);
}

/** By catalog, the versions that each identifier has had so far. */
type Versions = Map<Subject | undefined, Map<string, Set<string | undefined>>>;

export function uniqueRelease(entry: unknown, { subject, memory }: PredicateContext): Ruling {
  const [identifier, version] = [textAt(entry, 'identifier'), textAt(entry, 'version')];
  if (identifier === undefined) return undefined;
  const siblings = remember(memory as Versions, subject.parent, () => new Map());
  const earlier = remember(siblings, identifier, () => new Set());
  const isRepeat = earlier.has(version) || earlier.has(undefined) || (version === undefined && earlier.size > 0);
  earlier.add(version);
  const message = `${quote(identifier)} is listed twice, with no versions that tell the two apart`;
  return isRepeat ? fault('duplicate', message, { pointer: '/identifier' }) : null;
}

export function ownPublisher({ publisher, domain }: { publisher: string; domain: string }): Ruling {
  if (speaksFor(domain, publisher)) return null;
  return fault('foreign-identity', `its publisher is ${publisher}, but ${domain} lists it`, { pointer: '/identifier' });
}

export interface Alignment {
  identity: string;
  /** The domain that the identity names, if it names one. */
  domain?: string;
  publisher: string;
}

export function withinPublisher({ identity, domain, publisher }: Alignment): Ruling {
  if (!domain) return undefined;
  if (isSameSite(domain, publisher)) return null;
  const details = { found: quote(identity), expected: `an identity at ${publisher}` };
  return fault('foreign-identity', `the identity belongs to ${domain}, and the identifier to ${publisher}`, details);
}

export function exactlyPublisher({ identity, domain, publisher }: Alignment): Ruling {
  if (domain === publisher) return null;
  // The other rule has that fault.
  if (domain && !isSameSite(domain, publisher)) return undefined;
  const details = { found: quote(identity), expected: `an identity at ${publisher}` };
  return fault('mismatch', `the identity names ${domain ?? 'no domain'}, and the identifier ${publisher}`, details);
}

type Releases = { entry: unknown; release?: string }[];

/** What the catalog at each well-known path lists, if there is one. */
export interface PathsFact {
  ard?: Releases;
  aiCatalog?: Releases;
}

const SHOWN_DIFFERENCES = 5;

export function pathsAgree({ ard, aiCatalog }: PathsFact): Ruling {
  if (!ard || !aiCatalog) return undefined;
  const onlyIn = (file: string, own: Releases, other: Releases) => {
    const known = new Set(other.map(({ release }) => release));
    const names = own.flatMap(({ entry, release }) => (known.has(release) ? [] : nameOf(entry)));
    const more = names.length > SHOWN_DIFFERENCES ? ` and ${names.length - SHOWN_DIFFERENCES} more` : '';
    const shown = names.slice(0, SHOWN_DIFFERENCES).map((name) => quote(name));
    return names.length > 0 ? fault('content-differs', `${file} lacks or differs on ${shown.join(', ')}${more}`) : [];
  };
  return [onlyIn('ai-catalog.json', ard, aiCatalog), onlyIn('ard.json', aiCatalog, ard)].flat();
}

export interface LinkedCard {
  card: Fetched;
  /** The entry's. */
  version?: string;
}

export function cardServed({ card: { url, problem, document } }: LinkedCard): Ruling {
  if (document) return null;
  return { ...about(url, problem ?? fault('not-a-card', 'this is an event stream, not a card')), pointer: '/url' };
}

export function sameVersion({ card, version }: LinkedCard): Ruling {
  const own = member(card.document?.value, 'version');
  if (version === undefined || typeof own !== 'string') return undefined;
  const details = { pointer: '/version', found: quote(version), expected: quote(own) };
  return own === version ? null : fault('mismatch', `the card at ${card.url} has the version ${quote(own)}`, details);
}
