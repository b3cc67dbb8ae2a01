import { fault, type Problem } from '../../observe/problems.js';
import { MASK, secretKindsIn } from '../../secrets.js';
import { isObject, pointerTo } from '../../values.js';

/** The reason that marks a report as holding a secret. */
export const LEAK = 'secret-published';

const PRIVATE_KEY_MEMBER = /^(?:secretKeyMultibase|privateKey\w{0,12})$/;

function isKeyMaterial(holder: object, name: string, value: unknown): boolean {
  const isPrivate = PRIVATE_KEY_MEMBER.test(name) || ('kty' in holder && (name === 'd' || name === 'k'));
  return isPrivate && typeof value === 'string' && /^[\w+/=-]{22,}$/.test(value);
}

/** Each secret in a published value, by where it stands. The secret itself is never repeated. */
export function leaksIn(value: unknown, pointer = '', found: Problem[] = []): Problem[] {
  const report = (kind: string, at: string): void => {
    found.push(fault(LEAK, `${kind} is published here; treat it as stolen`, { pointer: at, found: MASK }));
  };
  if (typeof value === 'string') for (const kind of secretKindsIn(value)) report(kind, pointer);
  if (!Array.isArray(value) && !isObject(value)) return found;
  for (const [name, item] of Object.entries(value)) {
    const at = pointer + pointerTo(name);
    for (const kind of secretKindsIn(name)) report(kind, pointer);
    if (isKeyMaterial(value, name, item)) report('a private key', at);
    else leaksIn(item, at, found);
  }
  return found;
}
