import { quote } from '../../base/secrets.js';
import { countUp, distinct, isObject, member, remember, textAt, textsAt } from '../../base/values.js';
import type { Subject } from '../../engine/facts.js';
import type { Fetched } from '../../observe/fetch.js';
import { interfacesOf } from '../kit/a2a/card.js';
import { plainEntry } from '../kit/entries.js';
import type { DeclaredEndpoint, Entry } from '../kit/protocol.js';
import { remotesOf } from '../kit/server-card.js';
import { nameOf, publisherOf, speaksFor } from './identifiers.js';
import { kindOf, type Listing, releaseOf, urlOf } from './listings.js';

/** The card that an entry links to or holds. Its value is undefined if there is none to read. */
function cardOf(item: Listing, cards: Map<Listing, Fetched>): Subject {
  const value = isCard(item) ? (cards.get(item)?.document?.value ?? member(item.subject.value, 'data')) : undefined;
  return { label: cards.get(item)?.finalUrl ?? item.base ?? '', value };
}

function endpointsOf(item: Listing, card: Subject): DeclaredEndpoint[] {
  const [kind, url, declaredBy] = [kindOf(item), urlOf(item), item.subject];
  if (kind === 'mcp')
    return remotesOf(card, card.label).map(({ url, transport }) => ({ kind, url, transport, declaredBy }));
  if (kind === 'a2a' && url) return [{ kind: 'a2a-card', url, declaredBy }];
  // The type is also given to repositories and web pages, which are no SKILL.md.
  return kind === 'skill' && url && /\/SKILL\.md$/i.test(url) ? [{ kind: 'skill-md', url, declaredBy }] : [];
}

function obstacleTo({ subject, isMapped }: Listing, domain: string): string | undefined {
  if (isMapped) return "it is not at the domain's well-known path, so it is not verified";
  const publisher = publisherOf(textAt(subject.value, 'identifier'));
  return publisher && !speaksFor(domain, publisher) ? `its identifier belongs to ${quote(publisher)}` : undefined;
}

/** What the entry leaves out is taken from its card, as AI Catalog tells a consumer to. */
function entryOf(item: Listing, card: Subject, isOneOfSeveral: boolean, domain: string): Entry[] {
  const { subject } = item;
  const { value } = subject;
  const [identifier] = nameOf(value);
  if (!identifier) return [];
  const kind = kindOf(item);
  const version = textAt(value, 'version');
  const [service] = kind === 'a2a' ? interfacesOf(card) : remotesOf(card, card.label);
  const row = {
    name: identifier,
    identity: isOneOfSeveral && version ? `${identifier}@${version}` : identifier,
    type: kind,
    title:
      textAt(value, 'displayName') ??
      textAt(card.value, kind === 'a2a' ? 'name' : 'title') ??
      identifier.split(/[:/]/).at(-1),
    description: textAt(value, 'description') ?? textAt(card.value, 'description'),
    endpoint: service?.url ?? urlOf(item),
    capabilities: distinct([...textsAt(value, 'capabilities'), ...textsAt(value, 'tags')]),
    protocols: kind === 'a2a' || kind === 'mcp' ? [kind] : [],
    badgeObstacle: obstacleTo(item, domain),
  };
  return [plainEntry(subject, row)];
}

export const isCard = (item: Listing): boolean => ['a2a', 'mcp'].includes(kindOf(item));

/** A release that several catalogs list is one entry, as the first of them has it. */
export function entriesIn(
  items: Listing[],
  cards: Map<Listing, Fetched>,
  domain: string,
): { entries: Entry[]; endpoints: DeclaredEndpoint[] } {
  const firsts = new Map<unknown, Listing>();
  const releases = items.filter(
    (item) =>
      isObject(item.subject.value) &&
      remember(firsts, (textAt(item.subject.value, 'identifier') && releaseOf(item)) || item, () => item) === item,
  );
  const counts = new Map<unknown, number>();
  const identifierOf = ({ subject }: Listing): unknown => member(subject.value, 'identifier');
  for (const item of releases) countUp(counts, identifierOf(item));
  return {
    entries: releases.flatMap((item) =>
      entryOf(item, cardOf(item, cards), counts.get(identifierOf(item)) !== 1, domain),
    ),
    endpoints: releases.flatMap((item) => endpointsOf(item, cardOf(item, cards))),
  };
}
