import { collection } from '../../../engine/facts.js';
import { CARD_COLLECTIONS } from '../../kit/a2a/contents.js';
import { ifServed, publicAddress } from '../../kit/address.js';
import type { Area } from '../subjects.js';
import { collectA2a, collectCardFile } from './probe/collect.js';
import { advertised, atCurrentPath, type CardEndpointFact, type CardSearchFact, servesCard } from './rules/cards.js';
import { answersInBinding, type InterfaceFact, publicInterface } from './rules/interfaces.js';
import { type SignatureFact, signatureVerifies } from './rules/signatures.js';
import type { Form } from './signed-forms.js';

export const COLLECTIONS = {
  cardSearches: collection<CardSearchFact>({
    about: 'Each distinct URL that is declared to be an A2A agent or its card, and where the card was found.',
    fields: ['url', 'cardUrl', 'firstBytes'],
    rules: {
      'public-address': ifServed(publicAddress),
      'serves-card': ifServed(servesCard),
      'at-current-path': ifServed(atCurrentPath),
    },
  }),
  cardEndpoints: collection<CardEndpointFact>({
    about: "Each endpoint whose card is that of its origin, or is named beside it, with the card's addresses.",
    fields: ['url', 'addresses', 'isBorrowed'],
    rules: { advertised },
  }),
  ...CARD_COLLECTIONS,
  cardInterfaces: collection<InterfaceFact>({
    about: 'Each address that a card advertises.',
    fields: ['url', 'binding', 'version'],
    rules: { 'public-address': publicInterface, 'answers-in-binding': answersInBinding },
  }),
  cardSignatures: collection<SignatureFact>({
    about: 'Each signature of a card, with its protected header decoded.',
    fields: ['protected', 'signature'],
    rules: { 'signature-verifies': signatureVerifies },
  }),
  signedCards: collection<{ forms: Form[] }>({
    about: 'Each card with a signature that verifies, and the forms of it that are signed.',
    fields: ['forms'],
  }),
};

export const A2A: Area = {
  kinds: ['a2a', 'a2a-card'],
  collections: COLLECTIONS,
  collect: collectA2a,
  collectFile: collectCardFile,
};
