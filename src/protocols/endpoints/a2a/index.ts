import { parseUrl } from '../../../base/names.js';
import { quote } from '../../../base/secrets.js';
import { remember } from '../../../base/values.js';
import { NOT_APPLICABLE, type Predicate } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';
import type { Area } from '../subjects.js';
import { bindingKnown } from './binding-names.js';
import { collectA2a } from './collect.js';
import type { Form } from './signed-forms.js';

const specifiedForm: Predicate<{ forms: Form[] }> = {
  about: 'One of the forms that are signed is the specified one. A card may carry a signature for each.',
  reads: ['forms'],
  test({ forms }) {
    if (forms.includes('specified')) return [];
    const [reason, signed] = forms.includes('served')
      ? (['signed-as-served', 'the card as served'] as const)
      : (['signed-without-empty-values', 'the card less all its empty values'] as const);
    return [fault(reason, `signature matches ${signed}, but not the form the specification requires`)];
  },
};

type Cards = Map<string[], { folders: string[]; found: string }>;

const advertised: Predicate<{ url: string; addresses: string[]; isBorrowed: boolean }> = {
  about: 'One of the addresses has the path of the URL, or a path below it. Hosts are not compared.',
  reads: ['url', 'addresses'],
  test({ url, addresses, isBorrowed }, _, { memory }) {
    const folderOf = (text: string): string => `${parseUrl(text)?.pathname}/`.replace(/(?<!\/)\/+$/, '/');
    if (addresses.length === 0) return NOT_APPLICABLE;
    // Thousands of records may name one card.
    const { folders, found } = remember(memory as Cards, addresses, () => ({
      folders: addresses.map(folderOf),
      found: quote(addresses),
    }));
    const wanted = folderOf(url);
    if (folders.some((folder) => folder.startsWith(wanted))) return [];
    const message = isBorrowed
      ? "the only card is the origin's, which does not list this endpoint and may be another agent's"
      : `the card that the record names does not list the record's endpoint, ${quote(url)}`;
    return [fault('not-in-card', message, { found, expected: quote(url) })];
  },
};

const CARD_FIELDS = ['name', 'description', 'version', 'capabilities', 'skills', 'provider', 'signatures'];

export const A2A: Area = {
  kinds: ['a2a', 'a2a-card'],
  collect: collectA2a,
  predicates: { advertised, 'binding-known': bindingKnown, 'specified-form': specifiedForm },
  collections: {
    cardSearches: {
      about: 'Each distinct URL that is declared to be an A2A agent or its card, and where the card was found.',
      fields: ['url', 'cardUrl'],
      stages: ['address', 'found', 'path', 'bom'],
    },
    cardEndpoints: {
      about: "Each endpoint whose card is that of its origin, or is named beside it, with the card's addresses.",
      fields: ['url', 'addresses', 'isBorrowed'],
    },
    cards: { about: 'Each A2A card.', fields: CARD_FIELDS, published: true },
    v03Cards: {
      about: 'Each card that is held to A2A 0.3.',
      fields: [...CARD_FIELDS, 'url', 'protocolVersion'],
      published: true,
    },
    v1Cards: {
      about: 'Each card that is held to A2A 1.0.',
      fields: [...CARD_FIELDS, 'supportedInterfaces'],
      published: true,
    },
    cardBindings: {
      about: 'Each binding that a card names, and whether the card has a standard one.',
      fields: ['binding', 'hasStandard'],
    },
    cardInterfaces: {
      about: 'Each address that a card advertises.',
      fields: ['url', 'binding', 'version'],
      stages: ['address', 'binding'],
    },
    cardSignatures: {
      about: 'Each signature of a card, with its protected header decoded.',
      fields: ['protected', 'signature'],
      stages: ['verified'],
    },
    signedCards: {
      about: 'Each card with a signature that verifies, and the forms of it that are signed.',
      fields: ['forms'],
    },
  },
};
