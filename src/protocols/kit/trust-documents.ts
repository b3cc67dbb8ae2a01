import { LIMITS } from '../../base/limits.js';
import { canonicalUrl, parseHttpsUrl } from '../../base/names.js';
import { pointerTo, stepsOf } from '../../base/values.js';
import { collection, type Subject } from '../../engine/facts.js';
import type { Document } from '../../model/document.js';
import { notAttempted, pastLimit } from '../../model/problems.js';
import type { Fetcher } from '../../observe/did.js';
import type { Fetched, FetchOptions } from '../../observe/fetch.js';
import { stablePlaceOf } from './badges/credential.js';
import { unfetched } from './declared.js';
import { leaksIn } from './leaks.js';
import type { Collecting } from './protocol.js';

export interface TrustDocumentFact {
  url: string;
  /** Its JSON, or its PEM text. */
  content: unknown;
}

export const TRUST_DOCUMENTS = collection<TrustDocumentFact>({
  about: "Each of the publisher's key, DID and `trust_badge` documents that was read.",
  fields: ['url'],
  rules: { 'no-secrets': ({ content }) => leaksIn(content) },
});

/** A badge must not vouch for its own renewal, and one that has lapsed must not stand in the way of it. */
const PENDING = notAttempted('badge-pending', 'this audit is to decide on that badge, so it was not read');

/** Fetches badges, keys and DID documents under one budget. Ask in a fixed order, so that a replay spends it alike. */
export class TrustFetcher implements Fetcher {
  private readonly asked = new Set<string>();

  constructor(private readonly context: Pick<Collecting, 'observer' | 'run'>) {}

  async fetchJson(url: string, options?: FetchOptions): Promise<Fetched> {
    const { observer, run } = this.context;
    const parsed = run.pendingBadges && parseHttpsUrl(url);
    const spelling = parsed ? canonicalUrl(parsed) : undefined;
    // Whatever else lies in that folder is read, so that no choice of folder keeps a publisher's document unjudged.
    const isPending = spelling?.startsWith(run.pendingBadges as string) && stablePlaceOf(spelling);
    if (spelling && isPending) return unfetched(spelling, PENDING);
    if (this.asked.size < LIMITS.trustDocuments) this.asked.add(url);
    if (this.asked.has(url)) return observer.fetchJson(url, options);
    return unfetched(url, pastLimit('trustDocuments', 'this document'));
  }
}

/** Of a body that is not JSON, only PEM text is searched: a catch-all page is not something that was published here. */
export function trustDocumentsOf(fetches: Fetched[]): Subject<TrustDocumentFact>[] {
  return [...new Set(fetches)].flatMap(({ url, document, response, evidence }) => {
    const text = document || response?.status !== 200 ? '' : response.body.toString();
    if (!document && !text.includes('-----BEGIN ')) return [];
    const value = { url, content: document ? document.value : text };
    return [{ label: url, value, evidence, source: document && { document, pointer: '' } }];
  });
}

interface DuplicateIndex {
  at: Set<string>;
  /** For each value that holds a duplicate, one of them. */
  within: Map<string, string>;
}

const indexes = new WeakMap<object, DuplicateIndex>();

function ancestorsOf(pointer: string): string[] {
  const steps = stepsOf(pointer);
  return steps.map((_, length) => pointerTo(...steps.slice(0, length)));
}

function indexOf(document: Partial<Document>): DuplicateIndex {
  const known = indexes.get(document);
  if (known) return known;
  const index: DuplicateIndex = { at: new Set(document.duplicateKeys?.()), within: new Map() };
  for (const pointer of index.at) for (const holder of ancestorsOf(pointer)) index.within.set(holder, pointer);
  indexes.set(document, index);
  return index;
}

/** A key that is written twice inside a published value, or on the way to it. Parsers then differ on what it is. */
export function duplicateKeyIn({ source }: Subject): string | undefined {
  if (!source) return undefined;
  const { at, within } = indexOf(source.document);
  if (at.size === 0) return undefined;
  return within.get(source.pointer) ?? [...ancestorsOf(source.pointer), source.pointer].find((step) => at.has(step));
}
