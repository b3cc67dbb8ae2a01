import { member, textAt } from '../../../base/values.js';
import { collection, type FactsOf, published, type Subject } from '../../../engine/facts.js';
import { parseJson } from '../../../model/document.js';
import { derivedFrom } from '../documents.js';
import { bindingsOf, editionOf, interfacesOf, isStandard, resembled } from './card.js';

const CARD_FIELDS = ['name', 'description', 'version', 'capabilities', 'skills', 'provider', 'signatures'];

/** What the shared rules of a card examine. */
export const CARD_COLLECTIONS = {
  cards: published('Each A2A card.', CARD_FIELDS),
  v03Cards: published('Each card that is held to A2A 0.3.', [...CARD_FIELDS, 'url', 'protocolVersion']),
  v1Cards: published('Each card that is held to A2A 1.0.', [...CARD_FIELDS, 'supportedInterfaces']),
  cardBindings: collection<{ binding: string; resembles?: string; hasStandard: boolean }>({
    about:
      'Each binding that a card names, the standard one that it resembles, and whether the card has a standard one.',
    fields: ['binding', 'resembles', 'hasStandard'],
  }),
};

export function cardContents(cards: Subject[]): FactsOf<typeof CARD_COLLECTIONS> {
  const ofEdition = (edition: string): Subject[] => cards.filter(({ value }) => editionOf(value) === edition);
  const bindings = cards.flatMap((card) => {
    const hasStandard = interfacesOf(card).some(({ binding }) => isStandard(binding));
    return bindingsOf(card).map((at) => {
      const binding = String(at.value);
      return derivedFrom(at, { binding, resembles: resembled(binding), hasStandard });
    });
  });
  return {
    cards: { subjects: cards },
    v03Cards: { subjects: ofEdition('0.3') },
    v1Cards: { subjects: ofEdition('1.0') },
    cardBindings: { subjects: bindings },
  };
}

export interface Signature {
  /** The header, or its text if that is not JSON in base64url. */
  protected?: unknown;
  signature?: unknown;
}

export function decodedSignature(item: unknown): Signature {
  const encoded = textAt(item, 'protected') ?? '';
  const header = parseJson(Buffer.from(encoded, 'base64url')).document?.value ?? encoded;
  return { protected: header, signature: member(item, 'signature') };
}
