import { spellingOf } from '../../../../base/names.js';
import { distinct, listAt, remember, textsAt } from '../../../../base/values.js';
import type { FactsOf, Subject } from '../../../../engine/facts.js';
import { type Interface, interfacesOf, isOverHttp } from '../../../kit/a2a/card.js';
import { cardContents } from '../../../kit/a2a/contents.js';
import { addressProblem, STAND_IN_URL } from '../../../kit/address.js';
import { derivedFrom } from '../../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../../kit/protocol.js';
import { survey } from '../../prober.js';
import { firstBytesOf } from '../../said.js';
import { declarersOf, excessIn, factsFrom, type GivenFile, localSubject, publishedIn } from '../../subjects.js';
import type { COLLECTIONS } from '../index.js';
import type { CardEndpointFact, CardSearchFact } from '../rules/cards.js';
import { askForTask } from './binding.js';
import { namesCard, seekCard } from './search.js';
import { readSignatures } from './signatures.js';

type A2aFacts = FactsOf<typeof COLLECTIONS>;

function usable(interfaces: Interface[], { target }: Collecting): Interface[] {
  return interfaces.filter((one) => isOverHttp(one) && !addressProblem(one.url, target.host));
}

async function collectInterfaces(context: Collecting, cards: Subject[]): Promise<A2aFacts> {
  const byCard = cards.map(interfacesOf);
  const { probed, gap } = await survey(context, usable(byCard.flat(), context), {
    kind: 'a2a',
    variant: ({ binding, version, tenant }) => [binding, version, tenant].join(' '),
    probe: ({ members }, prober) => askForTask(members[0], prober),
  });
  const probes = new Map(probed.map(({ members, subject }) => [members[0], subject]));
  const subjects = byCard.flatMap((interfaces) => {
    const shared = { auditedHost: context.target.host, cardIsOverHttp: interfaces.some(isOverHttp) };
    return interfaces.map((one) => {
      const { url, binding, version, at } = one;
      const probe = probes.get(one);
      return { ...derivedFrom(at, { ...probe?.value, ...shared, url, binding, version }), evidence: probe?.evidence };
    });
  });
  return { cardInterfaces: { subjects, gap } };
}

async function collectSignatures(context: Collecting, cards: Subject[], judged: Subject[]): Promise<A2aFacts> {
  const signed = cards.filter(({ value }) => listAt(value, 'signatures').length > 0);
  const items = signed.map((card) => ({ url: context.given ? STAND_IN_URL : card.label, card }));
  const { probed, gap } = await survey(context, items, {
    kind: 'a2a-signatures',
    probe: async ({ members: [{ card }] }, prober) => ({
      read: await readSignatures(card, prober, judged.includes(card)),
    }),
  });
  const read = probed.flatMap(({ subject }) => subject.value.read ?? []);
  return factsFrom(read, 'cardSignatures', gap);
}

/** Of the cards that a profile has `judged`, only what lies behind them is left to examine. */
async function cardFacts(context: Collecting, cards: Subject[], judged: Subject[] = []): Promise<A2aFacts> {
  const [interfaces, signatures] = await Promise.all([
    collectInterfaces(context, cards),
    collectSignatures(context, cards, judged),
  ]);
  return { ...cardContents(cards.filter((card) => !judged.includes(card))), ...interfaces, ...signatures };
}

/** A card that a profile has read needs no search, but the checks of what is in it rest on one. */
function asFound({ url, declaredBy }: DeclaredEndpoint, { target, given }: Collecting) {
  const { label, entries, evidence, value } = declaredBy;
  const seen = { url, auditedHost: target.host, found: { url }, cardUrl: url, isLocalFile: given && (true as const) };
  const search: Subject<CardSearchFact> = { label, entries, evidence, value: seen, unseen: excessIn(value) };
  return { url, search, cards: search.unseen ? [] : [{ ...declaredBy, parent: search }] };
}

export async function collectA2a(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<A2aFacts> {
  const known = endpoints.filter(({ isJudged }) => isJudged).map((endpoint) => asFound(endpoint, context));
  const sought = endpoints.filter(({ isJudged }) => !isJudged);
  const { probed, gap } = await survey(context, sought, {
    kind: 'a2a-card',
    variant: (endpoint) => String(namesCard(endpoint)),
    probe: seekCard,
  });
  // Several services of one origin may lead to one card, which is examined once.
  const byUrl = new Map<string, Subject[]>(known.map(({ url, cards }) => [url, cards]));
  const judged: Subject[] = known.flatMap(({ cards }) => cards);
  const pairs: Subject<CardEndpointFact>[] = [];
  const searches = probed.map(({ url, members, subject }) => {
    const search = { ...subject, entries: declarersOf(members) };
    const card = search.value.found?.fetched;
    const [found] = card ? remember(byUrl, card.finalUrl, () => publishedIn(card, search)) : [];
    if (found && judged.includes(found)) search.value = { ...search.value, firstBytes: undefined };
    if (found) found.entries = [...(found.entries ?? []), ...search.entries];
    // Only a card that was taken from the origin may be another agent's. An endpoint that also serves MCP may be that alone.
    const isBorrowed =
      found && !card?.url.startsWith(url.replace(/(?<!\/)\/*(?:\?.*)?$/, '')) && !namesCard(members[0]);
    const isShared = members.every(({ declaredBy }) => textsAt(declaredBy.value, 'protocols').includes('mcp'));
    const addresses = usable(found ? interfacesOf(found) : [], context).map((one) => one.url);
    if (isBorrowed && !isShared) pairs.push(derivedFrom(search, { url, addresses, isBorrowed }));
    // An endpoint beside a card is never contacted, so the card alone can bear it out.
    const services = distinct(members.flatMap(({ service }) => service ?? []));
    for (const service of services.filter((one) => !namesCard({ kind: 'a2a', url: one }) && spellingOf(one) !== url)) {
      const entries = declarersOf(members.filter((one) => one.service === service));
      pairs.push({ ...derivedFrom(search, { url: service, addresses, isBorrowed: false }), entries });
    }
    return search;
  });
  const cards = await cardFacts(context, [...byUrl.values()].flat(), judged);
  const subjects = [...known.map(({ search }) => search), ...searches];
  return { cardSearches: { subjects, gap }, cardEndpoints: { subjects: pairs }, ...cards };
}

export async function collectCardFile(context: Collecting, { fetched }: GivenFile): Promise<A2aFacts> {
  const search = localSubject(context, fetched, { firstBytes: firstBytesOf(fetched) });
  return { cardSearches: { subjects: [search] }, ...(await cardFacts(context, publishedIn(fetched, search))) };
}
