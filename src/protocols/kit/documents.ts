import { LIMITS } from '../../base/limits.js';
import { quote } from '../../base/secrets.js';
import { listAt, member, pointerTo, stepsOf } from '../../base/values.js';
import type { Collection, CollectionSpec, Staged, Subject } from '../../engine/facts.js';
import { fault, notAttempted, type Problem, pastLimit } from '../../model/problems.js';
import type { Copy } from '../../observe/every-address.js';
import { FETCH_STAGES, type Fetched } from '../../observe/fetch.js';
import { leaksIn } from './leaks.js';

export interface FetchFact extends Staged {
  url: string;
  finalUrl: string;
  status?: number;
  headers?: Record<string, string>;
  mediaType?: string;
  /** Set when it was fetched from several addresses: the one that is audited, and what the others gave. */
  address?: string;
  copies?: Copy[];
}

export function fetchesSpec(about: string): CollectionSpec {
  return {
    about,
    fields: ['url', 'finalUrl', 'status', 'headers', 'mediaType', 'address', 'copies'],
    stages: [...FETCH_STAGES, 'bom', 'media-type', 'duplicate-keys', 'secrets'],
  };
}

const NOT_SERVED = notAttempted('offline', 'a local file is not served; `assay check` tests this');

function mediaTypeProblem({ mediaType }: Fetched): Problem | null {
  if (mediaType === 'application/json') return null;
  const message = mediaType ? `it is served as ${quote(mediaType)}` : 'it is served with no Content-Type';
  return fault('wrong-media-type', message, { found: mediaType || undefined, expected: 'application/json' });
}

function stagesOf(fetched: Fetched): Staged['stages'] {
  const { stoppedAt, problem, document } = fetched;
  const stages: Staged['stages'] = {};
  for (const stage of FETCH_STAGES) {
    stages[stage] = stage === stoppedAt ? problem : null;
    if (stage === stoppedAt) break;
  }
  // A body past our own limit breaks no rule on size; it is the reading that cannot be done.
  if (stoppedAt === 'size' && problem?.outcome === 'inconclusive') stages.syntax = problem;
  if (document) {
    const message = 'the file starts with a byte order mark (EF BB BF), which JSON parsers may reject';
    stages.bom = document.hasBom ? fault('byte-order-mark', message, { position: { line: 1, column: 1 } }) : null;
    stages['media-type'] = mediaTypeProblem(fetched);
    stages['duplicate-keys'] = document.duplicateKeys().map((pointer) => {
      const name = quote(stepsOf(pointer).at(-1));
      return fault('duplicate-key', `${name} is written twice, and parsers differ on which counts`, { pointer });
    });
    const leaks = leaksIn(document.value);
    // The parser drops the first of two members with one name, but it is published all the same.
    const mayHide = leaks.length === 0 && document.duplicateKeys().length > 0;
    stages.secrets = mayHide ? leaksIn(fetched.response?.body.toString()) : leaks;
  }
  const isLocalFile = fetched.evidence.length === 0 && fetched.response !== undefined;
  if (!isLocalFile) return stages;
  return { ...stages, https: NOT_SERVED, connection: NOT_SERVED, status: NOT_SERVED, 'media-type': NOT_SERVED };
}

/** How a fetch went, stage by stage. */
export function fetchSubject(fetched: Fetched, parent?: Subject): Subject<FetchFact> {
  const { url, finalUrl, response, mediaType, document, evidence, comparison } = fetched;
  const compared = comparison && { address: comparison.address, copies: comparison.copies };
  const value = { url, finalUrl, status: response?.status, headers: response?.headers, mediaType, ...compared };
  const source = document && { document, pointer: '' };
  return { label: url, value: { ...value, stages: stagesOf(fetched) }, parent, evidence, source };
}

/** The JSON that a fetch gave, if it gave any. */
export function contentOf(fetch: Subject<FetchFact>, { document }: Fetched): Subject | undefined {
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

/** Where each fetch went on to, and where it did not go. */
export function redirectNotes(fetches: Fetched[]): string[] {
  return fetches.flatMap(({ redirects, comparison }) => [
    ...redirects.map(({ from, status, to }) => `${from} redirects (${status}) to ${to}`),
    ...(comparison?.notes ?? []),
  ]);
}
