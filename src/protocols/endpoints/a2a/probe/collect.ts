import { spellingOf } from '../../../../base/names.js';
import { distinct, listAt, remember, textsAt } from '../../../../base/values.js';
import type { FactsOf, Subject } from '../../../../engine/facts.js';
import { derivedFrom } from '../../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../../kit/protocol.js';
import { addressProblem, STAND_IN_URL } from '../../address.js';
import { survey } from '../../prober.js';
import { firstBytesOf } from '../../said.js';
import { declarersOf, factsFrom, type GivenFile, localSubject, publishedIn } from '../../subjects.js';
import { bindingsOf, editionOf, type Interface, interfacesOf, isOverHttp, isStandard, resembled } from '../card.js';
import type { COLLECTIONS } from '../index.js';
import type { CardEndpointFact } from '../rules/cards.js';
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
  const bindings = cards.flatMap((card, index) => {
    const hasStandard = !!byCard[index]?.some(({ binding }) => isStandard(binding));
    return bindingsOf(card).map((at) => {
      const binding = String(at.value);
      return derivedFrom(at, { binding, resembles: resembled(binding), hasStandard });
    });
  });
  return { cardInterfaces: { subjects, gap }, cardBindings: { subjects: bindings } };
}

async function collectSignatures(context: Collecting, cards: Subject[]): Promise<A2aFacts> {
  const signed = cards.filter(({ value }) => listAt(value, 'signatures').length > 0);
  const items = signed.map((card) => ({ url: context.given ? STAND_IN_URL : card.label, card }));
  const { probed, gap } = await survey(context, items, {
    kind: 'a2a-signatures',
    probe: async ({ members }, prober) => ({ read: await readSignatures(members[0].card, prober) }),
  });
  const read = probed.flatMap(({ subject }) => subject.value.read ?? []);
  return factsFrom(read, 'cardSignatures', gap);
}

async function cardFacts(context: Collecting, cards: Subject[]): Promise<A2aFacts> {
  const ofEdition = (edition: string): Subject[] => cards.filter(({ value }) => editionOf(value) === edition);
  const [interfaces, signatures] = await Promise.all([
    collectInterfaces(context, cards),
    collectSignatures(context, cards),
  ]);
  return {
    cards: { subjects: cards },
    v03Cards: { subjects: ofEdition('0.3') },
    v1Cards: { subjects: ofEdition('1.0') },
    ...interfaces,
    ...signatures,
  };
}

export async function collectA2a(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<A2aFacts> {
  const { probed, gap } = await survey(context, endpoints, {
    kind: 'a2a-card',
    variant: (endpoint) => String(namesCard(endpoint)),
    probe: seekCard,
  });
  // Several services of one origin may lead to one card, which is examined once.
  const byUrl = new Map<string, Subject[]>();
  const pairs: Subject<CardEndpointFact>[] = [];
  const searches = probed.map(({ url, members, subject }) => {
    const search = { ...subject, entries: declarersOf(members) };
    const card = search.value.found?.fetched;
    const [found] = card ? remember(byUrl, card.finalUrl, () => publishedIn(card, search)) : [];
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
  const cards = await cardFacts(context, [...byUrl.values()].flat());
  return { cardSearches: { subjects: searches, gap }, cardEndpoints: { subjects: pairs }, ...cards };
}

export async function collectCardFile(context: Collecting, { fetched }: GivenFile): Promise<A2aFacts> {
  const search = localSubject(context, fetched, { firstBytes: firstBytesOf(fetched) });
  return { cardSearches: { subjects: [search] }, ...(await cardFacts(context, publishedIn(fetched, search))) };
}
