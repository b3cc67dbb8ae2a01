import { distinct, isObject, listAt, textAt, textsAt } from '../../base/values.js';
import { firstName } from '../../engine/naming.js';
import { editionOf, interfacesOf } from '../kit/a2a/card.js';
import { cardContents, decodedSignature } from '../kit/a2a/contents.js';
import { derivedFrom, itemsOf } from '../kit/documents.js';
import { plainEntry, without } from '../kit/entries.js';
import type { Contents, Served } from './collections.js';

/** What each edition does not define, and the other does: at the top of a card, and in its skills. */
const FOREIGN = {
  '0.3': ['supportedInterfaces', 'securityRequirements'],
  '1.0': ['supportsAuthenticatedExtendedCard', 'security'],
};

/** 1.0 is ProtoJSON, in which null is the same as leaving a member out. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const set = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(set.map(([name, item]) => [name, withoutNulls(item)]));
}

/** The card as its own edition reads it. What that ignores can draw a warning, but breaks no requirement. */
function inOwnEdition(card: unknown): unknown {
  const edition = editionOf(card);
  const own = (value: unknown): unknown => (isObject(value) ? without(value, FOREIGN[edition]) : value);
  const read = own(edition === '1.0' ? withoutNulls(card) : card);
  return isObject(read) && Array.isArray(read.skills) ? { ...read, skills: read.skills.map(own) } : read;
}

export function readAgentCard({ subject, base }: Served): Contents {
  const { value } = subject;
  const [name = 'agent'] = firstName(textAt(value, 'name'));
  const card = { ...subject, entries: [name] };
  const read = derivedFrom(card, inOwnEdition(value));
  const { cards, cardBindings } = cardContents([read]);
  const [own, whole] = [{ subjects: [read] }, { subjects: [derivedFrom(read, value)] }];
  const signatures = itemsOf([card], 'signatures');
  const skills = listAt(value, 'skills');
  const entry = plainEntry(card, {
    name,
    identity: `a2a:${name}`,
    description: textAt(value, 'description'),
    endpoint: interfacesOf(card)[0]?.url,
    capabilities: distinct(skills.flatMap((skill) => [textAt(skill, 'id') ?? [], textsAt(skill, 'tags')].flat())),
    protocols: ['a2a'],
  });
  return {
    entries: [entry],
    endpoints: [{ kind: 'a2a-card', url: base, declaredBy: card, isJudged: true }],
    facts: {
      a2aCards: cards,
      a2aBindings: cardBindings,
      ...(editionOf(value) === '1.0'
        ? { a2aV1Cards: own, a2aWholeV1Cards: whole }
        : { a2aV03Cards: own, a2aWholeV03Cards: whole }),
      a2aSignatures: {
        ...signatures,
        subjects: signatures.subjects.map((item) => derivedFrom(item, decodedSignature(item.value))),
      },
    },
  };
}
