import { hasAny, isObject, listAt, textAt } from '../../base/values.js';
import type { Fetched } from '../../observe/fetch.js';
import type { PathLocator } from '../kit/locators.js';

export const CATALOG_TYPE = 'application/ai-catalog+json';

/** The lists in which home-made catalogs keep their entries. */
const LISTS = ['entries', 'agents', 'resources', 'services', 'collections'];

function hasUrn(item: unknown): boolean {
  return ['identifier', 'id', '@id'].some((name) => /^urn:air?:/i.test(textAt(item, name) ?? ''));
}

/** Feeds and logs have `entries` too, so that name alone shows nothing. */
function recognises(value: unknown): boolean {
  const items = [value, ...listAt(value), ...LISTS.flatMap((name) => listAt(value, name))];
  if (items.some(hasUrn)) return true;
  if (hasAny(value, 'specVersion', 'spec_version') && hasAny(value, 'host', ...LISTS)) return true;
  if (['$schema', '@context'].some((name) => /ai-catalog|agenticresource|ard-spec/.test(textAt(value, name) ?? '')))
    return true;
  return listAt(value, 'entries').some(
    (item) => hasAny(item, 'identifier') && hasAny(item, 'type', 'mediaType', 'displayName'),
  );
}

function resembles(value: unknown): boolean {
  return isObject(value) && !hasAny(value, 'error', 'errors') && hasAny(value, 'specVersion', ...LISTS);
}

function recognisesText(text: string): boolean {
  return /^\s*[[{]/.test(text) && /urn:air?:|specVersion/.test(text);
}

const SIGNS = { recognises, resembles, recognisesText };

export const ARD: PathLocator = { path: '/.well-known/ard.json', ...SIGNS };

export const AI_CATALOG: PathLocator = {
  path: '/.well-known/ai-catalog.json',
  fetchOptions: { headers: { accept: `${CATALOG_TYPE}, application/json;q=0.9, */*;q=0.1` } },
  ...SIGNS,
};

export type Edition = 'ard' | 'ai-catalog';

/** The specification that owns the file's name. Elsewhere, AI Catalog says that its version and media type identify it. */
export function editionOf({ url, document, mediaType }: Fetched): Edition {
  const named = /(?:^|[/\\])(ard|ai-catalog)\.json(?:$|[?#])/i.exec(url)?.[1];
  if (named) return named.toLowerCase() as Edition;
  return hasAny(document?.value, 'specVersion') || mediaType === CATALOG_TYPE ? 'ai-catalog' : 'ard';
}
