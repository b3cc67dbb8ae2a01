import { listAt, member, textAt } from '../../../base/values.js';
import type { Subject } from '../../../engine/facts.js';
import { subjectAt } from '../documents.js';

/** An address that a card advertises. */
export interface Interface {
  url: string;
  /** Undefined when the card leaves out what it must give. */
  binding?: string;
  /** As `A2A-Version` has it: major and minor. */
  version?: string;
  tenant?: string;
  /** The URL's place in the card. */
  at: Subject;
}

/** Whether a JSON value is recognisably meant as an A2A card, however faulty. Other protocols have cards too. */
export function looksLikeCard(value: unknown): boolean {
  const has = (name: string): boolean => member(value, name) !== undefined;
  return ['supportedInterfaces', 'preferredTransport', 'defaultInputModes'].some(has) || (has('name') && has('skills'));
}

/** The edition that a card is held to. Drafts of 1.0 added `supportedInterfaces` to whole 0.3 cards, with no bindings. */
export function editionOf(card: unknown): '0.3' | '1.0' {
  if (member(card, 'supportedInterfaces') === undefined)
    return textAt(card, 'protocolVersion')?.startsWith('1.') ? '1.0' : '0.3';
  const hasBindings = listAt(card, 'supportedInterfaces').some((item) => member(item, 'protocolBinding') !== undefined);
  return !hasBindings && textAt(card, 'url') && textAt(card, 'protocolVersion')?.startsWith('0.') ? '0.3' : '1.0';
}

/** Each object in a card that may give an address, and its member that names the binding. */
function holdersIn(card: Subject): { holder: Subject; field: string }[] {
  const isV1 = editionOf(card.value) === '1.0';
  const [list, field] = isV1 ? ['supportedInterfaces', 'protocolBinding'] : ['additionalInterfaces', 'transport'];
  const items = listAt(card.value, list).map((_, index) => ({ holder: subjectAt(card, list, index), field }));
  return isV1 ? items : [{ holder: card, field: 'preferredTransport' }, ...items];
}

export function interfacesOf(card: Subject): Interface[] {
  const isV1 = editionOf(card.value) === '1.0';
  return holdersIn(card).flatMap(({ holder, field }): Interface[] => {
    const url = textAt(holder.value, 'url');
    if (!url) return [];
    const binding = textAt(holder.value, field) ?? (holder === card ? 'JSONRPC' : undefined);
    const at = subjectAt(holder, 'url');
    if (!isV1) return [{ url, binding, version: '0.3', at }];
    const version = /^\d{1,3}\.\d{1,3}/.exec(textAt(holder.value, 'protocolVersion') ?? '')?.[0];
    return [{ url, binding, version, tenant: textAt(holder.value, 'tenant') || undefined, at }];
  });
}

/** Each place where a card names a binding. */
export function bindingsOf(card: Subject): Subject[] {
  return holdersIn(card).flatMap(({ holder, field }) => (textAt(holder.value, field) ? subjectAt(holder, field) : []));
}

/** Each standard binding, and what people write for it, in lower case and with only its letters. */
const STANDARD: [name: string, written: RegExp][] = [
  ['JSONRPC', /jsonrpc|^rpc$/],
  ['GRPC', /^(?:a2a|transport|https?)?grpcs?$/],
  ['HTTP+JSON', /^(?:a2a|transport)?(?:https?|json|rest(?:ful)?|api){1,3}$/],
];

export const isStandard = (binding: unknown): boolean => STANDARD.some(([name]) => name === binding);
export const isOverHttp = ({ binding }: { binding?: string }): boolean =>
  binding === 'JSONRPC' || binding === 'HTTP+JSON';

/** The standard binding that a name is, or was probably meant to be. A URI resembles none. */
export function resembled(binding: string): string | undefined {
  const letters = binding
    .slice(0, 100)
    .toLowerCase()
    .replace(/v?[\d.]+$|[^a-z2]/g, '');
  return /^[a-z][a-z\d+.-]*:\S+$/i.test(binding)
    ? undefined
    : STANDARD.find(([, written]) => written.test(letters))?.[0];
}

export const isBefore1 = (version: string): boolean => version.startsWith('0.');
export const otherEdition = (version: string): string => (isBefore1(version) ? '1.0' : '0.3');
export const taskMethodOf = (version: string): string => (isBefore1(version) ? 'tasks/get' : 'GetTask');
