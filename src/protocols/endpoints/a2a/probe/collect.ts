import { quote } from '../../../base/secrets.js';
import { distinct, listAt, remember, textsAt } from '../../../base/values.js';
import type { Facts, Staged, Subject } from '../../../engine/facts.js';
import { notAttempted } from '../../../model/problems.js';
import { derivedFrom } from '../../kit/documents.js';
import type { Collecting, DeclaredEndpoint } from '../../kit/protocol.js';
import { spellingOf } from '../../kit/spelling.js';
import { addressProblem, foreignAddressProblem } from '../address.js';
import { survey } from '../prober.js';
import { declarersOf, factsFrom, publishedIn } from '../subjects.js';
import { isOverHttp, probeBinding } from './binding.js';
import { bindingMeant, isStandard } from './binding-names.js';
import { bindingsOf, editionOf, type Interface, interfacesOf } from './card.js';
import { findCard, namesCard } from './search.js';
import { examineSignatures } from './signatures.js';

type Advertised = Interface & Staged;

const isUsable = (one: Advertised): boolean => isOverHttp(one) && !one.stages.address;

const isMisspelt = (binding: string): boolean => !isStandard(binding) && bindingMeant(binding) !== undefined;

/** Each address of a card, judged from its text. */
function advertisedBy(card: Subject, auditedHost: string): Advertised[] {
  const interfaces = interfacesOf(card);
  // A binding that we do not speak is worth a mention only where the agent is left with no probe at all.
  const hasProbe = interfaces.some(isOverHttp);
  return interfaces.map((one) => {
    const address = (isOverHttp(one) ? addressProblem : foreignAddressProblem)(one.url, auditedHost) ?? null;
    const isUnspoken = !hasProbe && !address && one.binding !== undefined && !isMisspelt(one.binding);
    const binding = isUnspoken
      ? notAttempted('binding-not-probed', `this tool does not speak ${quote(one.binding)}`)
      : undefined;
    return { ...one, stages: { address, binding } };
  });
}

function bindingSubjects(card: Subject): Subject[] {
  const hasStandard = interfacesOf(card).some(({ binding }) => isStandard(binding));
  return bindingsOf(card).map((at) => derivedFrom(at, { binding: at.value, hasStandard }));
}

async function collectInterfaces(context: Collecting, cards: Subject[]): Promise<Facts> {
  const advertised = cards.flatMap((card) => advertisedBy(card, context.target.host));
  const usable = advertised.filter(isUsable);
  const { probed, gap } = await survey(context, usable, {
    kind: 'a2a',
    variant: ({ binding, version, tenant }) => [binding, version, tenant].join(' '),
    probe: ({ members }, prober) => probeBinding(members[0], prober),
  });
  const probes = new Map(probed.map((probe) => [probe.members[0], probe]));
  const subjects = advertised.map((one): Subject => {
    const { url, binding, version, at, stages } = one;
    const probe = probes.get(one);
    const value = { url, binding, version, stages: probe ? { ...stages, binding: probe.seen } : stages };
    return { ...derivedFrom(at, value), evidence: probe?.evidence };
  });
  return { cardInterfaces: { subjects, gap } };
}

async function collectSignatures(context: Collecting, cards: Subject[]): Promise<Facts> {
  const signed = cards.filter(({ value }) => listAt(value, 'signatures').length > 0);
  const { probed, gap } = await survey(
    context,
    signed.map((card) => ({ url: card.label, card })),
    { kind: 'a2a-signatures', probe: ({ members }, prober) => examineSignatures(members[0].card, prober) },
  );
  return factsFrom(
    probed.map(({ seen }) => seen),
    { cardSignatures: gap },
  );
}

export async function collectA2a(context: Collecting, endpoints: DeclaredEndpoint[]): Promise<Facts> {
  const { probed, gap } = await survey(context, endpoints, {
    kind: 'a2a-card',
    variant: (endpoint) => String(namesCard(endpoint)),
    probe: findCard,
  });
  // Several services of one origin may lead to one card, which is examined once.
  const byUrl = new Map<string, Subject[]>();
  const pairs: Subject[] = [];
  const searches = probed.map(({ url, members, seen: { card, stages }, evidence }) => {
    const search = { label: url, value: { url, cardUrl: card?.url, stages }, evidence, entries: declarersOf(members) };
    const [found] = card ? remember(byUrl, card.finalUrl, () => publishedIn(card, search)) : [];
    if (found) found.entries = [...(found.entries ?? []), ...search.entries];
    // Only a card that was taken from the origin may be another agent's. An endpoint that also serves MCP may be that alone.
    const isBorrowed =
      found && !card?.url.startsWith(url.replace(/(?<!\/)\/*(?:\?.*)?$/, '')) && !namesCard(members[0]);
    const isShared = members.every(({ declaredBy }) => textsAt(declaredBy.value, 'protocols').includes('mcp'));
    const addresses = found
      ? advertisedBy(found, context.target.host)
          .filter(isUsable)
          .map((one) => one.url)
      : [];
    if (isBorrowed && !isShared) pairs.push(derivedFrom(search, { url, addresses, isBorrowed }));
    // An endpoint beside a card is never contacted, so the card alone can bear it out.
    const services = distinct(members.flatMap(({ service }) => service ?? []));
    for (const service of services.filter((one) => !namesCard({ kind: 'a2a', url: one }) && spellingOf(one) !== url)) {
      const entries = declarersOf(members.filter((one) => one.service === service));
      pairs.push({ ...derivedFrom(search, { url: service, addresses, isBorrowed: false }), entries });
    }
    return search;
  });
  const cards = [...byUrl.values()].flat();
  const ofEdition = (edition: string): Subject[] => cards.filter(({ value }) => editionOf(value) === edition);
  const [interfaces, signatures] = await Promise.all([
    collectInterfaces(context, cards),
    collectSignatures(context, cards),
  ]);
  return {
    cardSearches: { subjects: searches, gap },
    cardEndpoints: { subjects: pairs },
    cards: { subjects: cards },
    v03Cards: { subjects: ofEdition('0.3') },
    v1Cards: { subjects: ofEdition('1.0') },
    cardBindings: { subjects: cards.flatMap(bindingSubjects) },
    ...interfaces,
    ...signatures,
  };
}
