import type { Predicate } from '../../../engine/facts.js';
import { fault } from '../../../observe/problems.js';
import type { Area } from '../subjects.js';
import { collectA2a } from './collect.js';
import type { Form } from './signed-forms.js';

const specifiedForm: Predicate<{ forms: Form[] }> = {
  about: 'One of the forms that are signed is the specified one. A card may carry a signature for each.',
  reads: ['forms'],
  test({ forms }) {
    if (forms.includes('specified')) return [];
    const [reason, signed] = forms.includes('served')
      ? ['signed-as-served', 'the card as served']
      : ['signed-without-empty-values', 'the card less all its empty values'];
    return [fault(reason, `signature matches ${signed}, but not the form the specification requires`)];
  },
};

const CARD_FIELDS = ['name', 'description', 'version', 'capabilities', 'skills', 'provider', 'signatures'];

export const A2A: Area = {
  kinds: ['a2a', 'a2a-card'],
  collect: collectA2a,
  predicates: { 'specified-form': specifiedForm },
  collections: {
    cardSearches: {
      about: 'Each distinct URL that is declared to be an A2A agent or its card, and where the card was found.',
      fields: ['url', 'cardUrl'],
      stages: ['address', 'found', 'path', 'bom'],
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
