import { LIMITS } from '../../../../base/limits.js';
import { type JsonObject, listAt, textAt } from '../../../../base/values.js';
import type { Subject } from '../../../../engine/facts.js';
import { pastLimit } from '../../../../model/problems.js';
import { decodedSignature } from '../../../kit/a2a/contents.js';
import { derivedFrom, subjectAt } from '../../../kit/documents.js';
import type { Prober } from '../../prober.js';
import type { SubjectsOf } from '../../subjects.js';
import type { COLLECTIONS } from '../index.js';
import { headerProblem, type SignatureFact, verifiersOf } from '../rules/signatures.js';
import { type SignedForm, signedForms } from '../signed-forms.js';

async function readSignature(item: unknown, payloads: SignedForm[], prober: Prober): Promise<SignatureFact> {
  const encoded = textAt(item, 'protected') ?? '';
  const fact = decodedSignature(item);
  const jku = textAt(fact.protected, 'jku') ?? textAt(item, 'header', 'jku');
  if (headerProblem(fact) !== null || jku === undefined) return fact;
  const keySet = await prober.follow(jku);
  const verifiers = verifiersOf({ ...fact, keySet });
  const bytes = Buffer.from(String(fact.signature), 'base64url');
  const match = payloads.find(({ payload }) =>
    verifiers.some((verifies) => verifies(`${encoded}.${Buffer.from(payload).toString('base64url')}`, bytes)),
  );
  return { ...fact, keySet, form: match?.form };
}

const isMalformed = (fact: SignatureFact): boolean =>
  headerProblem(fact) === undefined || !/^[\w-]*$/.test(String(fact.signature));

/** If the card `isJudged`, its profile has reported the malformed ones. */
export async function readSignatures(
  card: Subject,
  prober: Prober,
  isJudged: boolean,
): Promise<SubjectsOf<typeof COLLECTIONS>> {
  const list = subjectAt(card, 'signatures');
  const items = listAt(list.value);
  const payloads = signedForms(card.value as JsonObject);
  const signatures: Subject<SignatureFact>[] = [];
  for (const [index, item] of items.slice(0, LIMITS.cardSignatures).entries()) {
    const at = { ...subjectAt(card, 'signatures', index), evidence: prober.evidence };
    if (isJudged && isMalformed(decodedSignature(item))) continue;
    signatures.push(derivedFrom(at, await readSignature(item, payloads, prober)));
  }
  const forms = signatures.flatMap(({ value }) => value.form ?? []);
  if (items.length > LIMITS.cardSignatures)
    signatures.push({ ...list, value: {}, unseen: pastLimit('cardSignatures', 'the list') });
  return { cardSignatures: signatures, signedCards: forms.length > 0 ? [derivedFrom(list, { forms })] : [] };
}
