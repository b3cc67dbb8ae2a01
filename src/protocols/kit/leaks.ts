import { MASK, maskSecrets, secretKindsIn } from '../../base/secrets.js';
import { isObject, pointerTo } from '../../base/values.js';
import { fault, type Problem } from '../../model/problems.js';

/** The reason that marks a report as holding a secret. */
export const LEAK = 'secret-published';

const PRIVATE_KEY_MEMBER = /^(?:secretKeyMultibase|privateKey(?:Multibase|Base\d\d|Hex)?)$/;
/** RFC 7518, section 6.3.2: each gives away the key, as `d` does. */
const RSA_FACTOR = /^(?:p|q|dp|dq|qi)$/;
const TEXT_MEMBER = /"(\w{1,20})"\s{0,9}:\s{0,9}"([\w+/=-]{22,})"/g;

/** Where a key is kept, as a path or the name of a variable. */
const REFERENCE = /^(?:[A-Z]+_[A-Z\d_]+|[a-z/_-]+)$/;

function isKeyMaterial(isJwk: boolean, name: string, value: unknown): boolean {
  const isPrivate = PRIVATE_KEY_MEMBER.test(name) || (isJwk && (name === 'd' || name === 'k'));
  return isPrivate && typeof value === 'string' && /^[\w+/=-]{22,}$/.test(value) && !REFERENCE.test(value);
}

/** Whether a body holds a secret. It is read as text, since it may not parse. */
export function bodyLeaks(text: string): boolean {
  if (secretKindsIn(text, { isProse: !/^\s*[[{]/.test(text) }).length > 0) return true;
  const isJwk = text.includes('"kty"');
  return [...text.matchAll(TEXT_MEMBER)].some(([, name = '', value]) => isKeyMaterial(isJwk, name, value));
}

/** A published value that is fit to pass on: the same, but for each secret in it. */
export function withoutLeaks(value: unknown): unknown {
  if (typeof value === 'string') return maskSecrets(value);
  if (Array.isArray(value)) return value.map(withoutLeaks);
  if (!isObject(value)) return value;
  const isSecret = (name: string, item: unknown): boolean =>
    isKeyMaterial('kty' in value, RSA_FACTOR.test(name) ? 'd' : name, item);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [maskSecrets(name), isSecret(name, item) ? MASK : withoutLeaks(item)]),
  );
}

const LONGEST_POINTER = 1000;
const CUT = '/…';

/** Every finding under a member repeats its name, which may be megabytes long. */
function below(pointer: string, name: string): string {
  if (pointer.endsWith(CUT)) return pointer;
  return pointer + (pointer.length + name.length > LONGEST_POINTER ? CUT : pointerTo(name));
}

/** Each secret in a published value, by where it stands. The secret itself is never repeated. */
export function leaksIn(value: unknown, pointer = '', found: Problem[] = []): Problem[] {
  const report = (kind: string, at: string): void => {
    found.push(fault(LEAK, `${kind} is published here; treat it as stolen`, { pointer: at, found: MASK }));
  };
  if (typeof value === 'string') for (const kind of secretKindsIn(value)) report(kind, pointer);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) leaksIn(item, below(pointer, String(index)), found);
  }
  if (!isObject(value)) return found;
  for (const [name, item] of Object.entries(value)) {
    const at = below(pointer, name);
    for (const kind of secretKindsIn(name)) report(kind, pointer);
    if (isKeyMaterial('kty' in value, name, item)) report('a private key', at);
    else leaksIn(item, at, found);
  }
  return found;
}
