import { quote } from '../../base/secrets.js';
import { countUp, distinct, isObject, listAt, member, remember, textAt, textsAt } from '../../base/values.js';
import type { Fetched } from '../../observe/fetch.js';
import { interfacesOf } from '../kit/a2a/card.js';
import { plainEntry } from '../kit/entries.js';
import type { DeclaredEndpoint, Entry } from '../kit/protocol.js';
import { nameOf, publisherOf, speaksFor } from './identifiers.js';
import { kindOf, type Listing, releaseOf, urlOf } from './listings.js';

type Endpoint = Omit<DeclaredEndpoint, 'declaredBy'>;

/** Where a server card says that its server is, in v1 or in an earlier draft. A URL with a variable leads nowhere yet. */
function serversIn(card: unknown): Endpoint[] {
  const earlier = textAt(card, 'serverUrl') ?? textAt(card, 'transport', 'endpoint') ?? textAt(card, 'transport', 'url');
  return [...listAt(card, 'remotes'), { url: earlier }].flatMap((remote): Endpoint[] => {
    const url = textAt(remote, 'url');
    return url && /^https?:[^{]*$/i.test(url) ? [{ kind: 'mcp', url, transport: textAt(remote, 'type') }] : [];
  });
}

function endpointsOf(item: Listing, card: unknown): Endpoint[] {
  const [kind, url] = [kindOf(item), urlOf(item)];
  if (kind === 'mcp') return serversIn(card);
  if (kind === 'a2a' && url) return [{ kind: 'a2a-card', url }];
  // The type is also given to repositories and web pages, which are no SKILL.md.
  return kind === 'skill' && url && /\/SKILL\.md$/i.test(url) ? [{ kind: 'skill-md', url }] : [];
}

function obstacleTo({ subject, isMapped }: Listing, domain: string): string | undefined {
  if (isMapped) return "it is not at the domain's well-known path, so it is not verified";
  const publisher = publisherOf(textAt(subject.value, 'identifier'));
  return publisher && !speaksFor(domain, publisher) ? `its identifier belongs to ${quote(publisher)}` : undefined;
}

/** What the entry leaves out is taken from its card, as AI Catalog tells a consumer to. */
function entryOf(item: Listing, card: unknown, isOneOfSeveral: boolean, domain: string): Entry[] {
  const { subject } = item;
  const { value } = subject;
  const [identifier] = nameOf(value);
  if (!identifier) return [];
  const kind = kindOf(item);
  const version = textAt(value, 'version');
  const [service] = kind === 'a2a' ? interfacesOf({ ...subject, value: card }) : serversIn(card);
  const row = {
    name: identifier,
    identity: isOneOfSeveral && version ? `${identifier}@${version}` : identifier,
    type: kind,
    title:
      textAt(value, 'displayName') ??
      textAt(card, kind === 'a2a' ? 'name' : 'title') ??
      identifier.split(/[:/]/).at(-1),
    description: textAt(value, 'description') ?? textAt(card, 'description'),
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
  const cardOf = (item: Listing): unknown =>
    isCard(item) ? (cards.get(item)?.document?.value ?? member(item.subject.value, 'data')) : undefined;
  return {
    entries: releases.flatMap((item) => entryOf(item, cardOf(item), counts.get(identifierOf(item)) !== 1, domain)),
    endpoints: releases.flatMap((item) =>
      endpointsOf(item, cardOf(item)).map((endpoint) => ({ ...endpoint, declaredBy: item.subject })),
    ),
  };
}
