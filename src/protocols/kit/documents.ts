import { LIMITS } from '../../base/limits.js';
import { quote } from '../../base/secrets.js';
import { listAt, member, pointerTo } from '../../base/values.js';
import { type Collection, type CollectionSpec, collection, type Staged, type Subject } from '../../engine/facts.js';
import type { Document } from '../../model/document.js';
import type { Source } from '../../model/exchange.js';
import { unshown } from '../../model/preview.js';
import { pastLimit } from '../../model/problems.js';
import type { Copy } from '../../observe/every-address.js';
import { FETCH_STAGES, type Fetched } from '../../observe/fetch.js';
import { allowedMediaType, NOT_SERVED, noSecrets, sameAtEveryAddress, uniqueKeys } from './rules/documents.js';

export interface FetchFact extends Staged {
  url: string;
  finalUrl: string;
  isLocalFile: boolean;
  /** In a preview: what answered in place of the host. */
  source?: Source;
  status?: number;
  headers?: Record<string, string>;
  mediaType?: string;
  /** What the protocol lets it be served as. Empty when the protocol does not say. */
  allowedTypes: string[];
  body?: Buffer;
  /** Both are set when the body is JSON. */
  document?: Document;
  encoding?: 'UTF-8' | 'UTF-8 with BOM';
  /** Set when it was fetched from several addresses: the one that is audited, and what the others gave. */
  address?: string;
  copies?: Copy[];
}

export function fetchesSpec(about: string): CollectionSpec<FetchFact> {
  return collection<FetchFact>({
    about,
    fields: ['url', 'finalUrl', 'status', 'headers', 'mediaType', 'encoding', 'address', 'copies'],
    stages: FETCH_STAGES,
    rules: {
      'media-type': allowedMediaType,
      'unique-keys': uniqueKeys,
      'no-secrets': noSecrets,
      'same-at-every-address': sameAtEveryAddress,
    },
  });
}

/** The stages that a source cannot be seen to get through, though it can fail them. */
const UNSHOWN_STAGES: Record<Source, Staged['stages']> = {
  server: { https: unshown('tls'), connection: unshown('tls') },
  folder: { https: unshown('tls'), connection: unshown('tls'), status: unshown('serving') },
};

function stagesOf({ stoppedAt, problem, source }: Fetched): Staged['stages'] {
  const stages: Staged['stages'] = {};
  for (const stage of FETCH_STAGES) {
    stages[stage] = stage === stoppedAt ? problem : ((source && UNSHOWN_STAGES[source][stage]) ?? null);
    if (stage === stoppedAt) break;
  }
  // A body past our own limit breaks no rule on size; it is the reading that cannot be done.
  if (stoppedAt === 'size' && problem?.outcome === 'inconclusive') stages.syntax = problem;
  return stages;
}

/** How a fetch went, and what it gave. */
export function fetchSubject(fetched: Fetched, parent?: Subject): Subject<FetchFact> {
  const { url, finalUrl, response, mediaType, document, evidence, comparison } = fetched;
  const isLocalFile = evidence.length === 0 && response !== undefined;
  const value: FetchFact = {
    url,
    finalUrl,
    isLocalFile,
    source: fetched.source,
    status: response?.status,
    headers: response?.headers,
    mediaType,
    allowedTypes: ['application/json'],
    body: response?.body,
    document,
    encoding: document && (document.hasBom ? 'UTF-8 with BOM' : 'UTF-8'),
    address: comparison?.address,
    copies: comparison?.copies,
    stages: {
      ...stagesOf(fetched),
      ...(isLocalFile && { https: NOT_SERVED, connection: NOT_SERVED, status: NOT_SERVED }),
    },
  };
  return { label: url, value, parent, evidence, source: document && { document, pointer: '' } };
}

/** The JSON that a fetch gave, if it gave any. */
export function contentOf(fetch: Subject<FetchFact>): Subject | undefined {
  const { document } = fetch.value;
  return document && { label: fetch.label, value: document.value, parent: fetch, source: { document, pointer: '' } };
}

/** A value inside a published one. */
export function subjectAt(holder: Subject, ...path: (string | number)[]): Subject {
  const source = holder.source && { ...holder.source, pointer: holder.source.pointer + pointerTo(...path) };
  return { label: holder.label, value: member(holder.value, ...path), parent: holder, source };
}

/** A fact that we worked out about a subject, reported at that subject's place. */
export function derivedFrom<T>(subject: Subject, value: T): Subject<T> {
  return { label: subject.label, value, parent: subject, source: subject.source };
}

/** The items of an array that each holder has at `path`. */
export function itemsOf(holders: Subject[], ...path: string[]): Collection {
  const lists = holders.map((holder) => ({ holder, items: listAt(holder.value, ...path) }));
  const subjects = lists.flatMap(({ holder, items }) =>
    items.slice(0, LIMITS.entries).map((_, index) => subjectAt(holder, ...path, index)),
  );
  const isCut = lists.some(({ items }) => items.length > LIMITS.entries);
  return { subjects, gap: isCut ? pastLimit('entries', quote(path.join('.'))) : undefined };
}
