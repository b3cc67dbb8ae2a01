import { quote } from '../../../base/secrets.js';
import type { Predicate } from '../../../engine/facts.js';
import { fault } from '../../../model/problems.js';

/** Each standard binding, and what people write for it, in lower case and with only its letters. */
const STANDARD: [name: string, written: RegExp][] = [
  ['JSONRPC', /jsonrpc|^rpc$/],
  ['GRPC', /^(?:a2a|transport|https?)?grpcs?$/],
  ['HTTP+JSON', /^(?:a2a|transport)?(?:https?|json|rest(?:ful)?|api){1,3}$/],
];

const URI = /^[a-z][a-z\d+.-]*:\S+$/i;

export function isStandard(binding: unknown): boolean {
  return STANDARD.some(([name]) => name === binding);
}

/** The standard binding that a name is, or was probably meant to be. */
export function bindingMeant(binding: string): string | undefined {
  const letters = binding
    .slice(0, 100)
    .toLowerCase()
    .replace(/v?[\d.]+$|[^a-z2]/g, '');
  return URI.test(binding) ? undefined : STANDARD.find(([, written]) => written.test(letters))?.[0];
}

export const bindingKnown: Predicate<{ binding: string; hasStandard: boolean }> = {
  about:
    'The binding is a standard one, or a URI. Another name passes beside a standard binding, unless it resembles one.',
  reads: ['binding', 'hasStandard'],
  test({ binding, hasStandard }) {
    const meant = bindingMeant(binding);
    if (meant === binding || URI.test(binding) || (hasStandard && !meant)) return [];
    const found = quote(binding);
    const expected = meant ? quote(meant) : `${STANDARD.map(([name]) => quote(name)).join(', ')}, or a URI`;
    const advice = meant
      ? `; write ${expected}`
      : ', and the card has none that is, so the official client cannot connect';
    return [fault('unknown-binding', `${found} is not the name of an A2A binding${advice}`, { found, expected })];
  },
};
